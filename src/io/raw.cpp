#include "io/raw.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "core/input_error.hpp"
#include "core/text.hpp"
#include "io/grid.hpp"
#include "io/volume.hpp"

namespace warpglass::io {
namespace {

constexpr std::string_view digits = "0123456789";

// Each run of two or three numbers in a name, as in "64x64x8" or "32_32_4". Those with an x come first.
struct NamedSizes {
    explicit NamedSizes(std::string_view name) {
        for (const std::string_view marks : {"x", "_-."}) {
            ArrayShape run;
            for (std::size_t at = name.find_first_of(digits); at != name.npos;) {
                const std::size_t end = std::min(name.find_first_not_of(digits, at), name.size());
                run.push_back(parse_number<std::int32_t>(name.substr(at, end - at)).value_or(0));
                at = name.find_first_of(digits, end);
                if (at == end + 1 && marks.find(name[end]) != marks.npos) continue;
                add(std::exchange(run, {}), marks == "x");
            }
        }
    }

    // A run without an x may start with a date, or end with the bits of a type.
    void add(const ArrayShape& run, bool has_x) {
        if (!has_x && sure) return;
        const bool is_size = run.size() == 2 || run.size() == 3;
        if (has_x && is_size && !sure) sure = run;
        if (is_size) whole.push_back(run);
        for (std::ptrdiff_t count = std::min<std::ptrdiff_t>(std::ssize(run) - 1, 3); !has_x && count >= 2; --count) {
            for (auto first = run.begin(); run.end() - first >= count; ++first)
                parts.emplace_back(first, first + count);
        }
    }

    std::optional<ArrayShape> sure;
    std::vector<ArrayShape> whole, parts;
};

// "8u", "16s", "32f", "u16" or "f32", as "uint8" and so on.
std::string spelt_out(std::string_view word) {
    constexpr std::pair<char, const char*> kinds[]{{'u', "uint"}, {'s', "int"}, {'i', "int"}, {'f', "float"}};
    for (const auto& [letter, name] : kinds) {
        for (const char* bits : {"8", "16", "32", "64"}) {
            if (word == fmt::format("{}{}", bits, letter) || word == fmt::format("{}{}", letter, bits))
                return fmt::format("{}{}", name, bits);
        }
    }
    return word == "byte" || word == "ubyte" ? "uint8" : std::string(word);
}

// The last word of a name that is a type. "f4" and "half" are not, since they may be any word.
std::optional<NumberFormat> format_in(std::string_view name) {
    std::optional<NumberFormat> found;
    bool is_big = false, is_unsigned = false;
    for (std::size_t at = 0; at < name.size();) {
        const std::size_t end = std::min(name.find_first_of("_-. ", at), name.size());
        std::string word(name.substr(at, end - at));
        at = end + 1;
        const bool says_big = word.ends_with("be");
        if (word.size() > 2 && (says_big || word.ends_with("le")) && is_digit(word.end()[-3]))
            word.resize(word.size() - 2);
        word = (std::exchange(is_unsigned, word == "unsigned") ? "u" : "") + spelt_out(word);
        const auto format = word.size() > 2 && word != "half" ? number_format_named(word) : std::nullopt;
        // A raw file's plain char is an image's byte.
        if (format) found = word == "char" ? NumberFormat{} : *format;
        is_big |= (format && says_big) || (found && (word == "be" || word == "msb" || word == "bigendian"));
    }
    if (found && is_big) found->order = std::endian::big;
    return found;
}

double bytes_of(const ArrayShape& size, NumberFormat format) {
    auto bytes = static_cast<double>(format.bytes());
    for (const std::int64_t length : size) bytes *= static_cast<double>(length);
    return bytes;
}

Grid grid_of(const ArrayShape& size, NumberFormat format) {
    std::vector<GridAxis> axes;
    axes.reserve(size.size());
    for (const std::int64_t length : size) axes.push_back({length});
    return {axes, format.element, size.size() == 2 ? ArrayKind::image : ArrayKind::volume};
}

}  // namespace

std::optional<ArrayShape> parse_raw_size(std::string_view text) {
    ArrayShape size;
    for (std::size_t at = 0; at <= text.size();) {
        const std::size_t end = std::min(text.find_first_of("xX", at), text.size());
        const auto length = parse_number<std::int64_t>(text.substr(at, end - at));
        if (!length) return std::nullopt;
        size.push_back(*length);
        at = end + 1;
    }
    return size.size() == 2 || size.size() == 3 ? std::optional(size) : std::nullopt;
}

void check_raw_limits(std::string_view file_name, const ReadOptions& options) {
    const NamedSizes named(lower_case(file_name));
    if (const std::optional<ArrayShape> given = parse_raw_size(options.raw_size)) {
        grid_of(*given, {ElementType::uint8});
    } else if (named.sure && named.whole.size() == 1) {
        grid_of(*named.sure, {ElementType::uint8});
    }
}

Dataset read_raw(std::string_view bytes, std::string_view file_name, const ReadOptions& options, Progress& progress) {
    using enum ElementType;
    const std::string name = lower_case(file_name);
    const NamedSizes named(name);
    const std::optional<ArrayShape> given = parse_raw_size(options.raw_size), size = given ? given : named.sure;
    const std::optional<NumberFormat> format =
        options.raw_type.empty() ? format_in(name) : number_format_named(options.raw_type);
    const auto formats =
        format ? std::vector{*format} : std::vector<NumberFormat>{{uint8}, {uint16}, {float32}, {float64}};

    const auto try_size = [&](const ArrayShape& tried, bool is_guess) -> std::optional<Dataset> {
        const auto fits = [&](NumberFormat each) { return bytes_of(tried, each) == static_cast<double>(bytes.size()); };
        const auto found = std::ranges::find_if(formats, fits);
        if (found == formats.end()) return std::nullopt;
        Dataset dataset = grid_of(tried, *found).decode(bytes, found->order, progress);
        dataset.is_raw = true;
        if (is_guess)
            dataset.notices.push_back(
                fmt::format("its name gives no clear size, so it is taken to be {}: set raw_size if it is not",
                            fmt::join(tried, "x")));
        if (!format)
            dataset.notices.push_back(fmt::format(
                "its name gives no type, so it is taken to be {}: set raw_type if it is not", name_of(found->element)));
        return dataset;
    };
    for (const ArrayShape& tried : given ? std::vector<ArrayShape>{*given} : named.whole) {
        if (std::optional<Dataset> dataset = try_size(tried, false)) return std::move(*dataset);
    }
    if (size) {
        grid_of(*size, formats.front());  // A size past the limits is the first thing to say.
        throw InputError(fmt::format("its {} bytes are not {} values of {} bytes each: check raw_size and raw_type",
                                     bytes.size(), fmt::join(*size, "x"),
                                     format ? std::to_string(format->bytes()) : "1, 2, 4 or 8"));
    }
    for (const ArrayShape& tried : named.parts) {
        if (std::optional<Dataset> dataset = try_size(tried, true)) return std::move(*dataset);
    }
    for (const NumberFormat each : formats) {
        const std::int64_t side = std::llround(std::cbrt(bytes.size()) / std::cbrt(each.bytes()));
        if (std::optional<Dataset> dataset = try_size({side, side, side}, true)) return std::move(*dataset);
    }
    throw InputError(fmt::format(
        "its {} bytes are not a cube: give --set raw_size=XxYxZ or XxY, and raw_type=TYPE if need be", bytes.size()));
}

}  // namespace warpglass::io
