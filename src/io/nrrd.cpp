#include "io/nrrd.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/input_error.hpp"
#include "io/bzip2.hpp"
#include "io/grid.hpp"
#include "io/gzip.hpp"
#include "io/lines.hpp"
#include "io/volume.hpp"
#include "platform/host.hpp"

namespace warpglass::io {
namespace {

constexpr std::string_view blanks = " \t\r\n\v\f";

std::string_view next_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line.substr(0, line.find_last_not_of(blanks) + 1);
}

// Empty at the end of the text.
std::string_view next_word(std::string_view& text) {
    constexpr std::string_view separators = " \t\r\n\v\f,";
    text.remove_prefix(std::min(text.find_first_not_of(separators), text.size()));
    const std::string_view word = text.substr(0, text.find_first_of(separators));
    text.remove_prefix(word.size());
    return word;
}

template <class T>
std::optional<T> to_number(std::string_view word) {
    return parse_number<T>(word.substr(word.starts_with('+') ? 1 : 0));
}

struct Field {
    std::size_t line;
    std::string_view value;

    [[noreturn]] void refuse(const std::string& cause) const {
        throw InputError(fmt::format("line {}: {}", line, cause));
    }

    template <class T>
    std::vector<T> numbers(std::string_view text, std::size_t min, std::size_t max) const {
        std::vector<T> found;
        for (std::string_view word; found.size() <= max && !(word = next_word(text)).empty();) {
            const std::optional<T> number = to_number<T>(word);
            if (!number)
                refuse(excerpt(word) + (std::is_integral_v<T> ? " is not a whole number" : " is not a number"));
            found.push_back(*number);
        }
        if (found.size() < min || found.size() > max)
            refuse(fmt::format("{} should have {} number{}", excerpt(value), max, max == 1 ? "" : "s"));
        return found;
    }

    std::int64_t integer(std::int64_t min, std::int64_t max) const {
        const std::int64_t number = numbers<std::int64_t>(value, 1, 1).front();
        if (number < min || number > max) refuse(fmt::format("{} is not from {} to {}", number, min, max));
        return number;
    }
};

// "LIST", or a pattern and its range: "slice%03d.raw 1 90 1".
bool names_several_files(std::string_view value) {
    const std::string_view first = next_word(value);
    return first == "LIST" || (first.find('%') != first.npos && to_number<int>(next_word(value)));
}

// Fields go by their names in lower case and without spaces, since "line skip" and "lineskip" are one.
class NrrdHeader {
public:
    // Takes the header off the front of the text.
    explicit NrrdHeader(std::string_view& text) {
        constexpr std::size_t max_fields = 1000;
        if (!is_nrrd(next_line(text))) throw InputError("line 1: a NRRD file starts with NRRD0001 to NRRD0005");
        std::size_t number = 2;
        for (std::string_view line; !(line = next_line(text)).empty(); ++number) {
            const std::size_t colon = line.find(':');
            if (line.starts_with('#') || (colon != line.npos && line.substr(colon).starts_with(":="))) continue;
            Field field{number, line};
            if (colon == line.npos) field.refuse(excerpt(line) + " is not 'field: value'");
            if (fields_.size() == max_fields) field.refuse(fmt::format("there are over {} fields", max_fields));
            std::string name = lower_case(line.substr(0, colon));
            std::erase(name, ' ');
            field.value = line.substr(std::min(line.find_first_not_of(blanks, colon + 1), line.size()));
            if (name == "datafile" && names_several_files(field.value))
                field.refuse("the data must be in one file, not a list or a numbered series");
            fields_.insert_or_assign(name, field);
        }
    }

    const Field* find(const std::string& name) const {
        const auto found = fields_.find(name);
        return found == fields_.end() ? nullptr : &found->second;
    }
    const Field& require(const std::string& name) const {
        const Field* field = find(name);
        if (field == nullptr) throw InputError(fmt::format("the header has no '{}' field", name));
        return *field;
    }

private:
    std::map<std::string, Field> fields_;
};

// An axis with "none" does not lie in space.
void read_directions(const Field& field, std::span<GridAxis> axes) {
    std::string_view rest = field.value;
    for (GridAxis& axis : axes) {
        rest.remove_prefix(std::min(rest.find_first_not_of(blanks), rest.size()));
        if (rest.starts_with('(') && rest.find(')') != rest.npos) {
            std::vector<double> parts = field.numbers<double>(rest.substr(1, rest.find(')') - 1), 1, 8);
            parts.resize(3);
            axis.set_step({parts[0], parts[1], parts[2]});
            rest.remove_prefix(rest.find(')') + 1);
        } else if (next_word(rest) == "none") {
            axis.spacing = NAN;
            axis.role = GridAxis::Role::other;
        } else {
            field.refuse(
                fmt::format("{} should have {} vectors like (1,0,0), or 'none'", excerpt(field.value), axes.size()));
        }
    }
}

void read_kinds(const Field& field, std::span<GridAxis> axes) {
    using Role = GridAxis::Role;
    std::string_view rest = field.value;
    for (GridAxis& axis : axes) {
        const std::string kind = lower_case(next_word(rest));
        if (kind.empty()) field.refuse(fmt::format("{} should have {} kinds", excerpt(field.value), axes.size()));
        if (kind == "domain" || kind == "space" || kind == "none" || kind == "???") continue;
        const bool is_colour = kind.starts_with("rgb") || kind == "3-color" || kind == "4-color";
        const bool is_vector =
            kind.ends_with("vector") || kind == "complex" || kind.ends_with("gradient") || kind.ends_with("normal");
        axis.role = is_colour ? Role::colour : is_vector ? Role::vector : Role::other;
        axis.name = is_colour ? "colour" : is_vector ? "vector" : kind == "time" ? kind : kind == "list" ? "layer" : "";
    }
}

std::vector<GridAxis> read_axes(const NrrdHeader& header) {
    const std::size_t count = header.require("dimension").integer(1, 16);
    const Field& field = header.require("sizes");
    std::vector<GridAxis> axes;
    for (const std::int64_t size : field.numbers<std::int64_t>(field.value, count, count)) axes.push_back({size});
    if (const Field* given = header.find("spacings")) {
        const std::vector<double> spacings = given->numbers<double>(given->value, count, count);
        for (std::size_t i = 0; i < count; ++i) axes[i].spacing = spacings[i];
    }
    if (const Field* given = header.find("spacedirections")) read_directions(*given, axes);
    if (const Field* given = header.find("kinds")) read_kinds(*given, axes);
    return axes;
}

// Which axes of a space run against those of the volume, which are right-handed: left, posterior, superior in a body.
std::array<bool, 3> opposed_axes(const Field* space) {
    const std::string name = space == nullptr ? "" : lower_case(space->value);
    const bool is_ras = name.starts_with("ras") || name.starts_with("right-anterior");
    const bool is_las = name.starts_with("las") || name.starts_with("left-anterior");
    return {is_ras, is_ras || is_las || name.starts_with("3d-left"), false};
}

bool is_anatomical(const Field* space) {
    const std::string name = space == nullptr ? "" : lower_case(space->value);
    return std::ranges::any_of(std::array{"ras", "las", "lps", "right-", "left-"},
                               [&](const char* start) { return name.starts_with(start); });
}

GridSpace read_space(const NrrdHeader& header) {
    GridSpace space{opposed_axes(header.find("space")), is_anatomical(header.find("space"))};
    if (const Field* origin = header.find("spaceorigin"); origin != nullptr && origin->value.starts_with('(')) {
        const std::vector<double> parts =
            origin->numbers<double>(origin->value.substr(1, origin->value.find(')') - 1), 1, 8);
        // NaN stands for a number that is not known.
        for (std::size_t i = 0; i < std::min<std::size_t>(parts.size(), 3); ++i)
            space.origin[i] = std::isnan(parts[i]) ? 0 : parts[i];
    }
    if (const Field* units = header.find("spaceunits"); units != nullptr && units->value.starts_with('"'))
        space.unit = units->value.substr(1, units->value.find('"', 1) - 1);
    return space;
}

std::endian read_order(const Field& field) {
    const std::string name = lower_case(field.value);
    if (name != "big" && name != "little") field.refuse(excerpt(field.value) + " is neither big nor little");
    return name == "big" ? std::endian::big : std::endian::little;
}

Dataset read_text(const Grid& grid, std::string_view text, Progress& progress) {
    const std::size_t count = grid.bytes() / sizeof(double);
    const std::size_t room = std::min(count, text.size() / 2 + 1);  // a value takes a digit and a space
    platform::require_host_memory(room * sizeof(double));
    std::vector<double> values;
    values.reserve(room);
    while (values.size() < count) {
        progress.report(values.size(), count);
        const std::string_view word = next_word(text);
        if (word.empty()) throw InputError(fmt::format("the data end after {} of {} values", values.size(), count));
        const std::optional<double> value = to_number<double>(word);
        if (!value) throw InputError(fmt::format("value {}: {} is not a number", values.size() + 1, excerpt(word)));
        values.push_back(*value);
    }
    return grid.decode({reinterpret_cast<const char*>(values.data()), grid.bytes()}, std::endian::native, progress);
}

}  // namespace

bool is_nrrd(std::string_view bytes) {
    return bytes.starts_with("NRRD00");
}

void check_nrrd_limits(std::string_view start) {
    const bool has_whole_header = start.find("\n\n") != start.npos || start.find("\n\r\n") != start.npos;
    if (!has_whole_header) return;
    const NrrdHeader header(start);
    // Bytes are the smallest type, so this refuses nothing that the file's own type would allow.
    const Grid checked(read_axes(header), ElementType::uint8, ArrayKind::volume);
}

Dataset read_nrrd(std::string_view bytes, const DataFileReader& read_data_file, Progress& progress) {
    constexpr std::int64_t longest_skip = 1 << 30;
    constexpr std::size_t spare_bytes = 1 << 20;  // that a packed stream may hold beside its values

    std::string_view data = bytes;
    const NrrdHeader header(data);
    const std::vector<GridAxis> axes = read_axes(header);
    const Field& type = header.require("type");
    std::optional<NumberFormat> format = number_format_named(lower_case(type.value));
    if (!format) type.refuse(excerpt(type.value) + " is not a type of number");

    const Field& encoding = header.require("encoding");
    const auto encoded = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::count(names, lower_case(encoding.value)) > 0;
    };
    const bool is_text = encoded({"ascii", "text", "txt"});
    const Grid grid(axes, is_text ? ElementType::float64 : format->element, ArrayKind::volume, read_space(header));
    const std::size_t needed = grid.bytes();
    const bool is_gzip = encoded({"gzip", "gz"});
    const bool is_bzip2 = encoded({"bzip2", "bz2"});
    if (!is_text && !is_gzip && !is_bzip2 && !encoded({"raw"}))
        encoding.refuse("the encoding " + excerpt(encoding.value) + " is not raw, gzip, bzip2 or ascii");
    if (!is_text && format->bytes() > 1) format->order = read_order(header.require("endian"));
    const auto skip_of = [&](const std::string& name, int min) {
        const Field* field = header.find(name);
        return field == nullptr ? 0 : field->integer(min, longest_skip);
    };
    const std::int64_t line_skip = skip_of("lineskip", 0);
    const std::int64_t byte_skip = skip_of("byteskip", is_text ? 0 : -1);

    std::string held;
    if (const Field* name = header.find("datafile")) data = held = read_data_file(std::string(name->value));
    for (std::int64_t line = 0; line < line_skip && !data.empty(); ++line) next_line(data);
    // Lines are skipped before unpacking, and bytes after it.
    if (is_gzip || is_bzip2)
        data = held = (is_gzip ? gunzip : bunzip2)(data, needed + byte_skip + spare_bytes, progress);
    data.remove_prefix(byte_skip < 0 ? data.size() - std::min(needed, data.size())
                                     : std::min<std::size_t>(byte_skip, data.size()));
    Dataset dataset = is_text ? read_text(grid, data, progress) : grid.decode(data, format->order, progress);
    for (const char* name : {"axis mins", "axis maxs", "old min", "old max", "measurement frame"}) {
        std::string key = name;
        std::erase(key, ' ');
        if (header.find(key) != nullptr) dataset.notices.push_back(fmt::format("its field '{}' is not applied", name));
    }
    return dataset;
}

}  // namespace warpglass::io
