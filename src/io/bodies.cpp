#include "io/bodies.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/input_error.hpp"
#include "core/text.hpp"
#include "io/npy.hpp"

namespace warpglass::io {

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

void require_sound(const Bodies& bodies) {
    for (std::size_t index = 0; index < bodies.count(); ++index) {
        if (const std::string fault = fault_of(bodies.row(index)); !fault.empty())
            throw InputError(fmt::format("body {}: {}", index + 1, fault));
    }
}

void share_mass_equally(Bodies& bodies) {
    for (std::size_t index = 0; index < bodies.count(); ++index)
        bodies.values[7 * index] = 1 / static_cast<double>(bodies.count());
    bodies.notices.push_back(
        fmt::format("no column is named mass, so each body gets 1/{}: set columns if there is one", bodies.count()));
}

Bodies read_bodies(std::string_view bytes, Progress& progress, std::string_view columns) {
    const bool is_binary = bytes.substr(0, 32).find('\0') != bytes.npos;
    if (!is_binary && !is_ascii_tipsy(bytes)) return read_body_table(bytes, progress, columns);
    if (!columns.empty()) throw InputError("it is Tipsy, whose columns are fixed: leave columns out");
    return is_binary ? read_tipsy(bytes, progress) : read_ascii_tipsy(bytes, progress);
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
