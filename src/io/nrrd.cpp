#include "io/nrrd.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/input_error.hpp"
#include "io/bzip2.hpp"
#include "io/gzip.hpp"
#include "io/lines.hpp"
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

struct NrrdAxis {
    std::int64_t size = 1;
    double spacing = NAN;
    std::array<double, 3> direction{};  // of length 1 in the file's space, or 0 if it is not known
};

// An axis with "none" has no spacing.
void read_directions(const Field& field, std::span<NrrdAxis> axes) {
    std::string_view rest = field.value;
    for (NrrdAxis& axis : axes) {
        rest.remove_prefix(std::min(rest.find_first_not_of(blanks), rest.size()));
        if (rest.starts_with('(') && rest.find(')') != rest.npos) {
            std::vector<double> parts = field.numbers<double>(rest.substr(1, rest.find(')') - 1), 1, 8);
            axis.spacing = 0;
            for (const double part : parts) axis.spacing = std::hypot(axis.spacing, part);
            parts.resize(3);
            for (int i = 0; i < 3 && std::isnormal(axis.spacing); ++i) axis.direction[i] = parts[i] / axis.spacing;
            rest.remove_prefix(rest.find(')') + 1);
        } else if (next_word(rest) == "none") {
            axis.spacing = NAN;
        } else {
            field.refuse(
                fmt::format("{} should have {} vectors like (1,0,0), or 'none'", excerpt(field.value), axes.size()));
        }
    }
}

// Always three.
std::vector<NrrdAxis> read_axes(const NrrdHeader& header) {
    const std::size_t count = header.require("dimension").integer(1, 16);
    const Field& field = header.require("sizes");
    std::vector<NrrdAxis> axes;
    for (const std::int64_t size : field.numbers<std::int64_t>(field.value, count, count)) axes.push_back({size});
    if (const Field* given = header.find("spacings")) {
        const std::vector<double> spacings = given->numbers<double>(given->value, count, count);
        for (std::size_t i = 0; i < count; ++i) axes[i].spacing = spacings[i];
    }
    if (const Field* given = header.find("spacedirections")) read_directions(*given, axes);

    // Axes of one voxel make way, and first those that do not lie in space.
    for (const bool spatial : {false, true}) {
        for (std::size_t i = axes.size(); i-- > 0 && axes.size() > 3;) {
            if (axes[i].size == 1 && std::isnan(axes[i].spacing) != spatial)
                axes.erase(axes.begin() + static_cast<std::ptrdiff_t>(i));
        }
    }
    if (axes.size() > 3) field.refuse("a volume has one value to a voxel, so at most three sizes can be over 1");
    axes.resize(3);
    return axes;
}

Volume::Shape shape_of(std::span<const NrrdAxis> axes) {
    Volume::Shape shape;
    const auto known = std::ranges::find_if(axes, [](const NrrdAxis& axis) { return !std::isnan(axis.spacing); });
    shape.spacing.fill(known == axes.end() ? 1 : std::abs(known->spacing));
    for (int i = 0; i < 3; ++i) {
        shape.size[i] = axes[i].size;
        if (!std::isnan(axes[i].spacing)) shape.spacing[i] = std::abs(axes[i].spacing);
    }
    return shape;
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

// Lays each axis along the nearest of the space's. A single slice stays as it is stored, like an image.
Orientation orientation_of(std::span<const NrrdAxis> axes, const Field* space) {
    Orientation best;
    if (std::ranges::count(axes, 1, &NrrdAxis::size) > 0) return best;
    for (int i = 0; i < 3; ++i) best.reversed[i] = axes[i].spacing < 0;
    const std::array<bool, 3> opposed = opposed_axes(space);
    double best_fit = 0;
    Orientation trial;
    do {
        double fit = 1;
        for (int i = 0; i < 3; ++i) {
            const double along = axes[trial.axis[i]].direction[i];
            trial.reversed[i] = (along < 0) != opposed[i];
            fit *= std::abs(along);
        }
        if (fit > best_fit) best = trial;
        best_fit = std::max(best_fit, fit);
    } while (std::ranges::next_permutation(trial.axis).found);
    best.is_anatomical = best_fit > 0 && is_anatomical(space);
    return best;
}

std::endian read_order(const Field& field) {
    const std::string name = lower_case(field.value);
    if (name != "big" && name != "little") field.refuse(excerpt(field.value) + " is neither big nor little");
    return name == "big" ? std::endian::big : std::endian::little;
}

Volume read_text(const Volume::Shape& shape, std::string_view text, Progress& progress,
                 const Orientation& orientation) {
    const NumberFormat doubles{ElementType::float64, std::endian::native};
    const std::size_t count = checked_bytes(shape, doubles) / sizeof(double);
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
    return decode_volume(shape, doubles, {reinterpret_cast<const char*>(values.data()), count * sizeof(double)},
                         progress, orientation);
}

}  // namespace

bool is_nrrd(std::string_view bytes) {
    return bytes.starts_with("NRRD00");
}

Volume read_nrrd(std::string_view bytes, const DataFileReader& read_data_file, Progress& progress) {
    constexpr std::int64_t longest_skip = 1 << 30;
    constexpr std::size_t spare_bytes = 1 << 20;  // that a packed stream may hold beside its values

    std::string_view data = bytes;
    const NrrdHeader header(data);
    const std::vector<NrrdAxis> axes = read_axes(header);
    const Volume::Shape shape = shape_of(axes);
    const Orientation orientation = orientation_of(axes, header.find("space"));
    const Field& type = header.require("type");
    std::optional<NumberFormat> format = number_format_named(lower_case(type.value));
    if (!format) type.refuse(excerpt(type.value) + " is not a type of number");
    const std::size_t needed = checked_bytes(shape, *format);

    const Field& encoding = header.require("encoding");
    const auto encoded = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::count(names, lower_case(encoding.value)) > 0;
    };
    const bool is_text = encoded({"ascii", "text", "txt"});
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
    return is_text ? read_text(shape, data, progress, orientation)
                   : decode_volume(shape, *format, data, progress, orientation);
}

}  // namespace warpglass::io
