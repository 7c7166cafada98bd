// Views of an image in device memory. Values are in the units of the file that they came from.
#pragma once

#include "core/vec3.hpp"

namespace warpglass::image {

WARPGLASS_HD unsigned char to_byte(float value) {
    return static_cast<unsigned char>(clamp(value + 0.5F, 0.0F, 255.0F));
}

// Red, green, blue and alpha, as bytes or as floats. Grey is three equal colours.
struct Pixels {
    // Rows are padded to a multiple of this many pixels, so that they can be moved 16 bytes at a time.
    static constexpr int group = 4;

    std::byte* data = nullptr;
    Size size;
    bool deep = false;  // floats

    WARPGLASS_HD int pitch() const { return (size.width + group - 1) & -group; }
    std::size_t bytes() const { return Size{pitch(), size.height}.area() * (deep ? sizeof(Vec4) : sizeof(uchar4)); }

    template <class Pixel>
    WARPGLASS_HD Pixel* row(int y) const {
        return reinterpret_cast<Pixel*>(data) + static_cast<std::size_t>(y) * pitch();
    }

    WARPGLASS_HD Vec4 load(int x, int y) const {
        if (deep) return row<Vec4>(y)[x];
        const uchar4 pixel = row<uchar4>(y)[x];
        return {{static_cast<float>(pixel.x), static_cast<float>(pixel.y), static_cast<float>(pixel.z)},
                static_cast<float>(pixel.w)};
    }

    // The edges repeat for ever.
    WARPGLASS_HD Vec4 nearest(int x, int y) const {
        return load(clamp(x, 0, size.width - 1), clamp(y, 0, size.height - 1));
    }

    WARPGLASS_HD void store(int x, int y, Vec4 value) const {
        if (deep) {
            row<Vec4>(y)[x] = value;
        } else {
            row<uchar4>(y)[x] = {to_byte(value.xyz.x), to_byte(value.xyz.y), to_byte(value.xyz.z), to_byte(value.w)};
        }
    }
};

// How files hold an image: tight rows of grey, grey and alpha, RGB or RGBA.
struct Packing {
    int channels = 3;
    int sample_bytes = 1;  // 1 and 2 are unsigned integers, 4 is float

    WARPGLASS_HD bool has_colour() const { return channels >= 3; }
    WARPGLASS_HD bool has_alpha() const { return channels % 2 == 0; }
    std::size_t bytes(Size size) const { return size.area() * channels * sample_bytes; }
};

struct PackedPixels {
    std::byte* data = nullptr;
    int width = 0;
    Packing packing;

    // Alpha is 1 where there is none.
    WARPGLASS_HD Vec4 load(int x, int y) const {
        const std::size_t at = first_sample(x, y);
        const int step = packing.has_colour() ? 1 : 0;
        return {{get(at), get(at + step), get(at + step + step)},
                packing.has_alpha() ? get(at + packing.channels - 1) : 1};
    }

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

    WARPGLASS_HD float get(std::size_t at) const {
        if (packing.sample_bytes == 1) return reinterpret_cast<const std::uint8_t*>(data)[at];
        if (packing.sample_bytes == 2) return reinterpret_cast<const std::uint16_t*>(data)[at];
        return reinterpret_cast<const float*>(data)[at];
    }

    WARPGLASS_HD void put(std::size_t at, float value) const {
        if (packing.sample_bytes == 1) {
            reinterpret_cast<std::uint8_t*>(data)[at] = to_byte(value);
        } else if (packing.sample_bytes == 2) {
            reinterpret_cast<std::uint16_t*>(data)[at] =
                static_cast<std::uint16_t>(clamp(value + 0.5F, 0.0F, 65535.0F));
        } else {
            reinterpret_cast<float*>(data)[at] = value;
        }
    }
};

// From `first` up to, but not including, `end`.
struct Rows {
    int first = 0;
    int end = 0;

    WARPGLASS_HD int count() const { return end - first; }
};

}  // namespace warpglass::image
