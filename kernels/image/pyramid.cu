#include "kernels/image/pyramid.hpp"

#include "warpglass/compute/for_each.hpp"

namespace warpglass::image {
namespace {

template <class From, class To>
struct CopyPixel {
    From from;
    To to;

    WARPGLASS_HD void operator()(int x, int y) const { to.store(x, y, from.load(x, y)); }
};

// Weighs by alpha, so that the colour of a transparent pixel does not show.
struct Halve {
    Pixels from, to;
    int first_row;

    WARPGLASS_HD void operator()(int x, int row) const {
        const int y = first_row + row;
        Vec4 four[4];
        float total = 0;
        for (int i = 0; i < 4; ++i) {
            four[i] = from.nearest(2 * x + i % 2, 2 * y + i / 2);
            four[i].w = max(four[i].w, 1e-6F);
            total += four[i].w;
        }
        Vec3 mean;
        const float share = 1 / total;
        for (const Vec4& pixel : four) mean += pixel.xyz * (pixel.w * share);
        to.store(x, y, {mean, total / 4});
    }
};

}  // namespace

Pyramid::Pyramid(const Stream& stream, Size size, bool deep) {
    for (;; size = {divide_up(size.width, 2), divide_up(size.height, 2)}) {
        if (levels_.count == Levels::max) throw UsageError("the image is too large for a pyramid");
        Pixels& level = levels_.level[levels_.count++] = {nullptr, size, deep};
        level.data = memory_.emplace_back(stream, level.bytes()).data();
        if (size.area() == 1) return;
    }
}

void Pyramid::upload(const Stream& stream, std::span<const std::byte> samples, Packing packing) {
    const Size size = full().size;
    if (samples.size() != packing.bytes(size)) throw UsageError("the samples do not fit the pyramid");
    Array<std::byte> packed(stream, samples);
    for_each(stream, size, CopyPixel<PackedPixels, Pixels>{{packed.data(), size.width, packing}, full()});
    shrink(stream, {0, size.height});
    stream.synchronize();
}

void Pyramid::shrink(const Stream& stream, Rows rows) {
    for (int i = 1; i < levels_.count; ++i) {
        rows = {rows.first / 2, divide_up(rows.end, 2)};
        const Pixels& level = levels_.level[i];
        for_each(stream, Size{level.size.width, rows.count()}, Halve{levels_.level[i - 1], level, rows.first});
    }
}

std::vector<std::byte> download(const Stream& stream, const Pixels& pixels, Packing packing) {
    Array<std::byte> packed(stream, packing.bytes(pixels.size));
    for_each(stream, pixels.size, CopyPixel<Pixels, PackedPixels>{pixels, {packed.data(), pixels.size.width, packing}});
    return packed.download(stream);
}

}  // namespace warpglass::image
