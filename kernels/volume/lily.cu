// Petals and stamens follow each other by the golden angle, as in the living flower. Each is a distance function, and
// a voxel takes the highest level that any gives it.

#include "kernels/volume/lily.hpp"

#include <algorithm>

#include "core/random.hpp"
#include "kernels/for_each_reporting.hpp"

namespace warpglass::volume {
namespace {

constexpr int petal_count = 55;
constexpr int stamen_count = 110;
constexpr float golden_angle = 2.39996323F;
constexpr float root_height = -0.44F;

// It starts at the flower's root. `along` points to its tip, and `inward` to the flower's axis.
struct Organ {
    Vec3 along, across, inward;
    float length, width;
    float bow;   // how far its middle sags away from the axis
    float wave;  // the phase of its ruffles
};

Organ organ(float azimuth, float lean, float roll) {
    const Vec3 level{std::cos(azimuth), std::sin(azimuth), 0};
    const Vec3 along = level * std::sin(lean) + Vec3{0, 0, std::cos(lean)};
    const Vec3 sideways{-level.y, level.x, 0};
    const Vec3 across = sideways * std::cos(roll) + cross(along, sideways) * std::sin(roll);
    return {along, across, cross(along, across), 0, 0, 0, 0};
}

std::vector<Organ> plan(std::uint64_t seed) {
    std::uint64_t drawn = 0;
    const auto vary = [&](float amount) { return amount * (2 * random_unit(seed, drawn++) - 1); };
    const float first_azimuth = vary(3.2F);
    const float closed = 0.5F + vary(0.06F);
    std::vector<Organ> organs;
    for (int i = 0; i < petal_count + stamen_count; ++i) {
        const bool is_petal = i < petal_count;
        const float age = is_petal ? static_cast<float>(i) / (petal_count - 1)
                                   : static_cast<float>(i - petal_count) / (stamen_count - 1);
        const float azimuth = first_azimuth + golden_angle * static_cast<float>(i) + vary(0.05F);
        const float lean = (is_petal ? mix(closed, 1.53F, age) : 0.05F + 0.43F * std::sqrt(age)) + vary(0.02F);
        Organ next = organ(azimuth, lean, is_petal ? 0.1F + vary(0.08F) : 0);
        next.length = (is_petal ? mix(0.37F, 0.475F, std::sqrt(age)) : mix(0.2F, 0.27F, age)) + vary(0.012F);
        next.width = mix(0.055F, 0.088F, age) + vary(0.005F);
        next.bow = is_petal ? mix(0.062F, 0.042F, age) + vary(0.006F) : 0.025F * age;
        next.wave = vary(3.2F);
        organs.push_back(next);
    }
    return organs;
}

struct GrowVoxel {
    const Organ* organs;
    Lattice size;
    int first_layer;
    float thickness;  // from a petal's middle to where its level is 0
    float fine;       // how much of the veins the voxels can hold
    Level* levels;

    WARPGLASS_HD float petal(const Organ& petal, Vec3 place) const {
        const float across = dot(place, petal.across);
        if (std::abs(across) > petal.width + thickness) return 0;
        const float height = dot(place, petal.inward);
        if (std::abs(height + 0.01F) > 0.075F) return 0;
        const float along = dot(place, petal.along);
        if (along < 0 || along > petal.length + thickness) return 0;

        const float share = min(along / petal.length, 1);
        const float half_width = petal.width * 3.05F * share * (1 - share * share) * (1.12F - 0.45F * share) + 0.002F;
        const float cup = 3.2F + 3 * share * share;
        const float middle = cup * across * across - petal.bow * 4 * share * (1 - share);
        if (std::abs(height - middle) > 2 * thickness + 0.004F) return 0;

        const float side = clamp(across / half_width, -1.0F, 1.0F);
        const float ruffle = 0.0028F * side * side * std::sin(share * 13 + petal.wave + 2 * side) * share;
        const float vein = std::cos(side * 22) * min(half_width / (5 * thickness), 1) * fine;
        const float slope = 2 * cup * across;
        const Vec3 gap{(height - middle - ruffle - 0.0005F * vein) * inverse_root(1 + slope * slope),
                       0.8F * max(std::abs(across) - half_width, 0), max(along - petal.length, 0)};
        const float blush = smoothstep(0.25F, 0.95F, share + 0.22F * side * side * share);
        const float peak = mix(0.3F, 0.52F, blush) + 0.025F * vein * blush;
        return peak * smoothstep(thickness, 0.35F * thickness, length(gap));
    }

    WARPGLASS_HD float stamen(const Organ& stamen, Vec3 place) const {
        const float across = dot(place, stamen.across);
        const float radius = thickness + 0.003F;
        if (std::abs(across) > radius) return 0;
        const float along = dot(place, stamen.along);
        const float share = clamp(along / stamen.length, 0.0F, 1.0F);
        const Vec3 gap{across, dot(place, stamen.inward) + stamen.bow * 4 * share * (1 - share),
                       along - share * stamen.length};
        const float reach = radius * mix(0.7F, 1.0F, smoothstep(0.7F, 0.9F, share));
        return smoothstep(reach, reach - 0.45F * thickness, length(gap));
    }

    WARPGLASS_HD void operator()(int x, int row) const {
        const unsigned index = size.index(x, row % size.y, first_layer + row / size.y);
        const Vec3 place = centre_of(size.cell(index)) * (1 / size.sides().x) - Vec3{0.5F, 0.5F, 0.5F + root_height};
        const float distance = length(place);
        if (distance > 0.52F) return;
        float level = 0;
        for (int i = 0; i < petal_count; ++i) level = max(level, petal(organs[i], place));
        if (distance < 0.31F && place.z > 0.7F * distance) {
            for (int i = 0; i < stamen_count; ++i) level = max(level, stamen(organs[petal_count + i], place));
        }
        levels[index] = static_cast<Level>(level * top_level);
    }
};

}  // namespace

Array<Level> grow_lily(const Stream& stream, int resolution, std::uint64_t seed, Progress& progress) {
    constexpr int layers_per_launch = 64;
    const Lattice size{resolution, resolution, resolution};
    require_memory(stream.device(), 2 * size.count() * sizeof(Level));
    const Array<Organ> organs(stream, plan(seed));
    Array<Level> levels = allocate_array<Level>(stream, size.count(), progress);
    const float side = size.sides().x;
    for (int layer = 0; layer < resolution; layer += layers_per_launch) {
        const int layers = std::min(layers_per_launch, resolution - layer);
        Progress slab = progress.part(static_cast<float>(layer) / side, static_cast<float>(layer + layers) / side);
        for_each(stream, Size{resolution, resolution * layers},
                 GrowVoxel{organs.data(), size, layer, 0.003F + 1.4F / side, smoothstep(150, 350, side), levels.data()},
                 slab);
    }
    return levels;
}

}  // namespace warpglass::volume
