// A thread follows one path. It marches until the optical depth reaches a drawn amount, scatters there, and sends a
// shadow ray to the lamp. Where the volume is steep, a share of the paths bounce off it as off a matt surface.
// Limit: divergence, since a warp's paths soon part.

#include "kernels/volume/path_tracer.hpp"

#include "core/random.hpp"
#include "kernels/volume/for_each_ray.hpp"

namespace warpglass::volume {
namespace {

struct RandomSequence {
    std::uint64_t seed;
    std::uint64_t drawn = 0;

    WARPGLASS_HD float uniform() { return random_unit(seed, drawn++); }
    WARPGLASS_HD Vec3 direction() {
        const float height = uniform();
        return on_sphere(height, uniform());
    }
};

struct Collision {
    float distance = -1;  // negative if the ray got through
    Vec3 colour{};
};

struct AddPath {
    MediumView medium;
    StudioLighting studio;
    RayCamera camera;
    int bounces;
    std::uint64_t seed;
    bool first;
    Vec4* sums;

    WARPGLASS_HD Collision collide(const Ray& ray, float voxels_per_step, RandomSequence& random) const {
        float left = -std::log(1 - random.uniform());
        Collision collision;
        medium.march(ray, voxels_per_step, [&](const Batch& batch) {
            for (const Segment& segment : batch) {
                if (left >= 0 && left < segment.depth) {
                    const float share = quick_inverse(segment.depth);
                    collision = {segment.start + segment.length * left * share, segment.tint * share};
                }
                left -= segment.depth;
            }
            return collision.distance < 0;
        });
        return collision;
    }

    WARPGLASS_HD Vec3 follow(Ray ray, RandomSequence& random) const {
        Vec3 sum;
        Vec3 carried{1, 1, 1};
        bool scattered = false;
        for (int bounce = 0; bounce <= bounces; ++bounce) {
            const Collision collision = collide(ray, camera.voxels_per_step * (scattered ? 2.0F : 1.0F), random);
            Vec3 normal;  // none inside the volume, which scatters evenly
            if (collision.distance >= 0) {
                ray.origin = ray.at(collision.distance);
                carried = carried * collision.colour;
                const Vec3 slope = medium.grid.negative_gradient(medium.grid.to_voxels(ray.origin));
                if (dot(slope, ray.direction) < 0 && random.uniform() < min(length(slope) * 10, 0.6F)) {
                    normal = normalize(slope);
                    ray.origin += normal * (1.5F / length(normal * medium.grid.voxels_per_length));
                }
            } else {
                if (bounce == 0) sum += StudioLighting::backdrop();
                const float distance = studio.floor_distance(ray);
                if (distance == StudioLighting::no_floor) {
                    return scattered
                               ? sum + carried * StudioLighting::sky() * StudioLighting::sky_strength(ray.direction)
                               : sum;
                }
                ray.origin = ray.at(distance);
                ray.origin.z = studio.floor_height;
                // Half of the paths see the floor's gloss, and half its colour.
                carried = carried * 2;
                if (random.uniform() < 0.5F) {
                    carried = carried * StudioLighting::floor_gloss(ray.direction);
                    ray.direction = StudioLighting::mirrored(ray.direction);
                    continue;
                }
                carried = carried * StudioLighting::floor_colour(ray.origin);
                normal = {0, 0, 1};
            }
            scattered = true;

            const Vec3 to_lamp = normalize(studio.to_lamp + random.direction() * StudioLighting::lamp_radius);
            const float facing = dot(normal, normal) > 0 ? dot(normal, to_lamp) : 0.25F;
            if (facing > 0) {
                const float depth = medium.optical_depth({ray.origin, to_lamp}, camera.voxels_per_step * 2, 7);
                sum += carried * StudioLighting::lamp() * (facing * decay(depth));
            }
            // Russian roulette. The normal plus an even direction is spread as the cosine.
            const float chance = min(max(max(carried.x, carried.y), carried.z) * 4, 1);
            if (random.uniform() >= chance) break;
            carried = carried * (1 / chance);
            ray.direction = normalize(normal + random.direction() * 0.999F);
        }
        return sum;
    }

    WARPGLASS_HD void operator()(const Patch& patch) const {
        RandomSequence random{random_bits(seed, patch.index())};
        const float across = random.uniform();
        const Vec3 light = follow(camera.ray(patch.at(across, random.uniform())), random);
        const Vec4 before = first ? Vec4{} : sums[patch.index()];
        sums[patch.index()] = {before.xyz + light, before.w + 1};
    }
};

struct DrawPaths {
    const Vec4* sums;
    ImageView<uchar4> image;

    WARPGLASS_HD void operator()(const Patch& patch) const {
        const Vec4 sum = sums[patch.index()];
        patch.fill(image, tone_map(sum.xyz * (1 / sum.w), patch.dither()));
    }
};

}  // namespace

void add_path(const Stream& stream, const MediumView& medium, const StudioLighting& studio, const RayCamera& camera,
              int bounces, std::uint64_t seed, int number, Size picture, Vec4* sums) {
    for_each_ray(stream, picture, camera, medium.grid, 1 + static_cast<float>(bounces) / 4,
                 AddPath{medium, studio, camera, bounces, random_bits(seed, number), number == 0, sums});
}

void draw_paths(const Stream& stream, const RayCamera& camera, const Vec4* sums, ImageView<uchar4> image) {
    for_each_ray(stream, image.size(), camera, DrawPaths{sums, image});
}

}  // namespace warpglass::volume
