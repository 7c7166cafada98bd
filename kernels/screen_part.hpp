#pragma once

#include "kernels/launch_queue.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass {

// The rectangle of an image that one view paints.
struct ScreenPart {
    ScreenPart(ImageView<uchar4> whole) : image(whole), size(whole.size()) {}
    ScreenPart(ImageView<uchar4> whole, int2 corner, Size size, LaunchQueue* queue)
        : image(whole), corner(corner), size(size), queue(queue) {}

    ImageView<uchar4> image;
    int2 corner{};
    Size size;
    LaunchQueue* queue = nullptr;  // where its launches may wait for those of the other parts
};

// Gives a part one colour, before any view paints within it.
void clear(const Stream& stream, const ScreenPart& part, uchar4 colour);

}  // namespace warpglass
