// A volume on the device. Its box is centred on the origin, with z up, and its longest side is 1.
#pragma once

#include "kernels/volume/lanes.hpp"
#include "warpglass/compute/array.hpp"
#include "warpglass/compute/texture.hpp"

namespace warpglass::volume {

constexpr int brick_side = 8;

// Of all the voxels that a sample in a brick can touch.
struct alignas(4) LevelRange {
    Level low, high;
};

struct GridView {
    Lattice size, bricks;
    Vec3 extent;
    Vec3 voxels_per_length;
    Sampler3D<Level> sampler;
    const Level* levels;
    const LevelRange* ranges;
    float samples_per_launch;  // on the device that holds the grid

    WARPGLASS_HD Vec3 to_voxels(Vec3 place) const { return place * voxels_per_length + size.sides() * 0.5F; }
    // The same distances lie along both rays.
    WARPGLASS_HD Ray to_voxels(const Ray& ray) const {
        return {to_voxels(ray.origin), ray.direction * voxels_per_length};
    }
    WARPGLASS_HD float sample(Vec3 voxel) const { return sampler(voxel.x, voxel.y, voxel.z); }

    // At several distances along a ray in voxels.
    WARPGLASS_HD void sample(const Ray& ray, const float (&distances)[batch_steps], float* samples) const {
#ifndef __CUDA_ARCH__
        if (size.x > 1) return sample_in_lanes(levels, size, ray, distances, samples);
#endif
        for (int i = 0; i < batch_steps; ++i) samples[i] = sample(ray.at(distances[i]));
    }

    // Points to lower levels, with a length of the drop over two voxels.
    WARPGLASS_HD Vec3 downhill(Vec3 voxel) const {
        const auto drop = [&](Vec3 axis) { return sample(voxel - axis) - sample(voxel + axis); };
        const Vec3 drops{drop({1, 0, 0}), drop({0, 1, 0}), drop({0, 0, 1})};
        return normalize(drops * voxels_per_length) * length(drops);
    }

    WARPGLASS_HD int3 brick_at(Vec3 voxel) const {
        const auto along = [](float at, int count) { return clamp(static_cast<int>(at) / brick_side, 0, count - 1); };
        return {along(voxel.x, bricks.x), along(voxel.y, bricks.y), along(voxel.z, bricks.z)};
    }
};

class Grid {
public:
    static constexpr int histogram_bins = 128;

    struct Census {
        std::uint64_t sum;
        unsigned histogram[histogram_bins];
    };

    // Only the ratios of the spacings matter.
    Grid(const Stream& stream, Lattice size, Vec3 spacing, Array<Level> levels);

    const GridView& view() const { return view_; }
    const Census& census() const { return census_; }
    LevelRange range() const { return range_; }

private:
    Array<Level> levels_;
    Texture3D<Level> texture_;
    Array<LevelRange> ranges_;
    GridView view_{};
    Census census_{};
    LevelRange range_{top_level, 0};
};

}  // namespace warpglass::volume
