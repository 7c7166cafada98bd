#include "io/volume.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/input_error.hpp"

namespace warpglass::io {

std::size_t checked_voxels(const Volume::Dimensions& shape) {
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

bool are_near_axes(const ArrayFacts::Directions& directions) {
    const auto& [x, y, z] = directions;
    double volume = 0;
    for (int i = 0, j = 1, k = 2; i < 3; ++i, j = k, k = (k + 1) % 3) volume += x[i] * (y[j] * z[k] - y[k] * z[j]);
    return volume > 0.1 && std::ranges::all_of(directions, [](const auto& each) {
               return std::abs(std::hypot(each[0], each[1], each[2]) - 1) < 1e-6;
           });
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

}  // namespace warpglass::io
