#include "io/volume.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/bytes_text.hpp"
#include "core/input_error.hpp"
#include "io/npy.hpp"
#include "platform/host.hpp"

namespace warpglass::io {
namespace {

constexpr std::string_view digits = "0123456789";

// Calls visit(number, values) for each row along the volume's x. The size is on the file's axes.
template <class Visit>
void each_row(const VolumeSize& size, NumberFormat format, const char* values, const Orientation& orientation,
              Visit visit) {
    const VolumeSize strides{1, size[0], size[0] * size[1]};
    const auto side = [&](int axis) { return size[orientation.axis[axis]]; };
    const auto stride = [&](int axis) { return strides[orientation.axis[axis]] * format.bytes(); };
    const auto offset = [&](int axis, std::int64_t at) {
        return (orientation.reversed[axis] ? side(axis) - 1 - at : at) * stride(axis);
    };
    std::vector<double> row(side(0));
    for (std::int64_t number = 0; number < side(1) * side(2); ++number) {
        decode(format, values + offset(1, number % side(1)) + offset(2, number / side(1)), row, stride(0));
        if (orientation.reversed[0]) std::ranges::reverse(row);
        visit(number, row);
    }
}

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

std::size_t checked_voxels(const Volume::Facts& facts) {
    const auto [shortest, longest] = std::ranges::minmax(facts.size);
    if (shortest < 1 || longest > Volume::longest_side ||
        facts.size[0] * facts.size[1] * facts.size[2] > Volume::max_voxels) {
        throw InputError(fmt::format("a volume cannot be {}: the limits are 1 to {} a side, and {} voxels",
                                     fmt::join(facts.size, "x"), Volume::longest_side, Volume::max_voxels));
    }
    const auto [finest, coarsest] = std::ranges::minmax(facts.spacing);
    const bool normal = std::ranges::all_of(facts.spacing, [](double spacing) { return std::isnormal(spacing); });
    if (!normal || finest <= 0 || coarsest / finest > Volume::max_stretch) {
        throw InputError(fmt::format("the spacings cannot be {}: they must be positive, and within a factor of {:g}",
                                     fmt::join(facts.spacing, ", "), Volume::max_stretch));
    }
    return facts.size[0] * facts.size[1] * facts.size[2];
}

std::size_t checked_bytes(const Volume::Facts& facts, NumberFormat format) {
    const std::size_t bytes = checked_voxels(facts) * format.bytes();
    if (bytes > Volume::max_bytes) {
        throw InputError(
            fmt::format("its values take {}; the limit is {}", bytes_text(bytes), bytes_text(Volume::max_bytes)));
    }
    return bytes;
}

Volume decode_volume(const Volume::Facts& shape, NumberFormat format, std::string_view values, Progress& progress,
                     const Orientation& orientation) {
    if (const std::size_t needed = checked_bytes(shape, format); values.size() < needed) {
        throw InputError(fmt::format("the data end early: {} voxels take {} bytes, and there are {}",
                                     fmt::join(shape.size, "x"), needed, values.size()));
    }
    const std::size_t voxels = checked_voxels(shape);
    Volume::Facts facts{.min = INFINITY, .max = -INFINITY};
    for (int axis = 0; axis < 3; ++axis) {
        facts.size[axis] = shape.size[orientation.axis[axis]];
        facts.spacing[axis] = shape.spacing[orientation.axis[axis]];
    }
    each_row(shape.size, format, values.data(), {}, [&](std::size_t number, std::span<const double> row) {
        progress.report(number * row.size(), 2 * voxels);
        for (const double value : row) {
            if (!std::isfinite(value)) {
                ++facts.not_finite;
                continue;
            }
            facts.min = std::min(facts.min, value);
            facts.max = std::max(facts.max, value);
            facts.sum += value;
        }
    });
    if (facts.min > facts.max) throw InputError("none of its values is finite");
    if (!std::isfinite(facts.max - facts.min) || !std::isfinite(facts.sum))
        throw InputError("its values are too large to add up");

    platform::require_host_memory(voxels * sizeof(std::uint16_t));
    Volume volume{facts, std::vector<std::uint16_t>(voxels)};
    const double range = facts.max - facts.min;
    each_row(shape.size, format, values.data(), orientation, [&](std::size_t number, std::span<const double> row) {
        progress.report(voxels + number * row.size(), 2 * voxels);
        std::ranges::transform(row, &volume.levels[number * row.size()], [&](double value) -> std::uint16_t {
            if (!std::isfinite(value)) return 0;
            if (range == 0) return value == 0 ? 0 : 65535;  // a solid block, unless it is all zeros
            return static_cast<std::uint16_t>((static_cast<int>((value - facts.min) / range * (2 * 65535)) + 1) / 2);
        });
    });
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
        const Volume::Facts shape{.size = size.value_or(VolumeSize{side, side, side})};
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

Volume read_npy_volume(std::string_view bytes, Progress& progress) {
    const NpyHeader header = read_npy_header(bytes);
    const std::vector<std::size_t> sides = header.squeezed_shape();
    if (sides.empty() || sides.size() > 3)
        throw InputError(fmt::format("a volume has up to three axes, and this has the shape {}", header.shape_text()));
    Volume::Facts shape;
    Orientation orientation;
    std::copy(sides.rbegin(), sides.rend(), shape.size.begin());
    if (header.fortran_order) {
        std::ranges::reverse(shape.size);
        std::ranges::reverse(orientation.axis);
    }
    return decode_volume(shape, header.format, bytes.substr(header.data_offset), progress, orientation);
}

}  // namespace warpglass::io
