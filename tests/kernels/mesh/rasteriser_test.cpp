#include "kernels/mesh/rasteriser.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "core/random.hpp"
#include "kernels/mesh/coverage.hpp"
#include "support/backend_test.hpp"

namespace warpglass::mesh {
namespace {

class MeshRasteriser : public BackendTest {
protected:
    static constexpr Size picture{83, 61};
    // The eye is at the origin, and a corner (x, y, 1) lands on that pixel.
    static constexpr points::Projection projection{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}, {}, 0.01F, {}};

    struct Sample {
        double x, y;
        std::uint64_t key;
    };

    std::vector<Sample> rasterise(const std::vector<Vec3>& corners, const std::vector<uint3>& faces) {
        const Array<Vec3> vertices(stream(), std::span(corners));
        const Array<uint3> indices(stream(), std::span(faces));
        const Triangles triangles{
            {ArrayView::dense(vertices.data(), ElementType::float32, {std::ssize(corners), 3}), {}},
            ArrayView::dense(indices.data(), ElementType::uint32, {std::ssize(faces), 3})};
        Rasteriser rasteriser(stream(), picture);
        Visibility visibility;
        LargeWork work;
        for (attempts = 0; attempts == 0 || rasteriser.make_room(work) == Rasteriser::Room::grown; ++attempts) {
            visibility = rasteriser.rasterise(triangles, {}, projection);
            stream().copy(&work, rasteriser.work(), sizeof work);
            stream().synchronize();
        }
        std::vector<std::uint64_t> keys(samples * picture.area());
        stream().copy(keys.data(), visibility.keys, keys.size() * sizeof keys[0]);
        stream().synchronize();
        visibility.keys = keys.data();
        std::vector<Sample> all;
        for (int row = 0; row < samples * picture.height; ++row) {
            for (int column = 0; column < picture.width; ++column)
                all.push_back({column + sample_x(row) / 256.0, sample_y(row) / 256.0, visibility.key(column, row)});
        }
        return all;
    }

    // A grid of cells in a shuffled order, with place(column, row) for each corner.
    template <class Place>
    std::vector<Sample> rasterise_grid(unsigned cells, const Place& place) {
        std::vector<Vec3> corners;
        std::vector<uint3> faces;
        for (unsigned own = 0, side = cells + 1; own < side * side; ++own) {
            corners.push_back(place(static_cast<float>(own % side), static_cast<float>(own / side), own));  // NOLINT
            if (own % side < cells && own / side < cells)
                faces.insert(faces.end(), {{own, own + 1, own + side}, {own + 1, own + side, own + side + 1}});
        }
        std::ranges::shuffle(faces, std::mt19937(1));
        return rasterise(corners, faces);
    }

    int attempts = 0;
};
ON_BOTH_BACKENDS(MeshRasteriser);

TEST_P(MeshRasteriser, LeavesNoGapAmongTrianglesOfAnySize) {
    // The cells grow from a fiftieth of a pixel to far past the guard band, and some corners lie on samples.
    const auto along = [](float index) { return 40 + 0.1F * std::sinh((index - 100) / 6); };
    for (const float grain : {1e6F, 8.0F}) {
        const auto place = [&](float column, float row, unsigned index) {
            const auto rounded = [&](float value) { return std::rint(value * grain) / grain; };
            const float depth = grain == 8 ? 1 : 1 + random_unit(0, index);
            return Vec3{rounded(along(column + 0.4F * random_unit(1, index))),
                        rounded(along(row + 0.4F * random_unit(2, index))), 1} *
                   depth;
        };
        for (const Sample& sample : rasterise_grid(200, place))
            ASSERT_NE(sample.key, 0) << sample.x << ", " << sample.y;
    }
}

TEST_P(MeshRasteriser, CutsAFloorThatPassesBehindTheEyeAtTheNearPlane) {
    // The floor is y = 0.5, so a sample's depth is 0.5 / y, and the near plane cuts it at row 50.
    const auto place = [](float column, float row, unsigned index) {
        return Vec3{(column - 6 + 0.3F * random_unit(1, index)) * 80, 0.5F, row - 5.6F + 0.3F * random_unit(2, index)};
    };
    for (const Sample& sample : rasterise_grid(12, place)) {
        ASSERT_EQ(sample.key != 0, sample.y < 50) << sample.x << ", " << sample.y;
        if (sample.key != 0) {
            ASSERT_NEAR(nearness_in(sample.key), sample.y / 0.5, 0.02);
        }
    }
}

TEST_P(MeshRasteriser, FindsTheTriangleThatARayMeetsFirst) {
    std::vector<Vec3> corners;
    std::vector<uint3> faces;
    for (unsigned first = 0; first < 3 * 300; first += 3) {
        const float size = 200 * std::pow(random_unit(0, first), 6.0F) + 1;
        for (unsigned index = first; index < first + 3; ++index)
            corners.push_back(Vec3{83 * random_unit(1, first) + size * (random_unit(3, index) - 0.5F),
                                   61 * random_unit(2, first) + size * (random_unit(4, index) - 0.5F), 1} *
                              (1 + random_unit(5, index)));
        faces.push_back({first, first + 1, first + 2});
    }
    int wrong = 0, covered = 0;
    for (const Sample& sample : rasterise(corners, faces)) {
        double nearest = INFINITY;
        std::uint32_t expected = triangle_in(0);
        for (std::uint32_t face = 0; face < faces.size(); ++face) {
            const Vec3* own = &corners[std::size_t{3} * face];
            double whole = 0, depth = 0, least = INFINITY, greatest = -INFINITY;
            for (int corner = 0; corner < 3; ++corner) {
                const Vec3 a = own[(corner + 1) % 3], b = own[(corner + 2) % 3];
                const double area =
                    (a.x - sample.x * a.z) * (b.y - sample.y * b.z) - (a.y - sample.y * a.z) * (b.x - sample.x * b.z);
                whole += area, depth += area * own[corner].z;
                least = std::min(least, area), greatest = std::max(greatest, area);
            }
            if (least * greatest > 0 && depth / whole < nearest) nearest = depth / whole, expected = face;
        }
        wrong += triangle_in(sample.key) != expected ? 1 : 0;
        covered += sample.key != 0 ? 1 : 0;
    }
    EXPECT_GT(covered, 10000);
    // Snapping moves an edge by up to 1/512 of a pixel.
    EXPECT_LT(wrong, covered / 500);
}

TEST_P(MeshRasteriser, MakesRoomForMoreLargeTrianglesThanItExpected) {
    std::vector<Vec3> corners;
    for (const float depth : {2.0F, 1.0F})
        corners.insert(corners.end(), {Vec3{0, 0, 1} * depth, Vec3{9, 0, 1} * depth, Vec3{0, 9, 1} * depth});
    std::vector<uint3> faces(2000, {0, 1, 2});
    faces.insert(faces.end(), 2, {3, 4, 5});
    EXPECT_EQ(triangle_in(rasterise(corners, faces).front().key), 2000);
    EXPECT_EQ(attempts, 2);
}

TEST_P(MeshRasteriser, GivesUpOnWorkThatWouldNeverEnd) {
    Rasteriser rasteriser(stream(), picture);
    EXPECT_EQ(rasteriser.make_room({std::uint64_t{1} << 34}), Rasteriser::Room::exhausted);
    EXPECT_EQ(rasteriser.make_room({1000}), Rasteriser::Room::enough);
}

TEST_P(MeshRasteriser, SkipsBadTrianglesAndSurvivesVastOnes) {
    const std::vector<Vec3> corners{{0, 0, 1},
                                    {300, 0, 1},
                                    {0, 300, 1},
                                    {NAN, 0, 1},
                                    {INFINITY, 0, 0.5F},
                                    {1e18F, 1, -1e18F},
                                    {-1e18F, 1e18F, 1e-30F},
                                    {0, 1e30F, 1}};
    for (const Sample& sample :
         rasterise(corners, {{3, 1, 2}, {4, 1, 2}, {8, 1, 2}, {0, ~0U, 2}, {0, 1, 7}, {0, 1, 2}}))
        ASSERT_EQ(triangle_in(sample.key), 5);
    for (const Sample& sample : rasterise(corners, {{0, 5, 6}, {5, 6, 1}, {5, 5, 5}, {0, 1, 2}}))
        ASSERT_NE(sample.key, 0);
}

}  // namespace
}  // namespace warpglass::mesh
