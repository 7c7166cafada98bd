// From values to places along a colour bar or an axis.
#pragma once

#include "core/vec3.hpp"
#include "kernels/values/scalars.hpp"

namespace warpglass {

// Kernels work in floats. Where a float could not tell a window's values apart, as with timestamps or with doubles near
// 1e-300, they are first shifted and scaled in double precision. The results are called working values.
struct Rebase {
    double origin = 0;
    double scale = 1;

    static Rebase for_window(Interval window, bool is_logarithmic) {
        const double size = max(std::abs(window.low), std::abs(window.high)), width = std::abs(window.width());
        const bool is_in_reach = size < 1e30 && size > 1e-20;
        if (size == 0 || (is_in_reach && (is_logarithmic || width == 0 || width > size / 1024))) return {};
        if (is_logarithmic || width == 0) return {0, 1 / max(size, 1e-307)};
        return {window.low, 1 / max(width, 1e-307)};
    }

    bool operator==(const Rebase&) const = default;
    WARPGLASS_HD bool is_identity() const { return origin == 0 && scale == 1; }

    // A finite value stays finite, with room to add a few of them.
    WARPGLASS_HD float to_working(double value) const {
        constexpr double reach = 1e37;
        return static_cast<float>(is_finite(value) ? min(max((value - origin) * scale, -reach), reach) : value);
    }

    WARPGLASS_HD float load(const Scalars& values, const std::byte* element) const {
        if (fits_float(values.array.type) && is_identity()) return values.load<float>(element);
        return to_working(values.load<double>(element));
    }
};

// Places working values: 0 at a window's low end and 1 at its high end, which may be the smaller.
struct ValueScale {
    float low = 0;  // both as logarithms, on a logarithmic scale
    float high = 1;
    bool is_logarithmic = false;

    static ValueScale of(Interval window, bool is_logarithmic, const Rebase& rebase) {
        ValueScale scale{0, 1, is_logarithmic};
        return {scale.position(rebase.to_working(window.low)), scale.position(rebase.to_working(window.high)),
                is_logarithmic};
    }

    bool operator==(const ValueScale&) const = default;

    // Not clamped. On a logarithmic scale, what is not positive lies far below.
    WARPGLASS_HD float place(float working) const {
        return (position(working) - low) / (high != low ? high - low : 1e-30F);
    }

private:
    WARPGLASS_HD float position(float working) const {
        return is_logarithmic ? (working <= 0 ? -1000 : std::log2(working)) : working;
    }
};

}  // namespace warpglass
