// What kernels read a Texture through: the texture unit on the GPU, and the same rules in arithmetic on the CPU.
#pragma once

#include <type_traits>
#include <utility>

#include "types.hpp"

namespace warpglass {

enum class TextureFilter { point, linear };
enum class TextureAddress { clamp, wrap };

namespace detail {

struct SamplerState {
    unsigned long long object = 0;  // a cudaTextureObject_t, or 0 on the CPU
    const void* texels = nullptr;   // null on the GPU
    int size[3]{};
    // From the caller's coordinates to those of the texture object, or on the CPU to the number of the first texel
    // read.
    float scale[3]{};
    float offset[3]{};
    TextureFilter filter = TextureFilter::linear;
    TextureAddress address = TextureAddress::clamp;
};

WARPGLASS_HD float widened(std::uint16_t texel) {
    return texel;
}
WARPGLASS_HD float widened(float texel) {
    return texel;
}
WARPGLASS_HD float4 widened(uchar4 texel) {
    return {static_cast<float>(texel.x), static_cast<float>(texel.y), static_cast<float>(texel.z),
            static_cast<float>(texel.w)};
}
WARPGLASS_HD float4 widened(float4 texel) {
    return texel;
}

WARPGLASS_HD float scaled(float value, float scale) {
    return value * scale;
}
WARPGLASS_HD float4 scaled(float4 value, float scale) {
    return {value.x * scale, value.y * scale, value.z * scale, value.w * scale};
}

WARPGLASS_HD float blend(float a, float b, float weight) {
    return a + (b - a) * weight;
}
WARPGLASS_HD float4 blend(float4 a, float4 b, float weight) {
    return {blend(a.x, b.x, weight), blend(a.y, b.y, weight), blend(a.z, b.z, weight), blend(a.w, b.w, weight)};
}

// Where a coordinate falls on one axis: a texel, the way from it to the next, and the share of that one.
struct Taps {
    int first;
    int onward;
    float weight;
};

// Each comparison in these two is false for NaN, so that no coordinate can lead outside the texels.
WARPGLASS_HD Taps clamped_taps(float position, int size) {
    const auto last = static_cast<float>(size - 1);
    position = position > 0 ? position : 0;
    position = position < last ? position : last;
    const int first = static_cast<int>(position);
    return {first, first + 1 < size ? 1 : 0, position - static_cast<float>(first)};
}

WARPGLASS_HD Taps wrapped_taps(float position, int size) {
    position = position > -0x1p30F && position < 0x1p30F ? position : 0;
    int below = static_cast<int>(position);
    if (static_cast<float>(below) > position) --below;
    const int first = (below % size + size) % size;
    return {first, first + 1 < size ? 1 : -first, position - static_cast<float>(below)};
}

}  // namespace detail

// Small, and passed to kernels by value. The GPU rounds its weights to 8 bits; the CPU does not.
template <class T, int Dimensions>
class Sampler {
public:
    // float for one channel, else float4.
    using Result = decltype(detail::widened(std::declval<T>()));

    Sampler() = default;
    explicit Sampler(const detail::SamplerState& state) : state_(state) {}

    // In texels; axis 0 is x.
    WARPGLASS_HD int size(int axis) const { return state_.size[axis]; }
    // A cudaTextureObject_t, or 0 on the CPU.
    WARPGLASS_HD unsigned long long object() const { return state_.object; }

    WARPGLASS_HD Result operator()(float x, float y) const {
        static_assert(Dimensions == 2, "a 3D texture takes three coordinates");
#ifdef __CUDA_ARCH__
        return tex2D<Result>(state_.object, mapped(0, x), mapped(1, y));
#else
        return on_the_cpu({mapped(0, x), mapped(1, y)});
#endif
    }

    WARPGLASS_HD Result operator()(float x, float y, float z) const {
        static_assert(Dimensions == 3, "a 2D texture takes two coordinates");
#ifdef __CUDA_ARCH__
        return tex3D<Result>(state_.object, mapped(0, x), mapped(1, y), mapped(2, z));
#else
        return on_the_cpu({mapped(0, x), mapped(1, y), mapped(2, z)});
#endif
    }

private:
    WARPGLASS_HD float mapped(int axis, float coordinate) const {
        return coordinate * state_.scale[axis] + state_.offset[axis];
    }

    WARPGLASS_HD Result on_the_cpu(const float (&position)[Dimensions]) const {
        // Integers read as 0 to 1, which lets CUDA filter them.
        constexpr float unit = std::is_same_v<T, uchar4> ? 1.0F / 255 : std::is_integral_v<T> ? 1.0F / 65535 : 1;
        detail::Taps taps[3]{};
        if (state_.address == TextureAddress::clamp) {
            for (int axis = 0; axis < Dimensions; ++axis) taps[axis] = detail::clamped_taps(position[axis], size(axis));
        } else {
            for (int axis = 0; axis < Dimensions; ++axis) taps[axis] = detail::wrapped_taps(position[axis], size(axis));
        }
        const std::ptrdiff_t row = size(0);
        const std::ptrdiff_t slice = row * size(1);
        const T* first =
            static_cast<const T*>(state_.texels) + taps[0].first + taps[1].first * row + taps[2].first * slice;
        if (state_.filter == TextureFilter::point) return detail::scaled(detail::widened(*first), unit);

        const std::ptrdiff_t down = taps[1].onward * row;
        Result value = in_plane(first, down, taps[0], taps[1].weight);
        if constexpr (Dimensions == 3) {
            const Result behind = in_plane(first + taps[2].onward * slice, down, taps[0], taps[1].weight);
            value = detail::blend(value, behind, taps[2].weight);
        }
        return detail::scaled(value, unit);
    }

    WARPGLASS_HD static Result in_plane(const T* first, std::ptrdiff_t down, detail::Taps across, float weight) {
        using detail::blend, detail::widened;
        return blend(blend(widened(first[0]), widened(first[across.onward]), across.weight),
                     blend(widened(first[down]), widened(first[down + across.onward]), across.weight), weight);
    }

    detail::SamplerState state_;
};

template <class T>
using Sampler2D = Sampler<T, 2>;
template <class T>
using Sampler3D = Sampler<T, 3>;

}  // namespace warpglass
