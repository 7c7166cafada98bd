#pragma once

#include <vector>

#include "core/pixel_rect.hpp"
#include "io/raster.hpp"

namespace warpglass::stream {

// The whole app as OpenGL drew it. The pixels are borrowed, with the bottom row first.
struct Picture {
    Size size;
    const uchar4* pixels = nullptr;
    PixelRect scene;               // The rest is the menu bar and the panel.
    std::vector<PixelRect> cards;  // menus, dialogs and readouts that lie over the scene

    const uchar4* row(int y) const { return pixels + static_cast<std::size_t>(size.height - 1 - y) * size.width; }
};

// A few rectangles that hold every pixel of the zone in which a channel has changed by more than the tolerance.
std::vector<PixelRect> changes_in(PixelRect zone, const Picture& before, const Picture& after, int tolerance = 0);

// As RGB. Each pixel is the mean of a square of this side, or of what the area has of it.
io::Raster crop(const Picture& picture, PixelRect area, int reduction = 1);

}  // namespace warpglass::stream
