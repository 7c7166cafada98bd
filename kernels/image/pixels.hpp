// Views of an image in device memory. Values are in the units of the file that they came from.
#pragma once

#include "core/rounding.hpp"
#include "core/vec3.hpp"

namespace warpglass::image {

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

// From `first` up to, but not including, `end`.
struct Rows {
    int first = 0;
    int end = 0;

    WARPGLASS_HD int count() const { return end - first; }
};

}  // namespace warpglass::image
