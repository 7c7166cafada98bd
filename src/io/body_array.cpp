#include "io/body_array.hpp"

#include <fmt/ranges.h>

#include "core/in_pieces.hpp"
#include "core/input_error.hpp"
#include "io/table_checks.hpp"
#include "io/table_header.hpp"
#include "io/text_encoding.hpp"

namespace warpglass::io {
namespace {

std::string text_in(const NpyField& field, const char* record) {
    std::string text(record + field.offset, field.bytes);
    if (field.holds == NpyField::Holds::characters)
        text = to_utf8(text, field.format.order == std::endian::big ? "UTF-32BE" : "UTF-32LE");
    return text.substr(0, text.find('\0'));
}

Bodies gather_bodies(const NpyHeader& layout, std::span<const std::byte> records, const TableHeader& header,
                     Progress& progress) {
    if (layout.count > Bodies::max_bodies)
        throw InputError(fmt::format("there are more than the limit of {} bodies", Bodies::max_bodies));
    if (header.fields != layout.fields.size())
        throw InputError(
            fmt::format("columns has {} names, but the array has {} columns", header.fields, layout.fields.size()));
    Bodies bodies{.values = std::vector<double>(layout.count * column_count), .units = header.units};
    for (std::size_t index = 0; index < layout.fields.size(); ++index) {
        const NpyField& field = layout.fields[index];
        const auto column = std::ranges::find(header.field_of, static_cast<int>(index)) - header.field_of.begin();
        const bool is_number = field.holds == NpyField::Holds::number;
        if ((column < column_count && !is_number) || is_complex(field.format.element))
            throw InputError(fmt::format("{} does not hold real numbers", header.names[index]));
        Bodies::Extra extra{header.names[index]};
        Progress of_field = progress.part(static_cast<float>(index) / static_cast<float>(header.fields),
                                          static_cast<float>(index + 1) / static_cast<float>(header.fields));
        for_each_index(of_field, layout.count, [&](std::size_t row) {
            const auto* record = reinterpret_cast<const char*>(&records[row * layout.element_bytes]);
            if (!is_number) return extra.texts.push_back(text_in(field, record));
            const double value = decode_one(field.format, record + field.offset);
            if (column == column_count) return extra.numbers.push_back(value);
            bodies.values[row * column_count + column] = value;
        });
        if (column == column_count) bodies.extras.push_back(std::move(extra));
    }
    require_sound(bodies);
    note_missing_columns(bodies, header);
    bodies.g = stated_number(layout.comment, "G");
    bodies.dt = stated_number(layout.comment, "dt");
    bodies.softening = stated_number(layout.comment, "softening");
    return bodies;
}

}  // namespace

bool has_body_shape(const Dataset& dataset) {
    return !dataset.kind && dataset.array.shape.size() == 2 && dataset.array.shape[1] == column_count;
}

Bodies bodies_of_array(const Dataset& dataset, std::string_view columns, Progress& progress) {
    constexpr std::int64_t max_columns = 4096;
    const HostArray& array = dataset.array;
    if (array.shape.size() != 2 || array.shape[1] > max_columns || (columns.empty() && array.shape[1] != column_count))
        throw InputError(fmt::format("the array has shape {}, but bodies need (N, 7), or rows that columns names",
                                     shape_text(array.shape)));
    NpyHeader layout;
    layout.count = array.shape[0];
    layout.comment = dataset.comment;
    for (const std::size_t size = size_of(array.type); std::ssize(layout.fields) < array.shape[1];
         layout.element_bytes += size)
        layout.fields.push_back(
            {.name = {}, .offset = layout.element_bytes, .format = {array.type, std::endian::native}});
    Bodies bodies =
        gather_bodies(layout, array.bytes, header_of_columns(columns.empty() ? usual_columns : columns), progress);
    if (columns.empty() && !bodies.g) note_assumed_order(bodies);  // Our own files state G.
    return bodies;
}

Bodies bodies_of_records(const NpyHeader& header, std::span<const std::byte> records, std::string_view columns,
                         Progress& progress) {
    if (!columns.empty()) return gather_bodies(header, records, header_of_columns(columns), progress);
    std::vector<std::string_view> names;
    names.reserve(header.fields.size());
    for (const NpyField& field : header.fields) names.push_back(field.name);
    const std::optional<TableHeader> named = header_of(names);
    if (named && named->fault.empty()) return gather_bodies(header, records, *named, progress);
    throw InputError(fmt::format(
        "a structured array opens as bodies, but {}: set columns to name its {} fields, or save a plain array",
        named ? named->fault : "its fields are not named like " + std::string(usual_columns), names.size()));
}

}  // namespace warpglass::io
