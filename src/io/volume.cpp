#include "io/volume.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/bytes_text.hpp"
#include "core/input_error.hpp"
#include "platform/host.hpp"

namespace warpglass::io {
namespace {

constexpr std::string_view digits = "0123456789";

// The first XxYxZ in a name.
std::optional<VolumeSize> size_in(std::string_view name) {
    for (std::size_t at = name.find_first_of(digits); at != name.npos;
         at = name.find_first_of(digits, name.find_first_not_of(digits, at))) {
        std::string_view run = name.substr(at, name.find_first_not_of("0123456789x", at) - at);
        run = run.substr(0, run.find_last_of(digits) + 1);
        if (const auto size = parse_volume_size(run)) return size;
    }
    return std::nullopt;
}

// The last word of a name that is a type, such as "uint16" or "float32".
std::optional<NumberFormat> format_in(std::string_view name) {
    std::optional<NumberFormat> found;
    for (std::size_t at = 0; at < name.size();) {
        const std::size_t end = std::min(name.find_first_of("_-. ", at), name.size());
        const std::string_view word = name.substr(at, end - at);
        // Not "f4" or "short", which may be any word.
        const bool spelt_out = word.size() > 3 && word.find_first_of(digits) != word.npos;
        if (const auto format = number_format_named(word); format && spelt_out) found = format;
        at = end + 1;
    }
    return found;
}

}  // namespace

std::size_t checked_voxels(const Volume::Shape& shape) {
    const auto [shortest, longest] = std::ranges::minmax(shape.size);
    if (shortest < 1 || longest > Volume::longest_side ||
        shape.size[0] * shape.size[1] * shape.size[2] > Volume::max_voxels) {
        throw InputError(fmt::format("a volume cannot be {}: the limits are 1 to {} a side, and {} voxels",
                                     fmt::join(shape.size, "x"), Volume::longest_side, Volume::max_voxels));
    }
    const auto [finest, coarsest] = std::ranges::minmax(shape.spacing);
    const bool normal = std::ranges::all_of(shape.spacing, [](double spacing) { return std::isnormal(spacing); });
    if (!normal || finest <= 0 || coarsest / finest > Volume::max_stretch) {
        throw InputError(fmt::format("the spacings cannot be {}: they must be positive, and within a factor of {:g}",
                                     fmt::join(shape.spacing, ", "), Volume::max_stretch));
    }
    return shape.size[0] * shape.size[1] * shape.size[2];
}

std::size_t checked_bytes(const Volume::Shape& shape, NumberFormat format) {
    const std::size_t bytes = checked_voxels(shape) * format.bytes();
    if (bytes > Volume::max_bytes) {
        throw InputError(
            fmt::format("its values take {}; the limit is {}", bytes_text(bytes), bytes_text(Volume::max_bytes)));
    }
    return bytes;
}

Volume decode_volume(const Volume::Shape& shape, NumberFormat format, std::string_view values, Progress& progress,
                     const Orientation& orientation) {
    if (const std::size_t needed = checked_bytes(shape, format); values.size() < needed) {
        throw InputError(fmt::format("the data end early: {} voxels take {} bytes, and there are {}",
                                     fmt::join(shape.size, "x"), needed, values.size()));
    }
    const auto [width, height, depth] = shape.size;
    const ArrayView stored = ArrayView::dense(values.data(), format.element, {depth, height, width});
    ArrayView laid = stored;
    Volume volume{.array = {format.element, {}, {}}, .is_anatomical = orientation.is_anatomical};
    for (int axis = 0; axis < 3; ++axis) {
        const std::int64_t length = shape.size[orientation.axis[axis]];
        laid.shape[2 - axis] = length;
        laid.strides[2 - axis] = stored.strides[2 - orientation.axis[axis]];
        if (orientation.reversed[axis]) laid = laid.slice(2 - axis, length - 1, length, -1);
        volume.spacing[axis] = shape.spacing[orientation.axis[axis]];
    }
    volume.array.shape = laid.lengths();

    const std::size_t size = format.bytes(), row_bytes = laid.shape[2] * size, rows = laid.shape[0] * laid.shape[1];
    platform::require_host_memory(rows * row_bytes);
    std::vector<std::byte>& bytes = volume.array.bytes;
    bytes.reserve(rows * row_bytes);
    for (std::size_t number = 0; number < rows; ++number) {
        progress.report(number, rows);
        bytes.resize(bytes.size() + row_bytes);
        const std::span row = std::span(bytes).last(row_bytes);
        const std::byte* first = laid.at(number / laid.shape[1], number % laid.shape[1]);
        if (laid.strides[2] == stored.strides[2]) {
            std::memcpy(row.data(), first, row_bytes);
        } else {
            for (std::int64_t x = 0; x < laid.shape[2]; ++x)
                std::memcpy(&row[x * size], first + x * laid.strides[2], size);
        }
        if (format.order != std::endian::native) swap_bytes(format.element, row);
    }
    return volume;
}

std::optional<NumberFormat> number_format_named(std::string_view name) {
    // In the order of ElementType.
    constexpr std::string_view names[] = {
        "|u1|uint8|uint8_t|uchar|unsigned char|",
        "|i1|int8|int8_t|signed char|char|",
        "|u2|uint16|uint16_t|ushort|unsigned short|unsigned short int|",
        "|i2|int16|int16_t|short|short int|signed short|signed short int|",
        "|u4|uint32|uint32_t|uint|unsigned int|",
        "|i4|int32|int32_t|int|signed int|",
        "|u8|uint64|uint64_t|ulonglong|unsigned long long|unsigned long long int|",
        "|i8|int64|int64_t|longlong|long long|long long int|signed long long|signed long long int|",
        "|f2|float16|half|",
        "|f4|float32|float|",
        "|f8|float64|double|"};
    NumberFormat format;
    if (name.starts_with('>') || name.ends_with("be")) format.order = std::endian::big;
    if (name.starts_with('>') || name.starts_with('<')) name.remove_prefix(1);
    if (name.ends_with("be")) name.remove_suffix(2);
    if (name.find('|') != name.npos) return std::nullopt;
    const std::string word = fmt::format("|{}|", name);
    const auto* found = std::ranges::find_if(names, [&](std::string_view all) { return all.find(word) != all.npos; });
    if (found == std::end(names)) return std::nullopt;
    format.element = static_cast<ElementType>(found - names);
    return format;
}

std::optional<VolumeSize> parse_volume_size(std::string_view text) {
    VolumeSize size{};
    const char* next = text.data();
    const char* end = next + text.size();
    for (std::size_t axis = 0; axis < size.size(); ++axis) {
        if (axis > 0 && (next == end || *next++ != 'x')) return std::nullopt;
        const auto [stop, error] = std::from_chars(next, end, size[axis]);
        if (error != std::errc()) return std::nullopt;
        next = stop;
    }
    return next == end ? std::optional(size) : std::nullopt;
}

Volume read_raw_volume(std::string_view bytes, std::string_view file_name, std::optional<VolumeSize> size,
                       std::optional<NumberFormat> format, Progress& progress) {
    if (!size) size = size_in(file_name);
    if (!format) format = format_in(file_name);
    std::vector<NumberFormat> formats{
        {ElementType::uint8}, {ElementType::uint16}, {ElementType::float32}, {ElementType::float64}};
    if (format) formats = {*format};
    for (const NumberFormat candidate : formats) {
        const std::int64_t side = std::llround(std::cbrt(bytes.size()) / std::cbrt(candidate.bytes()));
        const Volume::Shape shape{.size = size.value_or(VolumeSize{side, side, side})};
        const std::size_t voxels = size ? checked_voxels(shape) : side * side * side;
        if (voxels * candidate.bytes() == bytes.size()) return decode_volume(shape, candidate, bytes, progress);
    }
    if (!size) {
        throw InputError(fmt::format(
            "its {} bytes are not a cube: give --set raw_size=XxYxZ, and raw_type=TYPE if need be", bytes.size()));
    }
    throw InputError(fmt::format("its {} bytes are not {} voxels of {} bytes each: check raw_size and raw_type",
                                 bytes.size(), fmt::join(*size, "x"),
                                 format ? std::to_string(format->bytes()) : "1, 2, 4 or 8"));
}

}  // namespace warpglass::io
