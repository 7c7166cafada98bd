#pragma once

#include "kernels/fluid/tank.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::fluid {

// The particles smoothed into voxels one spacing wide, as rays see them.
struct DensityGrid {
    // The surface lies at this fullness: low enough to keep a sheet one particle thick.
    static constexpr float surface_level = 0.33F;

    Lattice voxels;
    const float* fullness;  // 1 in still water
    const float* foam;
    // For each block of 2x2x2 voxels, how many blocks away the surface is at least.
    const unsigned char* clearance;

    WARPGLASS_HD float sample(const float* values, Vec3 place) const {
        const Vec3 last = voxels.extent() - Vec3{1.001F, 1.001F, 1.001F};
        const Vec3 at{clamp(place.x - 0.5F, 0.0F, last.x), clamp(place.y - 0.5F, 0.0F, last.y),
                      clamp(place.z - 0.5F, 0.0F, last.z)};
        const Lattice corner{static_cast<int>(at.x), static_cast<int>(at.y), static_cast<int>(at.z)};
        const Vec3 share = at - corner.extent();
        const float* near = values + voxels.index(corner.x, corner.y, corner.z);
        const float* far = near + voxels.x * voxels.y;
        const int up = voxels.x;
        return mix(mix(mix(near[0], near[1], share.x), mix(near[up], near[up + 1], share.x), share.y),
                   mix(mix(far[0], far[1], share.x), mix(far[up], far[up + 1], share.x), share.y), share.z);
    }

    // Positive in the water.
    WARPGLASS_HD float wetness(Vec3 place) const { return sample(fullness, place) - surface_level; }

    // Out of the water.
    WARPGLASS_HD Vec3 normal(Vec3 place) const {
        const auto fall = [&](Vec3 step) { return wetness(place - step) - wetness(place + step); };
        return normalize({fall({1, 0, 0}), fall({0, 1, 0}), fall({0, 0, 1})});
    }

    // How far a ray goes before it leaves the water, or the air. Gives `limit` if it does not.
    WARPGLASS_HD float distance_to_surface(const Ray& ray, bool in_water, float limit) const {
        constexpr float stride = 0.7F;
        const float side = in_water ? -1 : 1;
        const Lattice blocks = voxels.halved();
        for (float next = stride; next < limit + stride; next += stride) {
            const float distance = min(next, limit);
            const Vec3 place = ray.at(distance);
            const int clear = clearance[blocks.index(clamp(static_cast<int>(place.x) / 2, 0, blocks.x - 1),
                                                     clamp(static_cast<int>(place.y) / 2, 0, blocks.y - 1),
                                                     clamp(static_cast<int>(place.z) / 2, 0, blocks.z - 1))];
            if (clear > 0) {
                next += static_cast<float>(2 * (clear - 1));
            } else if (const float beyond = side * wetness(place); beyond > 0) {
                return refine(ray, side, max(distance - stride, 0), distance, beyond);
            }
        }
        return limit;
    }

private:
    // False position.
    WARPGLASS_HD float refine(const Ray& ray, float side, float near, float far, float at_far) const {
        const float at_near = min(side * wetness(ray.at(near)), 0);
        const float guess = mix(near, far, at_near / (at_near - at_far));
        const float at_guess = side * wetness(ray.at(guess));
        return at_guess > 0 ? mix(near, guess, at_near / (at_near - at_guess))
                            : mix(guess, far, at_guess / (at_guess - at_far));
    }
};

class Volume {
public:
    Volume(const Stream& stream, const Tank& tank);

    DensityGrid build(const Particle* particles, int count);

private:
    const Stream& stream_;
    Lattice voxels_;
    Array<std::uint64_t> deposits_;
    Array<float> fullness_, foam_, scratch_;
    Array<unsigned char> clearance_, clearance_scratch_;
};

}  // namespace warpglass::fluid
