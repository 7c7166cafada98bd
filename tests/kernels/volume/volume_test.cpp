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

namespace warpglass::volume {
namespace {

// The level is a function, from 0 to 1, of the voxel.
template <class Function>
Grid grid_of(const Stream& stream, Lattice size, Vec3 spacing, Function level) {
    std::vector<Level> levels(size.count());
    for (unsigned i = 0; i < levels.size(); ++i)
        levels[i] = static_cast<Level>(std::lround(clamp(level(size.cell(i)), 0.0F, 1.0F) * top_level));
    return {stream, size, spacing, Array<Level>(stream, levels)};
}

// All of its rays run along y, through the middle.
const Shot straight{.eye = {0, -2, 0}, .forward = {0, 1, 0}, .right = {}, .up = {}};

struct Triangles {
    std::vector<Vertex> vertices;
    std::vector<unsigned> indices;

    Triangles(const Stream& stream, const Grid& grid, float threshold) {
        Medium medium(stream, grid.view());
        medium.classify_solid(Transfer::parse("grey"), threshold);
        const Lighting lighting(stream, grid.view());
        Isosurface surface(stream, grid.view());
        surface.find(0.9F);  // so that the one under test finds stale tables
        const Isosurface::Counts counts = surface.find(threshold);
        Array<Vertex> on_device(stream, counts.vertices);
        Array<unsigned> corners(stream, counts.indices());
        surface.write(medium.view(), lighting.view(), {0, 0, 2}, {on_device.data(), on_device.size()},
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
            const Vec3 first = vertices.at(indices[i]).place;
            const Vec3 normal =
                cross(vertices.at(indices[i + 1]).place - first, vertices.at(indices[i + 2]).place - first);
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
        return total / static_cast<double>(picture.area()) / Studio::backdrop().z;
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
    const Grid slab = grid_of(stream(), {20, 7, 20}, {1, 1.5F, 1}, [](int3) { return 0.5F; });
    const double thickness = 7 * 1.5 / 20;
    Medium medium(stream(), slab.view());
    medium.classify(Transfer::parse("0:000000:0,1:000000:0.8"), 5);
    EXPECT_NEAR(path_traced_transmittance(medium), std::exp(-5 * 0.4 * thickness), 0.008);

    // White and unlit, it glows in proportion to what it stops.
    const Lighting dark(stream(), slab.view());
    const auto glow = [&](float density, float voxels_per_step) {
        medium.classify(Transfer::parse("0:ffffff:1"), density);
        Shot shot = straight;
        shot.voxels_per_step = voxels_per_step;
        double sum = 0;  // the dither makes the mean of many pixels finer than one
        for (const uchar4 pixel :
             drawn({32, 32}, [&](auto image) { draw_composite(stream(), medium.view(), dark.view(), shot, image); }))
            sum += pixel.x;
        const double shown = std::pow(sum / (32 * 32 * 255), 2);
        return shown / std::sqrt(1 - shown * shown);  // undoes the roll-off
    };
    const double opaque = glow(1000, 1);
    for (const float voxels_per_step : {0.3F, 1.0F, 4.0F})
        EXPECT_NEAR((opaque - glow(2, voxels_per_step)) / (opaque - Studio::backdrop().x), std::exp(-2 * thickness),
                    0.002)
            << voxels_per_step;
}

TEST_P(Volume, NoStepMissesAThinBandOfTheTransferFunction) {
    const Grid ramp = grid_of(stream(), {9, 65, 9}, {1, 1, 1}, [](int3 at) { return static_cast<float>(at.y) / 64; });
    Medium medium(stream(), ramp.view());
    // A quarter of a voxel wide, and between two voxels.
    medium.classify(Transfer::parse("0.50390625:000000:0,0.50390625:000000:1,0.5078125:000000:1,0.5078125:000000:0"),
                    260);
    EXPECT_NEAR(path_traced_transmittance(medium), std::exp(-260 * 0.25 / 65), 0.008);
}

TEST_P(Volume, TheGreatestLevelOnARayShowsAndTheSliceShowsItsOwn) {
    const Grid grid = grid_of(stream(), {33, 90, 33}, {1, 1, 1}, [](int3 at) {
        return at.y / 2 == 35 ? 0.8F : at.y < 20 ? 0.4F : 0.0F;
    });
    Medium medium(stream(), grid.view());
    medium.classify(Transfer::parse("0:000000:0,1:ffffff:0"), 1);
    EXPECT_EQ(drawn({1, 1}, [&](auto image) { draw_maximum(stream(), medium.view(), straight, image); })[0].x, 204);
    const Shot lengthwise{.eye = {}, .forward = {}, .right = {0, 1, 0}, .up = {}};
    const std::vector<uchar4> row =
        drawn({90, 1}, [&](auto image) { draw_slice(stream(), medium.view(), lengthwise, image); });
    for (int y = 0; y < 90; ++y) EXPECT_NEAR(row[y].x, y / 2 == 35 ? 204 : y < 20 ? 102 : 0, 1) << y;
}

TEST_P(Volume, SpreadRaysStillFillEveryPixel) {
    const Grid grid = grid_of(stream(), {2, 2, 2}, {1, 1, 1}, [](int3) { return 1.0F; });
    Medium medium(stream(), grid.view());
    medium.classify(Transfer::parse("grey"), 1);
    Shot shot = straight;
    for (shot.stride = 1; shot.stride < 5; ++shot.stride) {
        for (const uchar4 pixel :
             drawn({101, 35}, [&](auto image) { draw_maximum(stream(), medium.view(), shot, image); }))
            ASSERT_EQ(pixel.x, 255) << shot.stride;
    }
}

TEST(Marching, LeapsChangeNoRaysOpticalDepth) {
    const Stream stream{Device()};
    const Grid specks = grid_of(stream, {70, 41, 90}, {1, 2, 0.7F}, [](int3 at) {
        return random_unit(1, Lattice{70, 41, 90}.index(at.x / 3, at.y / 3, at.z / 3)) < 0.003F ? 1.0F : 0.05F;
    });
    Medium medium(stream, specks.view());
    medium.classify(Transfer::parse("grey"), 100);
    const std::vector<std::uint8_t> none(specks.view().bricks.count());
    EXPECT_GT(*std::max_element(medium.view().clearance, medium.view().clearance + none.size()), 1);
    MediumView plodding = medium.view();
    plodding.clearance = none.data();
    int hits = 0;
    for (int i = 0; i < 5000; ++i) {
        const Vec3 origin = on_sphere(random_unit(2, i), random_unit(3, i)) * random_unit(4, i);
        const Ray ray{origin, i % 10 == 0 ? Vec3{0, 0, -1} : on_sphere(random_unit(5, i), random_unit(6, i))};
        const float step = 0.5F + 3 * random_unit(7, i);
        const float expected = plodding.optical_depth(ray, step, 1e9F);
        ASSERT_NEAR(medium.view().optical_depth(ray, step, 1e9F), expected, 1e-4) << i;
        hits += expected > 0 ? 1 : 0;
    }
    EXPECT_GT(hits, 50);
}

TEST(Shadows, UnderASlabFollowBeersLaw) {
    const Stream stream{Device()};
    const Grid slab = grid_of(stream, {16, 16, 4}, {1, 1, 1}, [](int3) { return 1.0F; });
    Medium medium(stream, slab.view());
    medium.classify(Transfer::parse("0:ffffff:1"), 4);
    Lighting lighting(stream, slab.view());
    lighting.illuminate(medium.view(), {.has_floor = true, .floor_height = -0.125F});
    EXPECT_NEAR(lighting.view().on_floor(0, 0).x, std::exp(-1), 0.006);
    EXPECT_NEAR(lighting.view().on_floor(1, 0).x, 1, 0.006);
    EXPECT_NEAR(lighting.view().in_volume(0, 0, 0).x, std::exp(-0.5), 0.006);
}

TEST_P(Volume, ASpheresSurfaceIsClosedAndOfTheRightArea) {
    const Lattice size{64, 43, 80};
    const Vec3 spacing{1, 1.5F, 0.8F};
    const Grid ball = grid_of(stream(), size, spacing, [&](int3 at) {
        return 1 - length((centre_of(at) - size.sides() * 0.5F) * spacing) / 64.5F / 0.8F;
    });
    const Triangles mesh(stream(), ball, 0.5F);
    const double radius = 0.4;
    for (const Vertex& vertex : mesh.vertices) ASSERT_NEAR(length(vertex.place), radius, 0.001);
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
        const Grid grid =
            grid_of(stream(), size, {1, 1, 1}, [&](int3 at) { return inside(at.x, at.y, at.z) ? 1.0F : 0.0F; });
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

TEST_P(Volume, TheCensusCountsEachVoxelOnce) {
    const Grid grid = grid_of(stream(), {9, 17, 3}, {1, 1, 1}, [](int3 at) { return at.x == 8 ? 1.0F : 0.2F; });
    EXPECT_EQ(grid.census().sum, 51U * (65535 + 8 * 13107));
    EXPECT_EQ(grid.census().histogram[25], 51U * 8);
    EXPECT_EQ(grid.census().histogram[127], 51U);
    EXPECT_EQ(grid.range().low, 13107);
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
