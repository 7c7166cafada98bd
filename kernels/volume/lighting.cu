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

// The cells of the coarse grid, over the volume's box.
struct LightGrid {
    MediumView medium;
    Lattice cells;
    float voxels_per_cell;

    WARPGLASS_HD Vec3 place_of(int3 cell) const {
        return (centre_of(cell) * reciprocal(cells.sides()) - Vec3{0.5F, 0.5F, 0.5F}) * medium.grid.extent;
    }
    // No ray reads the light at such a place.
    WARPGLASS_HD bool is_far_from_matter(Vec3 place) const {
        const auto clearance =
            static_cast<float>(medium.clearance_of(medium.grid.brick_at(medium.grid.to_voxels(place))));
        return (clearance - 1) * brick_side > 2 * voxels_per_cell;
    }
};

// Scattered light gets deeper than the direct beam. `depth_towards` gives the optical depth along a direction of the
// sky.
template <int count, class Depth>
WARPGLASS_HD uchar4 light_through(float depth_to_lamp, const Directions<count>& sky, const Depth& depth_towards) {
    float open = 0;
    float whole = 0;
    for (const Vec3 direction : sky.all) {
        const float strength = StudioLighting::sky_strength(direction);
        open += strength * decay(0.6F * depth_towards(direction));
        whole += strength;
    }
    return light_texel(decay(depth_to_lamp), decay(0.14F * depth_to_lamp), open / whole);
}

struct Darken {
    Lattice cells;
    TextureWriter<uchar4> light;

    WARPGLASS_HD void operator()(std::size_t index) const {
        const int3 cell = cells.cell(static_cast<unsigned>(index));
        light.store(cell.x, cell.y, cell.z, {});
    }
};

struct TraceCell {
    LightGrid grid;
    Vec3 to_lamp;
    int first_layer;
    Directions<14> sky;
    TextureWriter<uchar4> light;

    WARPGLASS_HD uchar4 light_at(Vec3 place) const {
        if (grid.is_far_from_matter(place)) return light_texel(1, 1, 1);
        const float depth = grid.medium.optical_depth({place, to_lamp}, max(grid.voxels_per_cell / 2, 1), 30);
        return light_through(depth, sky, [&](Vec3 direction) {
            return grid.medium.optical_depth({place, direction}, grid.voxels_per_cell, 6);
        });
    }

    WARPGLASS_HD void operator()(int in_layer, int layer) const {
        const int3 cell{in_layer % grid.cells.x, in_layer / grid.cells.x, first_layer + layer};
        light.store(cell.x, cell.y, cell.z, light_at(grid.place_of(cell)));
    }
};

// The mean extinction along a cell's four diagonals.
struct AverageCell {
    LightGrid grid;
    TextureWriter<float> extinction;

    WARPGLASS_HD void operator()(std::size_t index) const {
        const int3 cell = grid.cells.cell(static_cast<unsigned>(index));
        const GridView& voxels = grid.medium.grid;
        const Vec3 middle = voxels.to_voxels(grid.place_of(cell));
        const Vec3 reach = voxels.size.sides() * reciprocal(grid.cells.sides()) * 0.4F;
        float sum = 0;
        for (int diagonal = 0; diagonal < 4; ++diagonal) {
            const Vec3 half = reach * Vec3{(diagonal & 1) != 0 ? 1.0F : -1.0F, (diagonal & 2) != 0 ? 1.0F : -1.0F, 1};
            sum += grid.medium.extinction(voxels.sample(middle - half), voxels.sample(middle + half));
        }
        extinction.store(cell.x, cell.y, cell.z, voxels.clip.height(middle) > 0 ? 0 : max(sum / 4, 0));
    }
};

struct LightCellFast {
    // In cells. A surface spreads this far in the coarse copy, and must not shade itself.
    static constexpr float head_start = 1.2F;
    static constexpr float lamp_growth = 1.03F;  // of each step over the last
    static constexpr float sky_growth = 1.35F;

    LightGrid grid;
    Sampler3D<float> extinction;
    float cell;
    Vec3 to_lamp;
    Directions<9> sky;
    TextureWriter<uchar4> light;

    WARPGLASS_HD float depth_along(Vec3 place, Vec3 direction, float growth) const {
        const Vec3 inverse = reciprocal(direction), half = grid.medium.grid.extent * 0.5F;
        const Vec3 exits = Vec3{std::abs(inverse.x), std::abs(inverse.y), std::abs(inverse.z)} * half - place * inverse;
        const float leave = min(min(min(exits.x, exits.y), exits.z), 2);
        float depth = 0;
        for (float from = head_start * cell, step = cell; from < leave; from += step, step *= growth) {
            const float length = min(step, leave - from);
            const Vec3 at = place + direction * (from + length / 2);
            depth += length * extinction(at.x, at.y, at.z);
        }
        return depth;
    }

    WARPGLASS_HD uchar4 light_at(Vec3 place) const {
        if (grid.is_far_from_matter(place)) return light_texel(1, 1, 1);
        return light_through(depth_along(place, to_lamp, lamp_growth), sky,
                             [&](Vec3 direction) { return depth_along(place, direction, sky_growth); });
    }

    WARPGLASS_HD void operator()(std::size_t index) const {
        const int3 at = grid.cells.cell(static_cast<unsigned>(index));
        light.store(at.x, at.y, at.z, light_at(grid.place_of(at)));
    }
};

struct LightFloor {
    MediumView medium;
    StudioLighting studio;
    int side;
    float voxels_per_step;
    Directions<12> lamp;
    Directions<48> sky;
    uchar4* texels;

    WARPGLASS_HD void operator()(int x, int y) const {
        const auto across = [&](int at) {
            return (static_cast<float>(2 * at + 1) / static_cast<float>(side) - 1) * StudioLighting::pool_radius;
        };
        const auto passing = [&](Vec3 direction) {
            const Ray ray{{across(x), across(y), studio.floor_height}, direction};
            return decay(medium.optical_depth(ray, voxels_per_step, 5));
        };
        float lit = 0;
        for (const Vec3 offset : lamp.all)
            lit += passing(normalize(studio.to_lamp + offset * StudioLighting::lamp_radius));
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

// Cells along the longest side.
int resolution_for(const Stream& stream, const GridView& grid, Shadows shadows) {
    const int limit = shadows == Shadows::traced ? (stream.is_cuda() ? 160 : 56) : (stream.is_cuda() ? 72 : 48);
    return std::clamp(grid.size.longest() * 2 / 5, shadows == Shadows::traced ? 32 : 48, limit);
}

}  // namespace

Lighting::Lighting(const Stream& stream, const GridView& grid, Shadows shadows)
    : stream_(stream),
      shadows_(shadows),
      resolution_(resolution_for(stream, grid, shadows)),
      cells_(cells_over(grid.extent, resolution_)),
      floor_side_(2 * resolution_),
      floor_texels_(stream, Size{floor_side_, floor_side_}.area()) {
    using Domain = TextureDescription::Domain;
    const Vec3 half = grid.extent * 0.5F;
    const Domain pool{-StudioLighting::pool_radius, StudioLighting::pool_radius};
    const TextureDescription box{.domain = {Domain{-half.x, half.x}, Domain{-half.y, half.y}, Domain{-half.z, half.z}}};
    in_volume_ = Texture3D<uchar4>::writable(stream, {cells_.x, cells_.y, cells_.z}, box);
    if (shadows == Shadows::fast) extinction_ = Texture3D<float>::writable(stream, {cells_.x, cells_.y, cells_.z}, box);
    on_floor_ = {
        stream, {floor_side_, floor_side_}, {floor_texels_.data(), floor_texels_.size()}, {.domain = {pool, pool}}};
    for_each(stream, cells_.count(), Darken{cells_, in_volume_.writer()});
    constexpr float thin_layer = 0.05F;
    view_ = {{},
             in_volume_.sampler(),
             on_floor_.sampler(),
             1 / static_cast<float>(resolution_),
             shadows == Shadows::fast ? thin_layer : 0};
}

void Lighting::illuminate(const MediumView& medium, const StudioLighting& studio) {
    constexpr int layers_per_launch = 16;
    view_.studio = studio;
    const LightGrid grid{medium, cells_, max(static_cast<float>(medium.grid.size.longest()) * view_.cell, 1)};
    if (shadows_ == Shadows::fast) {
        for_each(stream_, cells_.count(), AverageCell{grid, extinction_.writer()});
        for_each(stream_, cells_.count(),
                 LightCellFast{grid, extinction_.sampler(), view_.cell, studio.to_lamp, Directions<9>(0.8F),
                               in_volume_.writer()});
    } else {
        const Directions<14> sky(0.8F);
        for (int layer = 0; layer < cells_.z; layer += layers_per_launch) {
            for_each(stream_, Size{cells_.x * cells_.y, std::min(layers_per_launch, cells_.z - layer)},
                     TraceCell{grid, studio.to_lamp, layer, sky, in_volume_.writer()});
        }
    }
    if (!studio.has_floor) return;
    for_each(stream_, Size{floor_side_, floor_side_},
             LightFloor{medium, studio, floor_side_, grid.voxels_per_cell, Directions<12>(1), Directions<48>(0.5F),
                        floor_texels_.data()});
    on_floor_.upload(stream_, {floor_texels_.data(), floor_texels_.size()});
}

}  // namespace warpglass::volume
