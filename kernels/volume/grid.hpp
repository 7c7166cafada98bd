// A volume on the device. Its box is centred on the origin, with z up, and its longest side is 1.
#pragma once

#include "kernels/volume/lanes.hpp"
#include "kernels/volume/voxels.hpp"
#include "warpglass/compute/array.hpp"
#include "warpglass/compute/texture.hpp"

namespace warpglass::volume {

constexpr int brick_side = 8;

// Of all the voxels that a sample in a brick can touch.
struct alignas(4) LevelRange {
    Level low, high;
};

// Cuts away the side that its normal points to. It is given in voxels.
struct ClipPlane {
    Vec3 normal;  // zero if nothing is cut
    float offset = 1;

    // Positive in the part that is cut away.
    WARPGLASS_HD float height(Vec3 voxel) const { return dot(normal, voxel) - offset; }
};

struct GridView {
    Lattice size, bricks;
    Vec3 extent;
    Vec3 voxels_per_length;
    Sampler3D<Level> sampler;
    const Level* levels;  // only on the CPU
    const LevelRange* ranges;
    const std::uint8_t* has_not_finite;  // for each brick
    float samples_per_launch;            // on the device that holds the grid
    ClipPlane clip{};

    // Of a voxel inside the grid.
    WARPGLASS_HD int level(int3 voxel) const {
#ifdef __CUDA_ARCH__
        return __float2int_rn(sample(centre_of(voxel)) * top_level);
#else
        return levels[size.index(voxel.x, voxel.y, voxel.z)];
#endif
    }

    WARPGLASS_HD Vec3 to_voxels(Vec3 place) const {
        return place * voxels_per_length + size.sides() * 0.5F;
    }
    // The same distances lie along both rays.
    WARPGLASS_HD Ray to_voxels(const Ray& ray) const {
        return {to_voxels(ray.origin), ray.direction * voxels_per_length};
    }
    WARPGLASS_HD float sample(Vec3 voxel) const {
        return sampler(voxel.x, voxel.y, voxel.z);
    }

    // At several distances along a ray in voxels.
    WARPGLASS_HD void sample(const Ray& ray, const float (&distances)[batch_steps], float* samples) const {
#ifndef __CUDA_ARCH__
        if (size.x > 1) return sample_in_lanes(levels, size, ray, distances, samples);
#endif
        for (int i = 0; i < batch_steps; ++i) samples[i] = sample(ray.at(distances[i]));
    }

    // Points to lower levels, with a length of the drop over two voxels.
    WARPGLASS_HD Vec3 negative_gradient(Vec3 voxel) const {
        const auto drop = [&](Vec3 axis) { return sample(voxel - axis) - sample(voxel + axis); };
        const Vec3 drops{drop({1, 0, 0}), drop({0, 1, 0}), drop({0, 0, 1})};
        return normalize(drops * voxels_per_length) * length(drops);
    }

    WARPGLASS_HD int3 brick_at(Vec3 voxel) const {
        const auto along = [](float at, int count) {
            return min(max(static_cast<int>(at), 0) / brick_side, count - 1);
        };
        return {along(voxel.x, bricks.x), along(voxel.y, bricks.y), along(voxel.z, bricks.z)};
    }
};

// The one copy of an array that rays sample: 16 bits for each voxel, in a texture.
class Grid {
public:
    // Only the ratios of the spacings matter. It holds nothing until load() is called.
    Grid(const Stream& stream, Lattice size, Vec3 spacing);

    // Queues the conversion of an array of the grid's size. A value that is not finite becomes level 0.
    void load(const Voxels& voxels);
    // The normal is in the box's space, and zero for no cut. At a position of 0 all is cut away, and at 1 nothing.
    void set_clip(Vec3 normal, float position);

    const GridView& view() const { return view_; }

private:
    const Stream& stream_;
    Texture3D<Level> texture_;
    Array<LevelRange> columns_;  // for each x, across a brick's y and z
    Array<LevelRange> ranges_;
    Array<std::uint8_t> has_not_finite_;
    GridView view_{};
};

}  // namespace warpglass::volume
