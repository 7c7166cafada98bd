#include "scenes/points/kernel_cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "kernels/points/density.hpp"
#include "kernels/points/nearest.hpp"
#include "kernels/points/samples.hpp"
#include "spaces/world_space.hpp"

namespace warpglass::points {
namespace {

constexpr Size picture{1920, 1080};

// Unordered points in a cube that fills the picture's height, rasterised and then coloured.
class CubeRun : public KernelRun {
public:
    CubeRun(const Stream& stream, std::int64_t count, Method method)
        : stream_(stream),
          method_(method),
          rows_(stream, count),
          maps_(make_colour_maps(stream)),
          pixels_(stream, picture.area()),
          array_(ArrayView::dense(rows_.data(), ElementType::float32, {count, 3})) {
        fill_cube(stream, rows_);
    }

protected:
    PlacedPoints placed() const { return {array_, camera_.placement}; }
    ImageView<uchar4> screen() { return {pixels_.data(), picture}; }
    ColourScale colours(Interval window, bool is_logarithmic) const {
        return {.rebase = {}, .scale = ValueScale::of(window, is_logarithmic, {}), .maps = maps_.sampler()};
    }

    const Stream& stream_;
    Method method_;
    Array<Vec3> rows_;
    Texture2D<float4> maps_;
    Array<uchar4> pixels_;
    ArrayView array_;
    Viewpoint camera_ = home_viewpoint({{{-0.5, 0.5}, {-0.5, 0.5}, {-0.5, 0.5}}}, picture);
};

class NearestRun final : public CubeRun {
public:
    using CubeRun::CubeRun;

    std::string check() override {
        rasteriser_.rasterise(placed(), camera_.to_pixels(), Method::plain);
        const std::vector<std::uint64_t> plain = rasteriser_.keys().download(stream_);
        run();
        const std::size_t covered = plain.size() - std::ranges::count(plain, 0);
        if (covered == 0 || rasteriser_.keys().download(stream_) != plain)
            throw Error("the nearest points differ from those of the plain kernel");
        return fmt::format("each of {} covered pixels holds the point that a plain kernel finds", covered);
    }

    void run() override {
        const Projection projection = camera_.to_pixels();
        rasteriser_.rasterise(placed(), projection, method_);
        rasteriser_.shade({Colouring::By::value, array_.slice(1, 2, 1), colours({-0.5, 0.5}, false)}, projection, 0.5F,
                          1 / camera_.focal_length(), screen());
    }

private:
    NearestRasteriser rasteriser_{stream_, picture};
};

class DensityRun final : public CubeRun {
public:
    using CubeRun::CubeRun;

    std::string check() override {
        rasteriser_.rasterise(placed(), camera_.to_pixels(), Method::plain);
        const std::vector<unsigned> plain = rasteriser_.counts().download(stream_);
        run();
        const std::uint64_t counted = std::accumulate(plain.begin(), plain.end(), std::uint64_t{0});
        if (counted == 0 || rasteriser_.counts().download(stream_) != plain)
            throw Error("the counts differ from those of the plain kernel");
        return fmt::format("every pixel has the count that a plain kernel finds, {} in all", counted);
    }

    void run() override {
        rasteriser_.rasterise(placed(), camera_.to_pixels(), method_);
        rasteriser_.shade(colours({1, 1e4}, true), screen());
    }

private:
    DensityRasteriser rasteriser_{stream_, picture};
};

template <class Run>
KernelCase cube_case(const char* name, std::int64_t count, Method method) {
    return {.name = fmt::format("{}-{}", name, count),
            .unit = "points/s",
            .work = static_cast<double>(count),
            .bytes = static_cast<double>(count * sizeof(Vec3)),
            .start = [=](const Stream& stream) { return std::make_unique<Run>(stream, count, method); },
            .in_quick_run = method == Method::tuned};
}

}  // namespace

std::vector<KernelCase> kernel_cases(Device device) {
    const bool holds_a_billion = device.info().memory >= std::size_t{15} << 30;
    const std::int64_t count = !device.is_cuda() ? 2'000'000 : holds_a_billion ? 1'000'000'000 : 100'000'000;
    std::vector<KernelCase> cases{cube_case<NearestRun>("points", count, Method::tuned),
                                  cube_case<DensityRun>("points-density", count, Method::tuned)};
    if (!device.is_cuda()) return cases;
    cases.push_back(cube_case<NearestRun>("points-plain", count, Method::plain));
    cases.push_back(cube_case<DensityRun>("points-density-plain", count, Method::plain));
    return cases;
}

}  // namespace warpglass::points
