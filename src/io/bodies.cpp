#include "io/bodies.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/input_error.hpp"
#include "core/text.hpp"
#include "io/gzip.hpp"
#include "io/npy.hpp"
#include "io/refusal.hpp"

namespace warpglass::io {
namespace {

Bodies read_body_array(std::string_view bytes, Progress& progress) {
    const NpyHeader header = read_npy_header(bytes);
    if (header.shape.size() != 2 || header.shape[1] != Bodies::columns.size() || header.shape[0] < 1 ||
        header.shape[0] > Bodies::max_bodies) {
        throw InputError(fmt::format("the array has shape {}, but bodies need (N, 7) with N from 1 to {}",
                                     header.shape_text(), Bodies::max_bodies));
    }
    Bodies bodies{read_npy_elements<double>(header, bytes, progress)};
    bodies.g = stated_number(header.comment, "G");
    bodies.dt = stated_number(header.comment, "dt");
    bodies.softening = stated_number(header.comment, "softening");
    for (std::size_t index = 0; index < bodies.count(); ++index) {
        const std::string fault = fault_of(bodies.row(index));
        if (fault.empty()) continue;
        const std::size_t element = header.fortran_order ? index : index * Bodies::columns.size();
        refuse_at(header.data_offset + element * header.format.bytes(), fmt::format("body {}: {}", index + 1, fault));
    }
    return bodies;
}

Bodies read_unpacked(std::string_view bytes, Progress& progress) {
    if (is_npy(bytes)) return read_body_array(bytes, progress);
    // A zero byte early on is no text, unless that is UTF-16, which the table's reader names.
    const bool is_binary = bytes.substr(0, 32).find('\0') != bytes.npos && !bytes.starts_with("\xff\xfe");
    return is_binary ? read_tipsy(bytes, progress) : read_body_table(bytes, progress);
}

}  // namespace

std::string fault_of(std::span<const double, 7> row) {
    for (std::size_t column = 0; column < row.size(); ++column) {
        if (std::abs(row[column]) <= Bodies::max_magnitude) continue;
        if (std::isnan(row[column])) return fmt::format("{} is NaN", Bodies::columns[column]);
        return fmt::format("{} is {:g}, past the limit of {:g}", Bodies::columns[column], row[column],
                           Bodies::max_magnitude);
    }
    return row[0] < 0 ? fmt::format("the mass, {:g}, is negative", row[0]) : "";
}

std::optional<double> stated_number(std::string_view header, std::string_view key) {
    for (const char* before : {" ", "("}) {
        const std::string label = fmt::format("{}{}=", before, key);
        const std::size_t at = header.find(label);
        if (at == header.npos) continue;
        const std::string_view rest = header.substr(at + label.size());
        return parse_number<double>(rest.substr(0, rest.find_first_of(" )\n")));
    }
    return std::nullopt;
}

Bodies read_bodies(std::string_view bytes, Progress& progress) {
    if (!is_gzip(bytes)) return read_unpacked(bytes, progress);
    return read_unpacked(gunzip(bytes, Bodies::max_unpacked_bytes, progress), progress);
}

std::string write_body_array(const Bodies& bodies, Progress& progress) {
    const std::size_t shape[] = {bodies.count(), Bodies::columns.size()};
    std::string comment;
    if (bodies.g) comment += fmt::format(" G={}", *bodies.g);
    if (bodies.dt) comment += fmt::format(" dt={}", *bodies.dt);
    if (bodies.softening) comment += fmt::format(" softening={}", *bodies.softening);
    return write_npy(ElementType::float64, shape, std::as_bytes(std::span(bodies.values)), progress, comment);
}

}  // namespace warpglass::io
