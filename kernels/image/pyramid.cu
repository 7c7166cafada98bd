#include "kernels/image/pyramid.hpp"

#include "kernels/for_each_reporting.hpp"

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

void Pyramid::upload(const Stream& stream, std::span<const std::byte> samples, Packing packing, Progress& progress) {
    const Size size = full().size;
    if (samples.size() != packing.bytes(size)) throw UsageError("the samples do not fit the pyramid");
    Progress uploading = progress.part(0, 0.2F);
    Progress unpacking = progress.part(0.2F, 0.6F);
    Progress shrinking = progress.part(0.6F, 1);
    Array<std::byte> packed = upload_array(stream, samples, uploading);
    for_each(stream, size, CopyPixel<PackedPixels, Pixels>{{packed.data(), size.width, packing}, full()}, unpacking);
    shrink(stream, {0, size.height}, shrinking);
    stream.synchronize();
}

void Pyramid::shrink(const Stream& stream, Rows rows, Progress& progress) {
    for (int i = 1; i < levels_.count; ++i) {
        rows = {rows.first / 2, divide_up(rows.end, 2)};
        const Pixels& level = levels_.level[i];
        // Each level has a quarter of the pixels of the one before.
        Progress of_level = progress.part(1 - std::ldexp(1.0F, 2 - 2 * i), 1 - std::ldexp(1.0F, -2 * i));
        for_each(stream, Size{level.size.width, rows.count()}, Halve{levels_.level[i - 1], level, rows.first},
                 of_level);
    }
}

std::vector<std::byte> download(const Stream& stream, const Pixels& pixels, Packing packing, Progress& progress) {
    Array<std::byte> packed(stream, packing.bytes(pixels.size));
    for_each(stream, pixels.size, CopyPixel<Pixels, PackedPixels>{pixels, {packed.data(), pixels.size.width, packing}},
             progress);
    return packed.download(stream);
}

}  // namespace warpglass::image
