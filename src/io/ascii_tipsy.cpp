// Lines of "bodies gas stars", the dimensions and the time. All the masses follow, then all the x, and so on.
#include <cmath>

#include "io/bodies.hpp"
#include "io/fields.hpp"
#include "io/lines.hpp"

namespace warpglass::io {
namespace {

struct AsciiTipsyHeader {
    std::size_t total, gas, stars, dimensions;
    double time;
};

std::optional<AsciiTipsyHeader> take_ascii_tipsy_header(Lines& lines) {
    std::array<std::vector<std::string_view>, 3> rows;
    for (std::vector<std::string_view>& fields : rows) {
        if (lines.next()) split_fields(lines.line(), ' ', fields);
    }
    if (rows[0].size() != 3 || rows[1].size() != 1 || rows[2].size() != 1) return std::nullopt;
    const auto count = [](std::string_view text) { return parse_number<std::uint32_t>(text).value_or(UINT32_MAX); };
    const AsciiTipsyHeader header{count(rows[0][0]), count(rows[0][1]), count(rows[0][2]), count(rows[1][0]),
                                  parse_field(rows[2][0]).value_or(FieldNumber{NAN, 0}).value};
    const bool is_sound = header.total > 0 && header.gas + header.stars <= header.total &&
                          (header.dimensions == 2 || header.dimensions == 3) && std::isfinite(header.time);
    return is_sound ? std::optional(header) : std::nullopt;
}

}  // namespace

bool is_ascii_tipsy(std::string_view text) {
    Lines lines(text.substr(0, 4096), unwatched());
    return take_ascii_tipsy_header(lines).has_value();
}

Bodies read_ascii_tipsy(std::string_view text, Progress& progress) {
    Lines lines(text, progress);
    const std::optional<AsciiTipsyHeader> header = take_ascii_tipsy_header(lines);
    if (!header) lines.refuse("this is not the header of ASCII Tipsy");
    if (header->total > Bodies::max_bodies)
        lines.refuse(fmt::format("there are more than the limit of {} bodies", Bodies::max_bodies));
    // A body has five values at least, and each takes a digit and a blank.
    if (header->total > text.size() / 10)
        lines.refuse(fmt::format("the file is too short for {} bodies", header->total));

    Bodies bodies{std::vector<double>(7 * header->total), header->time, header->gas, header->stars};
    std::vector<std::string_view> fields;
    std::size_t next = 0;
    for (std::size_t column = 0; column < 7; ++column) {
        if (header->dimensions == 2 && (column == 3 || column == 6)) continue;
        for (std::size_t index = 0; index < header->total; ++index) {
            for (; next == fields.size(); next = 0) {
                if (!lines.next())
                    lines.refuse(fmt::format("the file ends before {} of body {}", Bodies::columns[column], index + 1));
                split_fields(lines.line(), ' ', fields);
            }
            const std::optional<FieldNumber> number = parse_field(fields[next]);
            if (!number) lines.refuse(excerpt(fields[next]) + " is not a number");
            bodies.values[7 * index + column] = number->value;
            ++next;
        }
    }
    require_sound(bodies);
    return bodies;
}

}  // namespace warpglass::io
