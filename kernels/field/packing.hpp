#pragma once

#include "core/rounding.hpp"

namespace warpglass::field {

// How files hold an image: tight rows of grey, grey and alpha, RGB or RGBA.
struct Packing {
    int channels = 3;
    int sample_bytes = 1;  // 1 or 2, of an unsigned integer

    WARPGLASS_HD bool has_colour() const { return channels >= 3; }
    WARPGLASS_HD bool has_alpha() const { return channels % 2 == 0; }
    std::size_t bytes(Size size) const { return size.area() * channels * sample_bytes; }
};

struct PackedPixels {
    std::byte* data = nullptr;
    int width = 0;
    Packing packing;

    WARPGLASS_HD void store(int x, int y, Vec4 value) const {
        const std::size_t at = first_sample(x, y);
        put(at, value.xyz.x);
        if (packing.has_colour()) {
            put(at + 1, value.xyz.y);
            put(at + 2, value.xyz.z);
        }
        if (packing.has_alpha()) put(at + packing.channels - 1, value.w);
    }

private:
    WARPGLASS_HD std::size_t first_sample(int x, int y) const {
        return (static_cast<std::size_t>(y) * width + x) * packing.channels;
    }

    WARPGLASS_HD void put(std::size_t at, float value) const {
        if (packing.sample_bytes == 1) {
            reinterpret_cast<std::uint8_t*>(data)[at] = to_byte(value);
        } else {
            reinterpret_cast<std::uint16_t*>(data)[at] =
                static_cast<std::uint16_t>(clamp(value + 0.5F, 0.0F, 65535.0F));
        }
    }
};

}  // namespace warpglass::field
