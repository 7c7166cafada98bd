#include "kernels/nbody/splat_rasteriser.hpp"

#include <algorithm>

#include "kernels/nbody/presets.hpp"
#include "support/backend_test.hpp"

namespace warpglass::nbody {
namespace {

constexpr Size size{161, 91};
// From z = 10 towards the origin, where a unit of length covers 10 pixels.
constexpr Lens lens{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, -1, 10}, 100, 1};

struct Subject {
    std::vector<Point<float>> points;
    std::vector<Appearance> appearances;
};

// The second of two exposures, so that anything left over from the first shows.
std::vector<uchar4> photograph(const Stream& stream, const Subject& subject) {
    const Array<Point<float>> points(stream, subject.points);
    const Array<Appearance> appearances(stream, subject.appearances);
    Array<uchar4> picture(stream, size.area());
    SplatRasteriser rasteriser(stream, size);
    Lens shifted = lens;
    shifted.right.w = 1;
    for (const Lens& used : {shifted, lens}) {
        rasteriser.expose(points.data(), appearances.data(), points.size(), used, {picture.data(), size});
    }
    return picture.download(stream);
}

int largest_difference(const std::vector<uchar4>& a, const std::vector<uchar4>& b) {
    int largest = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        largest = std::max({largest, std::abs(a[i].x - b[i].x), std::abs(a[i].y - b[i].y), std::abs(a[i].z - b[i].z)});
    }
    return largest;
}

class SplatRasteriserTest : public BackendTest {};

ON_BOTH_BACKENDS(SplatRasteriserTest);

TEST_P(SplatRasteriserTest, AStarLandsWhereAPinholePutsItAndBlooms) {
    const std::vector<uchar4> picture = photograph(stream(), {{{3, 2, 0, 1}}, {{0.1F, 0, 255, 0, 0}}});
    const auto brightest = std::ranges::max_element(picture, {}, &uchar4::x);
    EXPECT_EQ(brightest - picture.begin(), (45 - 20) * size.width + 80 + 30);
    EXPECT_GT(brightest->x, brightest->z);
    EXPECT_GT(brightest[3].x, brightest[10].x);
    EXPECT_GT(brightest[10].x, picture.back().x);
}

TEST_P(SplatRasteriserTest, WhatIsOutOfSightLeavesTheSkyDark) {
    const Subject unseen{{{0, 0, 11, 1}, {0, 0, 10, 1}, {1e30F, 0, 0, 1}, {NAN, 0, 0, 1}},
                         std::vector<Appearance>(4, {1, 0, 255, 255, 255})};
    const std::vector<uchar4> picture = photograph(stream(), unseen);
    EXPECT_LE(largest_difference(picture, std::vector<uchar4>(size.area())), 10);
}

TEST_P(SplatRasteriserTest, DustDimsAndReddens) {
    Subject subject{{{0, 0, 0, 1}}, {{2, 1, 255, 255, 255}}};
    const uchar4 clear = photograph(stream(), subject)[size.area() / 2];
    subject.points.push_back({0, 0, 0, 1});
    subject.appearances.push_back({5, 1, 0, 0, 0, 255});
    const uchar4 dusty = photograph(stream(), subject)[size.area() / 2];
    EXPECT_LT(dusty.x, clear.x);
    EXPECT_GT(dusty.x, dusty.z + 10);
}

TEST_P(SplatRasteriserTest, ThePictureDependsOnNeitherOrderNorBackEnd) {
    const Model model = colliding_galaxies(20000, 1);
    Subject subject{{}, model.appearances};
    for (const Body& body : model.bodies) {
        subject.points.push_back(
            point_cast<float>(Point<double>{body.position[0], body.position[1], body.position[2], 1}));
    }
    const std::vector<uchar4> picture = photograph(stream(), subject);
    EXPECT_GT(std::ranges::max(picture, {}, &uchar4::x).x, 200);
    std::ranges::reverse(subject.points);
    std::ranges::reverse(subject.appearances);
    EXPECT_EQ(largest_difference(photograph(stream(), subject), picture), 0);
    EXPECT_LE(largest_difference(photograph(Stream(Device()), subject), picture), 2);
}

}  // namespace
}  // namespace warpglass::nbody
