#include "kernels/image/inspector.hpp"

#include "kernels/histogram.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::image {
namespace {

struct BinsOfColour {
    Pixels pixels;
    Window window;

    WARPGLASS_HD int bin_of(float value) const {
        return static_cast<int>(clamp(window.place(value) * Counts::bins, 0.0F, Counts::bins - 1.0F));
    }

    WARPGLASS_HD std::array<int, 3> operator()(int x, int y) const {
        const Vec3 colour = pixels.load(x, y).xyz;
        return {bin_of(colour.x), bin_of(colour.y), bin_of(colour.z)};
    }
};

struct StartCounts {
    Counts* counts;
    Window window;

    WARPGLASS_HD void operator()(std::size_t) const { *counts = {{}, window}; }
};

struct ReadProbe {
    Pixels before, after;
    int2 pixel;
    Probe* probe;

    WARPGLASS_HD void operator()(std::size_t) const {
        *probe = {before.load(pixel.x, pixel.y), after.load(pixel.x, pixel.y), pixel};
    }
};

}  // namespace

Inspector::Inspector(const Stream& stream)
    : stream_(stream),
      counts_(stream, 1),
      probe_(stream, 1),
      late_counts_(stream.device()),
      late_probe_(stream.device()) {}

bool Inspector::request_counts(const Pixels& pixels, Window window) {
    if (!late_counts_.idle()) return false;
    for_each(stream_, 1, StartCounts{counts_.data(), window});
    count_pixels(stream_, pixels.size, BinsOfColour{pixels, window}, counts_.data()->of);
    late_counts_.request(stream_, counts_.data());
    return true;
}

void Inspector::request_probe(const Pixels& before, const Pixels& after, int2 pixel) {
    if (!late_probe_.idle()) return;
    for_each(stream_, 1, ReadProbe{before, after, pixel, probe_.data()});
    late_probe_.request(stream_, probe_.data());
}

}  // namespace warpglass::image
