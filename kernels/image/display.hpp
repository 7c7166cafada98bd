// From an image's values to colours on the screen, or in a file.
#pragma once

#include "core/progress.hpp"
#include "kernels/image/sampling.hpp"
#include "warpglass/compute/texture.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass::image {

enum class ColourMap { none, grey, ember, lagoon, diverging };
enum class Highlight { none, clipped, threshold };

// The values that show as black and as white.
struct Window {
    float low = 0;
    float high = 255;

    bool operator==(const Window&) const = default;

    // 0 at `low` and 1 at `high`, which may be the smaller.
    WARPGLASS_HD float place(float value) const { return (value - low) / (high != low ? high - low : 1e-30F); }
};

struct Look {
    Window window;
    float gamma = 1;
    float opaque = 1;  // the alpha that hides what is behind
    ColourMap colour_map = ColourMap::none;
    Highlight highlight = Highlight::none;
    float threshold = 0;
    float mask_opacity = 0;
};

// The image behind a screen, with the source left of the divider and the result right of it.
struct Comparison {
    Levels before, after;
    Levels mask;  // RGBA bytes; may have no levels
    Look before_look, after_look;
    Sampling sampling = Sampling::nearest;
    float2 corner{};    // the image's coordinates at the screen's top left
    float zoom = 1;     // the screen's pixels to one of the image's
    float divider = 0;  // in the screen's pixels
    bool divided = false;
};

class Display {
public:
    explicit Display(const Stream& stream);

    void paint(const Comparison& comparison, ImageView<uchar4> screen) const;
    // The result as it is shown, at full size, in host memory. The packing has 8 or 16 bits.
    std::vector<std::byte> develop(const Comparison& comparison, Packing packing,
                                   Progress& progress = unwatched()) const;

private:
    const Stream& stream_;
    Texture2D<float4> colour_maps_;
};

}  // namespace warpglass::image
