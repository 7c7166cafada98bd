#pragma once

#include "kernels/launch_queue.hpp"
#include "kernels/values/colour_maps.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass {

// What a layer is painted over: one colour, or the layers below it.
struct Backdrop {
    Vec3 colour = background_colour();
    const uchar4* pixels = nullptr;  // in rows of the part's width
    int width = 0;

    WARPGLASS_HD Vec3 operator()(int x, int y) const {
        return pixels != nullptr ? from_pixel(pixels[Size{width, y}.area() + x]) : colour;
    }
};

// The rectangle of an image that one view paints.
struct ScreenPart {
    ScreenPart(ImageView<uchar4> whole) : image(whole), size(whole.size()) {}
    ScreenPart(ImageView<uchar4> whole, int2 corner, Size size, LaunchQueue* queue)
        : image(whole), corner(corner), size(size), queue(queue) {}

    ImageView<uchar4> image;
    int2 corner{};
    Size size;
    LaunchQueue* queue = nullptr;  // where its launches may wait for those of the other parts
    Backdrop backdrop;
};

// Gives a part one colour, before any view paints within it.
void clear(const Stream& stream, const ScreenPart& part, uchar4 colour);
// Paints nothing but its backdrop.
void paint_backdrop(const Stream& stream, const ScreenPart& part);

}  // namespace warpglass
