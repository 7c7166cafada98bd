#pragma once

#include "core/array_kind.hpp"
#include "kernels/screen_part.hpp"
#include "kernels/values/colour_maps.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::plot {

// They repeat. Those for a light ground are darker.
WARPGLASS_HD Vec3 curve_colour(int curve, bool is_on_light = false) {
    constexpr std::uint32_t on_dark[max_curves]{0x5cb3ff, 0xffab47, 0x62d98b, 0xff6f6b, 0xb99aff,
                                                0xf0e063, 0xd9a98c, 0xc9ced9, 0x9fc93c, 0x6f86ff};
    constexpr std::uint32_t on_light[max_curves]{0x1769c2, 0xe8730c, 0x1c9450, 0xd1342f, 0x7a4fd1,
                                                 0xa8920a, 0x8f5b3a, 0x5c6370, 0x5f8a0c, 0x2f3fb8};
    return from_rgb(is_on_light ? on_light[curve % max_curves] : on_dark[curve % max_curves]);
}

// Where samples lie along the horizontal axis.
struct SamplePlaces {
    std::int64_t count = 0;
    const double* steps = nullptr;  // that never fall; if null, the samples lie at their indices

    WARPGLASS_HD double operator[](std::int64_t sample) const {
        return steps != nullptr ? steps[sample] : static_cast<double>(sample);
    }

    // The first sample at this place or after it, or `count` if there is none.
    WARPGLASS_HD std::int64_t first_from(double place) const {
        if (steps == nullptr)
            return static_cast<std::int64_t>(min(max(std::ceil(place), 0.0), static_cast<double>(count)));
        std::int64_t low = 0;
        for (std::int64_t high = count; low < high;) {
            const std::int64_t middle = (low + high) / 2;
            steps[middle] < place ? low = middle + 1 : high = middle;
        }
        return low;
    }

    WARPGLASS_HD std::int64_t nearest(double place) const {
        const std::int64_t after = first_from(place);
        if (after == 0 || after == count) return after == 0 ? 0 : count - 1;
        return place - (*this)[after - 1] < (*this)[after] - place ? after - 1 : after;
    }
};

// Samples, and where they lie on the screen.
struct Curves {
    Scalars values;  // rows of samples, with a column for each of at most max_curves
    Rebase rebase;
    ValueScale scale;  // from the bottom of the area to its top
    int2 corner;       // The area lies within the picture.
    Size area;
    SamplePlaces places;
    Interval shown;       // the places at its left and right edges, which differ
    double mean_spacing;  // of the samples there
    float line_width;
    bool has_one_colour = false;
    Vec3 one_colour{};
    int first_colour = 0;
    bool is_on_light = false;
    float opacity = 1;

    WARPGLASS_HD int count() const { return static_cast<int>(values.array.shape[1]); }
    WARPGLASS_HD Vec3 colour(int curve) const {
        return has_one_colour ? one_colour : curve_colour(first_colour + curve, is_on_light);
    }

    // In pixels from the area's top. A value that is not finite stays as it is.
    WARPGLASS_HD float row_of(std::int64_t sample, int curve) const {
        const float working = rebase.load(values, values.array.at(sample, curve));
        return is_finite(working)
                   ? (1 - clamp(scale.place(working), -1000.0F, 1000.0F)) * static_cast<float>(area.height)
                   : working;
    }
};

// Draws any number of samples as smooth lines that miss no spike. It first finds the rows that each curve spans in
// each narrow strip of the picture, so its memory depends on the picture alone.
class CurvePainter {
public:
    static constexpr int strips_per_pixel = 4;

    // Throws OutOfMemory.
    CurvePainter(const Stream& stream, int picture_width);

    void paint(const Stream& stream, const Curves& curves, const ScreenPart& screen);

private:
    Array<uint2> spans_;      // of each curve in each strip
    Array<float2> reaches_;   // of each curve's line in each column of pixels
    Array<unsigned> faults_;  // whether a column holds a value that is not finite
};

}  // namespace warpglass::plot
