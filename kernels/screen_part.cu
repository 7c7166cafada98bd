#include "kernels/screen_part.hpp"

#include "kernels/for_each_queued.hpp"

namespace warpglass {
namespace {

struct OneColour {
    uchar4 colour;

    WARPGLASS_HD uchar4 operator()(int /*x*/, int /*y*/) const { return colour; }
};

struct OnlyBackdrop {
    Backdrop backdrop;

    WARPGLASS_HD uchar4 operator()(int x, int y) const { return to_pixel(backdrop(x, y)); }
};

}  // namespace

void paint_backdrop(const Stream& stream, const ScreenPart& part) {
    generate(stream, part, OnlyBackdrop{part.backdrop});
}

void clear(const Stream& stream, const ScreenPart& part, uchar4 colour) {
    for_each(stream, part.size, StoreInPart<OneColour>{part.image, part.corner, {colour}});
}

}  // namespace warpglass
