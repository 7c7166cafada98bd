#include <algorithm>
#include <map>
#include <numbers>

#include "core/input_error.hpp"
#include "core/random.hpp"
#include "kernels/volume/isosurface.hpp"
#include "kernels/volume/medium.hpp"
#include "kernels/volume/path_tracer.hpp"
#include "kernels/volume/pictures.hpp"
#include "support/backend_test.hpp"
#include "test_volume.hpp"

namespace warpglass::volume {
namespace {

// All of its rays run along y, through the middle.
const RayCamera straight{.eye = {0, -2, 0}, .forward = {0, 1, 0}, .right = {}, .up = {}};

struct Triangles {
    std::vector<MeshVertex> vertices;
    std::vector<unsigned> indices;

    // With room for this share of the mesh.
    Triangles(const Stream& stream, TestVolume& volume, float threshold, double room = 1) {
        const GridView& grid = volume.grid.view();
        const MediumView& medium = volume.classify("grey", 1);
        const Lighting lighting(stream, grid, Shadows::fast);
        Isosurface surface(stream, grid.size);
        surface.find(grid, 0.9F);  // so that the one under test finds stale tables
        surface.find(grid, threshold);
        Isosurface::Counts counts = surface.wait_for_counts();
        counts = {static_cast<unsigned>(counts.vertices * room), static_cast<unsigned>(counts.quads * room)};
        surface.reserve(counts.vertices);
        Array<MeshVertex> on_device(stream, counts.vertices);
        Array<unsigned> corners(stream, counts.indices());
        surface.write(medium, lighting.view(), {0, 0, 2}, {on_device.data(), on_device.size()},
                      {corners.data(), corners.size()});
        vertices = on_device.download(stream);
        indices = corners.download(stream);
    }

    // How often each edge is walked in each direction.
    std::map<std::pair<unsigned, unsigned>, int> edges() const {
        std::map<std::pair<unsigned, unsigned>, int> walked;
        for (std::size_t i = 0; i < indices.size(); ++i) ++walked[{indices[i], indices[i % 3 == 2 ? i - 2 : i + 1]}];
        return walked;
    }

    // The volume is positive if the triangles face out.
    std::pair<double, double> area_and_volume() const {
        double area = 0;
        double volume = 0;
        for (std::size_t i = 0; i < indices.size(); i += 3) {
            const Vec3 first = vertices.at(indices[i]).position;
            const Vec3 normal =
                cross(vertices.at(indices[i + 1]).position - first, vertices.at(indices[i + 2]).position - first);
            area += length(normal) / 2;
            volume += dot(normal, first) / 6;
        }
        return {area, volume};
    }
};

class Volume : public BackendTest {
protected:
    // From the mean of many paths, as the share of the backdrop that shows through black smoke.
    double path_traced_transmittance(const Medium& medium) const {
        const Size picture{64, 64};
        Array<Vec4> sums(stream(), picture.area());
        for (int path = 0; path < 10; ++path)
            add_path(stream(), medium.view(), {}, straight, 2, 1, path, picture, sums.data());
        double total = 0;
        for (const Vec4& sum : sums.download(stream())) total += sum.xyz.z / sum.w;
        return total / static_cast<double>(picture.area()) / StudioLighting::backdrop().z;
    }

    template <class Draw>
    std::vector<uchar4> drawn(Size picture, Draw draw) const {
        Array<uchar4> pixels(stream(), picture.area());
        draw(ImageView<uchar4>(pixels.data(), picture));
        return pixels.download(stream());
    }
};
ON_BOTH_BACKENDS(Volume);

TEST_P(Volume, AUniformSlabPassesLightByBeersLaw) {
    TestVolume slab(stream(), {20, 7, 20}, {1, 1.5F, 1}, [](int3) { return 0.5F; });
    const double thickness = 7 * 1.5 / 20;
    const Medium& medium = slab.medium;
    slab.classify("0:000000:0,1:000000:0.8", 5);
    EXPECT_NEAR(path_traced_transmittance(medium), std::exp(-5 * 0.4 * thickness), 0.008);

    // White and unlit, it glows in proportion to what it stops.
    const Lighting dark(stream(), slab.grid.view(), Shadows::traced);
    const auto glow = [&](float density, float voxels_per_step) {
        slab.classify("0:ffffff:1", density);
        RayCamera camera = straight;
        camera.voxels_per_step = voxels_per_step;
        double sum = 0;  // the dither makes the mean of many pixels finer than one
        for (const uchar4 pixel :
             drawn({32, 32}, [&](auto image) { draw_composite(stream(), medium.view(), dark.view(), camera, image); }))
            sum += pixel.x;
        const double shown = std::pow(sum / (32 * 32 * 255), 2);
        return shown / std::sqrt(1 - shown * shown);  // undoes the roll-off
    };
    const double opaque = glow(1000, 1);
    for (const float voxels_per_step : {0.3F, 1.0F, 4.0F})
        EXPECT_NEAR((opaque - glow(2, voxels_per_step)) / (opaque - StudioLighting::backdrop().x),
                    std::exp(-2 * thickness), 0.002)
            << voxels_per_step;
}

TEST_P(Volume, NoStepMissesAThinBandOfTheTransferFunction) {
    TestVolume ramp(stream(), {9, 65, 9}, {1, 1, 1}, [](int3 at) { return static_cast<float>(at.y) / 64; });
    const Medium& medium = ramp.medium;
    // A quarter of a voxel wide, and between two voxels.
    ramp.classify("0.50390625:000000:0,0.50390625:000000:1,0.5078125:000000:1,0.5078125:000000:0", 260);
    EXPECT_NEAR(path_traced_transmittance(medium), std::exp(-260 * 0.25 / 65), 0.008);
}

TEST_P(Volume, TheGreatestLevelOnARayShows) {
    TestVolume grid(stream(), {33, 90, 33}, {1, 1, 1}, [](int3 at) {
        return at.y / 2 == 35 ? 0.8F : at.y < 20 ? 0.4F : 0.0F;
    });
    const Medium& medium = grid.medium;
    grid.classify("0:000000:0,1:ffffff:0", 1);
    EXPECT_EQ(drawn({1, 1}, [&](auto image) { draw_maximum(stream(), medium.view(), straight, image); })[0].x, 204);
    grid.grid.set_clip({0, 1, 0}, 0.5F);
    grid.classify("0:000000:0,1:ffffff:0", 1);
    EXPECT_EQ(drawn({1, 1}, [&](auto image) { draw_maximum(stream(), medium.view(), straight, image); })[0].x, 102);
}

TEST_P(Volume, SpreadRaysStillFillEveryPixel) {
    TestVolume grid(stream(), {2, 2, 2}, {1, 1, 1}, [](int3) { return 1.0F; });
    const Medium& medium = grid.medium;
    grid.classify("grey", 1);
    RayCamera camera = straight;
    for (camera.stride = 1; camera.stride < 5; ++camera.stride) {
        for (const uchar4 pixel :
             drawn({101, 35}, [&](auto image) { draw_maximum(stream(), medium.view(), camera, image); }))
            ASSERT_EQ(pixel.x, 255) << camera.stride;
    }
}

TEST(Marching, LeapsChangeNoRaysOpticalDepth) {
    const Stream stream{Device()};
    TestVolume specks(stream, {70, 41, 90}, {1, 2, 0.7F}, [](int3 at) {
        return random_unit(1, Lattice{70, 41, 90}.index(at.x / 3, at.y / 3, at.z / 3)) < 0.003F ? 1.0F : 0.05F;
    });
    const Medium& medium = specks.medium;
    specks.classify("grey", 100);
    const std::vector<std::uint8_t> none(specks.grid.view().bricks.count());
    EXPECT_GT(*std::max_element(medium.view().clearance, medium.view().clearance + none.size()), 1);
    MediumView without_leaps = medium.view();
    without_leaps.clearance = none.data();
    int hits = 0;
    for (int i = 0; i < 5000; ++i) {
        const Vec3 origin = on_sphere(random_unit(2, i), random_unit(3, i)) * random_unit(4, i);
        const Ray ray{origin, i % 10 == 0 ? Vec3{0, 0, -1} : on_sphere(random_unit(5, i), random_unit(6, i))};
        const float step = 0.5F + 3 * random_unit(7, i);
        const float expected = without_leaps.optical_depth(ray, step, 1e9F);
        ASSERT_NEAR(medium.view().optical_depth(ray, step, 1e9F), expected, 1e-4) << i;
        hits += expected > 0 ? 1 : 0;
    }
    EXPECT_GT(hits, 50);
}

TEST(Marching, PassingOverClearLevelsInTheMiddleLosesNothingOnEitherSide) {
    const Stream stream{Device()};
    TestVolume ramp(stream, {9, 65, 9}, {1, 1, 1}, [](int3 at) { return static_cast<float>(at.y) / 64; });
    const MediumView& medium = ramp.classify("0.125:000000:1,0.125:000000:0,0.75:000000:0,0.75:000000:1", 65);
    EXPECT_EQ(std::pair(medium.clear_from, medium.clear_to), std::pair(0.125F, 0.75F));
    // 8.5 voxels lie below the clear levels, and 16.5 above them.
    for (const float step : {0.5F, 1.0F, 3.0F})
        EXPECT_NEAR(medium.optical_depth({{0, -2, 0}, {0, 1, 0}}, step, 1e9F), 25, 0.05) << step;
}

TEST(Shadows, UnderASlabFollowBeersLaw) {
    const Stream stream{Device()};
    TestVolume slab(stream, {16, 16, 4}, {1, 1, 1}, [](int3) { return 1.0F; });
    const Medium& medium = slab.medium;
    slab.classify("0:ffffff:1", 4);
    Lighting lighting(stream, slab.grid.view(), Shadows::traced);
    lighting.illuminate(medium.view(), {.has_floor = true, .floor_height = -0.125F});
    EXPECT_NEAR(lighting.view().on_floor(0, 0).x, std::exp(-1), 0.006);
    EXPECT_NEAR(lighting.view().on_floor(1, 0).x, 1, 0.006);
    EXPECT_NEAR(lighting.view().in_volume(0, 0, 0).x, std::exp(-0.5), 0.006);
}

TEST(Shadows, FastOnesAreNearTracedOnesInASmoothCloud) {
    const Stream stream{Device()};
    TestVolume cloud(stream, {40, 32, 24}, {1, 1, 1.5F}, [](int3 at) {
        return 1 - length(centre_of(at) - Vec3{20, 16, 12}) / 20;
    });
    const MediumView& medium = cloud.classify("0:ffffff:0,1:ffffff:1", 5);
    Lighting fast(stream, medium.grid, Shadows::fast), traced(stream, medium.grid, Shadows::traced);
    for (Lighting* lighting : {&fast, &traced})
        lighting->illuminate(medium, StudioLighting::around(medium.grid.extent, 1, false));
    for (int i = 0; i < 200; ++i) {
        const Vec3 at = on_sphere(random_unit(1, i), random_unit(2, i)) * (0.38F * random_unit(3, i));
        const float4 got = fast.view().in_volume(at.x, at.y, at.z),
                     expected = traced.view().in_volume(at.x, at.y, at.z);
        EXPECT_NEAR(got.x, expected.x, 0.06) << i;
        EXPECT_NEAR(got.z, expected.z, 0.06) << i;
    }
    EXPECT_LT(fast.view().in_volume(0, 0, 0).x, 0.4);
}

TEST_P(Volume, AClippingPlaneLeavesTheDepthInFrontOfIt) {
    TestVolume block(stream(), {10, 20, 10}, {2, 1, 2}, [](int3) { return 1.0F; });
    const auto through = [&](Vec3 normal, float position) {
        block.grid.set_clip(normal, position);
        block.classify("0:000000:1", 2);
        return path_traced_transmittance(block.medium);
    };
    EXPECT_NEAR(through({0, 1, 0}, 0.25F), std::exp(-0.5), 0.01);
    EXPECT_NEAR(through({0, -1, 0}, 0.75F), std::exp(-1.5), 0.01);
    // The middle ray meets x + y = 0.2 at 0.7 of the way.
    EXPECT_NEAR(through(normalize(Vec3{1, 1, 0}), 0.6F), std::exp(-1.4), 0.01);
    EXPECT_NEAR(through({0, 0, 1}, 0.4F), 1, 1e-4);
    EXPECT_NEAR(through({0, 0, 1}, 0.6F), std::exp(-2), 0.01);
}

TEST_P(Volume, ACutSphereIsClosedByAFlatCap) {
    const Lattice size{48, 48, 48};
    TestVolume ball(stream(), size, {1, 1, 1},
                    [&](int3 at) { return 1 - length(centre_of(at) - size.sides() * 0.5F) / 48 / 0.8F; });
    const Vec3 normal = normalize(Vec3{1, -2, 0.5F});
    ball.grid.set_clip(normal, 0.5F);
    const Triangles mesh(stream(), ball, 0.5F);
    for (const MeshVertex& vertex : mesh.vertices) ASSERT_LT(dot(vertex.position, normal), 1e-4);
    const double radius = 0.4;
    const auto [area, volume] = mesh.area_and_volume();
    EXPECT_NEAR(area / (3 * std::numbers::pi * radius * radius), 1, 0.03);
    EXPECT_NEAR(volume / (2 * std::numbers::pi * radius * radius * radius / 3), 1, 0.015);
}

TEST_P(Volume, BuffersThatAreTooSmallTakeTheFirstPartOfTheMesh) {
    TestVolume noise(stream(), {20, 9, 11}, {1, 1, 1}, [](int3 at) {
        return random_unit(3, Lattice{20, 9, 11}.index(at.x, at.y, at.z));
    });
    const Triangles whole(stream(), noise, 0.5F), part(stream(), noise, 0.5F, 0.4);
    std::size_t written = part.indices.size();
    while (written > 0 && part.indices[written - 1] == 0) --written;
    EXPECT_GT(written, whole.indices.size() / 3);
    EXPECT_TRUE(std::equal(part.indices.begin(), part.indices.begin() + written, whole.indices.begin()));
    EXPECT_LT(std::ranges::max(part.indices), part.vertices.size());
}

TEST_P(Volume, ASpheresSurfaceIsClosedAndOfTheRightArea) {
    const Lattice size{64, 43, 80};
    const Vec3 spacing{1, 1.5F, 0.8F};
    TestVolume ball(stream(), size, spacing, [&](int3 at) {
        return 1 - length((centre_of(at) - size.sides() * 0.5F) * spacing) / 64.5F / 0.8F;
    });
    const Triangles mesh(stream(), ball, 0.5F);
    const double radius = 0.4;
    for (const MeshVertex& vertex : mesh.vertices) ASSERT_NEAR(length(vertex.position), radius, 0.001);
    const auto edges = mesh.edges();
    for (const auto& [edge, count] : edges) ASSERT_TRUE(count == 1 && edges.contains({edge.second, edge.first}));
    EXPECT_EQ(mesh.vertices.size() + mesh.indices.size() / 3, edges.size() / 2 + 2);  // Euler's formula
    const auto [area, volume] = mesh.area_and_volume();
    EXPECT_NEAR(area / (4 * std::numbers::pi * radius * radius), 1, 0.003);
    EXPECT_NEAR(volume / (4 * std::numbers::pi * radius * radius * radius / 3), 1, 0.005);
}

TEST_P(Volume, NoiseOfAnySizeGivesAClosedSurfaceWithAQuadForEachFace) {
    for (const Lattice size : {Lattice{1, 1, 1}, {31, 3, 2}, {32, 1, 5}, {33, 6, 6}, {65, 2, 9}, {3, 40, 33}}) {
        const auto inside = [&](int x, int y, int z) {
            return size.contains(x, y, z) && random_unit(8, size.index(x, y, z) + 1) < 0.6F;
        };
        TestVolume grid(stream(), size, {1, 1, 1}, [&](int3 at) { return inside(at.x, at.y, at.z) ? 1.0F : 0.0F; });
        std::size_t faces = 0;
        for (unsigned i = 0; i < size.count(); ++i) {
            const auto [x, y, z] = size.cell(i);
            if (!inside(x, y, z)) continue;
            for (const int way : {-1, 1})
                faces += !inside(x + way, y, z) + !inside(x, y + way, z) + !inside(x, y, z + way);
        }
        const Triangles mesh(stream(), grid, 0.5F);
        EXPECT_EQ(mesh.indices.size(), 6 * faces) << size.x;
        auto edges = mesh.edges();
        for (const auto& [edge, count] : mesh.edges()) ASSERT_EQ((edges[{edge.second, edge.first}]), count) << size.x;
    }
}

TEST_P(Volume, ABrickKnowsTheRangeOfAllThatASampleInItCanTouch) {
    for (const Lattice size : {Lattice{1, 1, 1}, {9, 17, 3}, {8, 16, 24}, {41, 7, 18}}) {
        const auto level = [&](int3 at) {
            return static_cast<int>(random_bits(5, size.index(at.x, at.y, at.z)) >> 48);
        };
        const TestVolume noise(stream(), size, {1, 1, 1},
                               [&](int3 at) { return static_cast<float>(level(at)) / top_level; });
        const GridView& grid = noise.grid.view();
        std::vector<LevelRange> ranges(grid.bricks.count());
        stream().copy(ranges.data(), grid.ranges, ranges.size() * sizeof(LevelRange));
        stream().synchronize();
        for (unsigned brick = 0; brick < ranges.size(); ++brick) {
            const Vec3 middle = centre_of(grid.bricks.cell(brick)) * brick_side;
            std::pair<int, int> expected{top_level, 0};
            for (unsigned i = 0; i < size.count(); ++i) {
                const Vec3 away = centre_of(size.cell(i)) - middle;
                if (std::max({std::abs(away.x), std::abs(away.y), std::abs(away.z)}) < 5)
                    expected = {std::min(expected.first, level(size.cell(i))),
                                std::max(expected.second, level(size.cell(i)))};
            }
            ASSERT_EQ((std::pair<int, int>(ranges[brick].low, ranges[brick].high)), expected) << size.x << " " << brick;
        }
    }
}

TEST(TransferFunction, IsSortedInterpolatedAndSpeltAsItIsRead) {
    const Transfer transfer = Transfer::parse("0.75:FF0000:1,0.25:0000ff:0.5");
    EXPECT_EQ(transfer.text(), "0.25:0000ff:0.5,0.75:ff0000:1");
    EXPECT_EQ(transfer.at(0.5F).opacity, 0.75F);
    EXPECT_EQ(transfer.at(0.375F).colour, (std::array{0.25F, 0.0F, 0.75F}));
    EXPECT_EQ(transfer.at(0).opacity, 0.5F);
    EXPECT_EQ(transfer.at(1).opacity, 1);
    for (const std::string& name : Transfer::preset_names()) EXPECT_GT(Transfer::parse(name).points.size(), 1U);
    std::string crowded;
    for (int i = 0; i < 33; ++i) crowded += "0:000000:0,";
    for (const char* text :
         {"", "velvet", "0:fff:1", "0:ffffff", "2:ffffff:1", "0:ffffff:nan", "0:-fffff:1", crowded.c_str()})
        EXPECT_THROW(Transfer::parse(text), InputError) << text;
}

}  // namespace
}  // namespace warpglass::volume
