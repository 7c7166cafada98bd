#include "kernels/volume/lighting.hpp"

#include <algorithm>

#include "warpglass/compute/for_each.hpp"

namespace warpglass::volume {
namespace {

// Directions that lie evenly over the sphere, from the zenith down.
template <int count>
struct Directions {
    Vec3 all[count];

    explicit Directions(float lowest_share) {
        constexpr float golden_turn = 0.381966F;
        for (int i = 0; i < count; ++i) {
            const auto number = static_cast<float>(i);
            all[i] = on_sphere(lowest_share * (number + 0.5F) / count, number * golden_turn);
        }
    }
};

WARPGLASS_HD uchar4 light_texel(float lamp, float scattered, float sky) {
    const auto channel = [](float share) { return static_cast<unsigned char>(std::rint(min(share, 1) * 255)); };
    return {channel(lamp), channel(scattered), channel(sky), 0};
}

struct LightCell {
    MediumView medium;
    Vec3 to_lamp;
    Lattice cells;
    int first_layer;
    float voxels_per_cell;
    Directions<14> sky;
    uchar4* texels;

    WARPGLASS_HD void operator()(int in_layer, int layer) const {
        const unsigned index = cells.index(in_layer, 0, first_layer + layer);
        const GridView& grid = medium.grid;
        const Vec3 place =
            (centre_of(cells.cell(index)) * reciprocal(cells.sides()) - Vec3{0.5F, 0.5F, 0.5F}) * grid.extent;
        const auto clearance = static_cast<float>(medium.clearance_of(grid.brick_at(grid.to_voxels(place))));
        if ((clearance - 1) * brick_side > 2 * voxels_per_cell) {  // too far from anything to be read
            texels[index] = light_texel(1, 1, 1);
            return;
        }
        // Scattered light gets deeper than the direct beam.
        const float depth = medium.optical_depth({place, to_lamp}, max(voxels_per_cell / 2, 1), 30);
        float open = 0;
        float whole = 0;
        for (const Vec3 direction : sky.all) {
            const float strength = Studio::sky_strength(direction);
            open += strength * decay(0.6F * medium.optical_depth({place, direction}, voxels_per_cell, 6));
            whole += strength;
        }
        texels[index] = light_texel(decay(depth), decay(0.14F * depth), open / whole);
    }
};

struct LightFloor {
    MediumView medium;
    Studio studio;
    int side;
    float voxels_per_step;
    Directions<12> lamp;
    Directions<48> sky;
    uchar4* texels;

    WARPGLASS_HD void operator()(int x, int y) const {
        const auto across = [&](int at) {
            return (static_cast<float>(2 * at + 1) / static_cast<float>(side) - 1) * Studio::pool_radius;
        };
        const auto passing = [&](Vec3 direction) {
            const Ray ray{{across(x), across(y), studio.floor_height}, direction};
            return decay(medium.optical_depth(ray, voxels_per_step, 5));
        };
        float lit = 0;
        for (const Vec3 offset : lamp.all) lit += passing(normalize(studio.to_lamp + offset * Studio::lamp_radius));
        float open = 0;
        float whole = 0;
        for (const Vec3 direction : sky.all) {
            open += direction.z * passing(direction);
            whole += direction.z;
        }
        texels[y * side + x] = light_texel(lit / static_cast<float>(std::size(lamp.all)), 0, open / whole);
    }
};

Lattice cells_over(Vec3 extent, int resolution) {
    const auto along = [&](float side) { return static_cast<int>(std::ceil(side * static_cast<float>(resolution))); };
    return {along(extent.x), along(extent.y), along(extent.z)};
}

}  // namespace

Lighting::Lighting(const Stream& stream, const GridView& grid)
    : stream_(stream),
      resolution_(std::clamp(grid.size.longest() * 2 / 5, 32, stream.is_cuda() ? 160 : 56)),
      cells_(cells_over(grid.extent, resolution_)),
      floor_side_(2 * resolution_),
      texels_(stream, std::max(cells_.count(), Size{floor_side_, floor_side_}.area())) {
    using Domain = TextureDescription::Domain;
    const Vec3 half = grid.extent * 0.5F;
    const Domain pool{-Studio::pool_radius, Studio::pool_radius};
    in_volume_ = {stream,
                  {cells_.x, cells_.y, cells_.z},
                  {texels_.data(), cells_.count()},
                  {.domain = {Domain{-half.x, half.x}, Domain{-half.y, half.y}, Domain{-half.z, half.z}}}};
    on_floor_ = {stream,
                 {floor_side_, floor_side_},
                 {texels_.data(), Size{floor_side_, floor_side_}.area()},
                 {.domain = {pool, pool}}};
    view_ = {{}, in_volume_.sampler(), on_floor_.sampler(), 1 / static_cast<float>(resolution_)};
}

void Lighting::illuminate(const MediumView& medium, const Studio& studio) {
    constexpr int layers_per_launch = 16;
    view_.studio = studio;
    const float voxels_per_cell = max(static_cast<float>(medium.grid.size.longest()) * view_.cell, 1);
    const Directions<14> sky(0.8F);
    for (int layer = 0; layer < cells_.z; layer += layers_per_launch) {
        for_each(stream_, Size{cells_.x * cells_.y, std::min(layers_per_launch, cells_.z - layer)},
                 LightCell{medium, studio.to_lamp, cells_, layer, voxels_per_cell, sky, texels_.data()});
    }
    in_volume_.upload(stream_, {texels_.data(), cells_.count()});
    if (!studio.has_floor) return;
    const Size floor{floor_side_, floor_side_};
    for_each(stream_, floor,
             LightFloor{medium, studio, floor_side_, voxels_per_cell, Directions<12>(1), Directions<48>(0.5F),
                        texels_.data()});
    on_floor_.upload(stream_, {texels_.data(), floor.area()});
}

}  // namespace warpglass::volume
