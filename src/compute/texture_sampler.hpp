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
    // From the caller's coordinates to those of the texture object, or to texels on the CPU.
    float scale[3]{};
    float offset[3]{};
    TextureFilter filter = TextureFilter::linear;
    TextureAddress address = TextureAddress::clamp;
};

// Integers read as 0 to 1, which lets CUDA filter them.
WARPGLASS_HD float texel_value(std::uint16_t texel) {
    return static_cast<float>(texel) * (1.0F / 65535);
}
WARPGLASS_HD float texel_value(float texel) {
    return texel;
}
WARPGLASS_HD float4 texel_value(uchar4 texel) {
    const auto unit = [](unsigned char channel) { return static_cast<float>(channel) * (1.0F / 255); };
    return {unit(texel.x), unit(texel.y), unit(texel.z), unit(texel.w)};
}
WARPGLASS_HD float4 texel_value(float4 texel) {
    return texel;
}

WARPGLASS_HD float blend(float a, float b, float weight) {
    return a + (b - a) * weight;
}
WARPGLASS_HD float4 blend(float4 a, float4 b, float weight) {
    return {blend(a.x, b.x, weight), blend(a.y, b.y, weight), blend(a.z, b.z, weight), blend(a.w, b.w, weight)};
}

// The two texels of one axis that a coordinate falls between, and the share of the second.
struct Taps {
    std::size_t first;
    std::size_t second;
    float weight;
};

WARPGLASS_HD Taps taps_at(const SamplerState& state, int axis, float coordinate) {
    const int size = state.size[axis];
    const float centre = state.filter == TextureFilter::linear ? 0.5F : 0.0F;
    float position = coordinate * state.scale[axis] + (state.offset[axis] - centre);
    // Each comparison is also false for NaN, so that no coordinate can lead outside the texels.
    if (state.address == TextureAddress::clamp) {
        const auto last = static_cast<float>(size - 1);
        position = position > 0 ? position : 0;
        position = position < last ? position : last;
        const int first = static_cast<int>(position);
        return {static_cast<std::size_t>(first), static_cast<std::size_t>(first + (first + 1 < size ? 1 : 0)),
                position - static_cast<float>(first)};
    }
    position = position > -0x1p30F && position < 0x1p30F ? position : 0;
    int below = static_cast<int>(position);
    if (static_cast<float>(below) > position) --below;
    const int first = (below % size + size) % size;
    return {static_cast<std::size_t>(first), static_cast<std::size_t>(first + 1 < size ? first + 1 : 0),
            position - static_cast<float>(below)};
}

}  // namespace detail

// Small, and passed to kernels by value. The GPU rounds its weights to 8 bits; the CPU does not.
template <class T, int Dimensions>
class Sampler {
public:
    // float for one channel, else float4.
    using Result = decltype(detail::texel_value(std::declval<T>()));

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
        return in_slice(0, detail::taps_at(state_, 0, x), detail::taps_at(state_, 1, y));
#endif
    }

    WARPGLASS_HD Result operator()(float x, float y, float z) const {
        static_assert(Dimensions == 3, "a 2D texture takes two coordinates");
#ifdef __CUDA_ARCH__
        return tex3D<Result>(state_.object, mapped(0, x), mapped(1, y), mapped(2, z));
#else
        const detail::Taps column = detail::taps_at(state_, 0, x);
        const detail::Taps row = detail::taps_at(state_, 1, y);
        const detail::Taps slice = detail::taps_at(state_, 2, z);
        const Result front = in_slice(slice.first, column, row);
        if (state_.filter == TextureFilter::point) return front;
        return detail::blend(front, in_slice(slice.second, column, row), slice.weight);
#endif
    }

private:
    WARPGLASS_HD float mapped(int axis, float coordinate) const {
        return coordinate * state_.scale[axis] + state_.offset[axis];
    }

    WARPGLASS_HD Result in_slice(std::size_t slice, detail::Taps column, detail::Taps row) const {
        using detail::blend, detail::texel_value;
        const T* texels = static_cast<const T*>(state_.texels);
        const T* upper = texels + (slice * state_.size[1] + row.first) * state_.size[0];
        if (state_.filter == TextureFilter::point) return texel_value(upper[column.first]);
        const T* lower = texels + (slice * state_.size[1] + row.second) * state_.size[0];
        return blend(blend(texel_value(upper[column.first]), texel_value(upper[column.second]), column.weight),
                     blend(texel_value(lower[column.first]), texel_value(lower[column.second]), column.weight),
                     row.weight);
    }

    detail::SamplerState state_;
};

template <class T>
using Sampler2D = Sampler<T, 2>;
template <class T>
using Sampler3D = Sampler<T, 3>;

}  // namespace warpglass
