// A thread follows one path. It marches until the optical depth reaches a drawn amount, scatters there, and sends a
// shadow ray to the lamp. Where the volume is steep, a share of the paths bounce off it as off a matt surface.
// Limit: divergence, since a warp's paths soon part.

#include "kernels/volume/path_tracer.hpp"

#include "core/random.hpp"
#include "kernels/volume/expose.hpp"

namespace warpglass::volume {
namespace {

struct Dice {
    std::uint64_t seed;
    std::uint64_t thrown = 0;

    WARPGLASS_HD float normalize() { return random_unit(seed, thrown++); }
    WARPGLASS_HD Vec3 direction() {
        const float height = normalize();
        return on_sphere(height, normalize());
    }
};

struct Collision {
    float distance = -1;  // negative if the ray got through
    Vec3 colour{};
};

struct AddPath {
    MediumView medium;
    Studio studio;
    Shot shot;
    int bounces;
    std::uint64_t seed;
    bool first;
    Vec4* sums;

    WARPGLASS_HD Collision collide(const Ray& ray, float voxels_per_step, Dice& dice) const {
        float left = -std::log(1 - dice.normalize());
        Collision collision;
        medium.march(ray, voxels_per_step, [&](const Batch& batch) {
            for (const Stretch& stretch : batch) {
                if (left >= 0 && left < stretch.depth) {
                    const float share = quick_inverse(stretch.depth);
                    collision = {stretch.start + stretch.length * left * share, stretch.tint * share};
                }
                left -= stretch.depth;
            }
            return collision.distance < 0;
        });
        return collision;
    }

    WARPGLASS_HD Vec3 follow(Ray ray, Dice& dice) const {
        Vec3 sum;
        Vec3 carried{1, 1, 1};
        bool scattered = false;
        for (int bounce = 0; bounce <= bounces; ++bounce) {
            const Collision collision = collide(ray, shot.voxels_per_step * (scattered ? 2.0F : 1.0F), dice);
            Vec3 normal;  // none inside the volume, which scatters evenly
            if (collision.distance >= 0) {
                ray.origin = ray.at(collision.distance);
                carried = carried * collision.colour;
                const Vec3 slope = medium.grid.downhill(medium.grid.to_voxels(ray.origin));
                if (dot(slope, ray.direction) < 0 && dice.normalize() < min(length(slope) * 10, 0.6F)) {
                    normal = normalize(slope);
                    ray.origin += normal * (1.5F / length(normal * medium.grid.voxels_per_length));
                }
            } else {
                if (bounce == 0) sum += Studio::backdrop();
                const float distance = studio.floor_distance(ray);
                if (distance == Studio::no_floor) {
                    return scattered ? sum + carried * Studio::sky() * Studio::sky_strength(ray.direction) : sum;
                }
                ray.origin = ray.at(distance);
                ray.origin.z = studio.floor_height;
                // Half of the paths see the floor's gloss, and half its colour.
                carried = carried * 2;
                if (dice.normalize() < 0.5F) {
                    carried = carried * Studio::floor_gloss(ray.direction);
                    ray.direction = Studio::mirrored(ray.direction);
                    continue;
                }
                carried = carried * Studio::floor_colour(ray.origin);
                normal = {0, 0, 1};
            }
            scattered = true;

            const Vec3 to_lamp = normalize(studio.to_lamp + dice.direction() * Studio::lamp_radius);
            const float facing = dot(normal, normal) > 0 ? dot(normal, to_lamp) : 0.25F;
            if (facing > 0) {
                const float depth = medium.optical_depth({ray.origin, to_lamp}, shot.voxels_per_step * 2, 7);
                sum += carried * Studio::lamp() * (facing * decay(depth));
            }
            // Russian roulette. The normal plus an even direction is spread as the cosine.
            const float chance = min(max(max(carried.x, carried.y), carried.z) * 4, 1);
            if (dice.normalize() >= chance) break;
            carried = carried * (1 / chance);
            ray.direction = normalize(normal + dice.direction() * 0.999F);
        }
        return sum;
    }

    WARPGLASS_HD void operator()(const Patch& patch) const {
        Dice dice{random_bits(seed, patch.index())};
        const float across = dice.normalize();
        const Vec3 light = follow(shot.ray(patch.at(across, dice.normalize())), dice);
        const Vec4 before = first ? Vec4{} : sums[patch.index()];
        sums[patch.index()] = {before.xyz + light, before.w + 1};
    }
};

struct DrawPaths {
    const Vec4* sums;
    ImageView<uchar4> image;

    WARPGLASS_HD void operator()(const Patch& patch) const {
        const Vec4 sum = sums[patch.index()];
        patch.fill(image, develop(sum.xyz * (1 / sum.w), patch.dither()));
    }
};

}  // namespace

void add_path(const Stream& stream, const MediumView& medium, const Studio& studio, const Shot& shot, int bounces,
              std::uint64_t seed, int number, Size picture, Vec4* sums) {
    expose(stream, picture, shot, medium.grid, 1 + static_cast<float>(bounces) / 4,
           AddPath{medium, studio, shot, bounces, random_bits(seed, number), number == 0, sums});
}

void draw_paths(const Stream& stream, const Shot& shot, const Vec4* sums, ImageView<uchar4> image) {
    expose(stream, image.size(), shot, DrawPaths{sums, image});
}

}  // namespace warpglass::volume
