#include "kernels/field/widening.hpp"

#include "warpglass/compute/for_each.hpp"

namespace warpglass::field {
namespace {

struct WidenPixel {
    image::Pixels from;
    int first_row;
    Rebase rebase;
    double* to;

    WARPGLASS_HD void operator()(int x, int row) const {
        const int y = first_row + row;
        const Vec4 working = from.load(x, y);
        double* pixel = to + 4 * (static_cast<std::size_t>(y) * from.size.width + x);
        pixel[0] = rebase.origin + working.xyz.x / rebase.scale;
        pixel[1] = rebase.origin + working.xyz.y / rebase.scale;
        pixel[2] = rebase.origin + working.xyz.z / rebase.scale;
        pixel[3] = working.w;
    }
};

}  // namespace

void widen_rows(const Stream& stream, const image::Pixels& from, image::Rows rows, const Rebase& rebase, double* to) {
    for_each(stream, Size{from.size.width, rows.count()}, WidenPixel{from, rows.first, rebase, to});
}

}  // namespace warpglass::field
