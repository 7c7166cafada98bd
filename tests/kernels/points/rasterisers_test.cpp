#include <random>

#include "kernels/points/density.hpp"
#include "kernels/points/nearest.hpp"
#include "kernels/values/picking.hpp"
#include "support/backend_test.hpp"
#include "support/test_array.hpp"

namespace warpglass::points {
namespace {

// From the origin along z, so a point lands on (x / z, y / z).
Projection along_z(Size picture) {
    return {.across = {{1, 0, 0}, 0},
            .down = {{0, 1, 0}, 0},
            .depth = {{0, 0, 1}, 0},
            .viewport = {0, 0, float(picture.width), float(picture.height)},
            .min_depth = 0.5F,
            .usual_depths = {2, 8}};
}

// Points near the middles of pixels, so that rounding moves none to another. Some are out of sight, and a few pixels
// are crowded.
struct Cloud {
    std::vector<double> rows;
    std::vector<unsigned> counts;
    std::vector<std::uint64_t> nearest;

    Cloud(Size picture, std::uint32_t count) : counts(picture.area()), nearest(picture.area()) {
        std::mt19937 random(count);
        for (std::uint32_t index = 0; index < count; ++index) {
            const int crowding = index % 7 == 0 ? 16 : 1;
            const int x = int(random() % (picture.width + 4)) / crowding - 2,
                      y = int(random() % (picture.height + 4)) / crowding - 2;
            const float depth = index % 101 == 100 ? NAN : float(random() % 11000) / 1000 - 1;
            rows.insert(rows.end(), {(x + 0.5) * depth, (y + 0.5) * depth, depth});
            if (!(depth > 0.5F) || x < 0 || y < 0 || x >= picture.width || y >= picture.height) continue;
            const std::size_t pixel = Size{picture.width, y}.area() + x;
            ++counts[pixel];
            nearest[pixel] = std::max(nearest[pixel], depth_key(depth, index));
        }
    }
};

class PointRasterisers : public BackendTest {
protected:
    void check(Size picture, std::uint32_t count, ElementType type, Strides strides) {
        SCOPED_TRACE(std::to_string(picture.width) + " wide, " + std::to_string(count) + " " +
                     std::string(name_of(type)));
        const Cloud cloud(picture, count);
        const TestArray rows(stream(), cloud.rows, {count, 3}, type, strides);
        const PlacedPoints placed(rows.view(), {});
        NearestRasteriser nearest(stream(), picture);
        DensityRasteriser density(stream(), picture);
        for (const Method method : {Method::plain, Method::tuned}) {
            nearest.rasterise(placed, along_z(picture), method);
            EXPECT_TRUE(nearest.keys().download(stream()) == cloud.nearest);
            density.rasterise(placed, along_z(picture), method);
            const std::vector<unsigned> binned = density.counts().download(stream());
            std::vector<unsigned> counts;
            for (int y = 0; y < picture.height; ++y) {
                for (int x = 0; x < picture.width; ++x) counts.push_back(binned.at(density.layout().index(x, y)));
            }
            EXPECT_TRUE(counts == cloud.counts);
        }
    }
};
ON_BOTH_BACKENDS(PointRasterisers);

TEST_P(PointRasterisers, AgreeWithAPlainLoopForAnyCountAndStrides) {
    for (const std::uint32_t count : {1, 2049, 16384, 200'003}) {
        for (const Strides strides : all_strides) {
            check({67, 45}, count, ElementType::float32, strides);
            check({67, 45}, count, ElementType::float64, strides);
        }
    }
}

TEST_P(PointRasterisers, AgreeWithAPlainLoopForAnySizeOfPicture) {
    for (const Size picture : {Size{1, 1}, Size{3, 700}, Size{701, 2}})
        check(picture, 100'000, ElementType::float32, Strides::dense);
    // Only the CUDA kernels change course with so many pixels and points.
    if (GetParam() == Backend::cuda) check({2051, 1100}, 24'000'000, ElementType::float32, Strides::dense);
}

}  // namespace
}  // namespace warpglass::points
