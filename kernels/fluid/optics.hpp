// How light passes through the tank, in the tank's own frame.
#pragma once

#include "kernels/fluid/volume.hpp"

namespace warpglass::fluid {

constexpr float refractive_index = 1.333F;

// The part of a ray that lies in the tank.
struct Span {
    float enter = 0, leave = 1e9F;
    Vec3 entry_wall, exit_wall;  // outward normals

    WARPGLASS_HD Span(const Ray& ray, Vec3 far) {
        clip(ray.origin.x, ray.direction.x, far.x, {1, 0, 0});
        clip(ray.origin.y, ray.direction.y, far.y, {0, 1, 0});
        clip(ray.origin.z, ray.direction.z, far.z, {0, 0, 1});
    }

    WARPGLASS_HD bool empty() const { return !(enter < leave); }

private:
    WARPGLASS_HD void clip(float origin, float direction, float far, Vec3 axis) {
        const bool forward = direction >= 0;
        const float slowness = 1 / max(std::fabs(direction), 1e-6F);
        const float in = (forward ? -origin : origin - far) * slowness;
        const float out = in + far * slowness;
        if (in > enter) {
            enter = in;
            entry_wall = forward ? -axis : axis;
        }
        if (out < leave) {
            leave = out;
            exit_wall = forward ? axis : -axis;
        }
    }
};

// Snell's law, and Fresnel's in Schlick's approximation.
struct Crossing {
    Vec3 reflected, refracted;
    float reflectance = 1;  // 1 for total internal reflection

    // The normal faces the ray.
    WARPGLASS_HD Crossing(Vec3 direction, Vec3 normal, bool from_water) {
        const float ratio = from_water ? refractive_index : 1 / refractive_index;
        const float cosine = clamp(-dot(direction, normal), 0.0F, 1.0F);
        reflected = direction + normal * (2 * cosine);
        const float squared = 1 - ratio * ratio * (1 - cosine * cosine);
        if (squared <= 0) return;
        const float cosine_beyond = std::sqrt(squared);
        refracted = normalize(direction * ratio + normal * (ratio * cosine - cosine_beyond));
        const float grazing = 1 - (from_water ? cosine_beyond : cosine);
        reflectance = 0.02F + 0.97F * grazing * grazing * grazing * grazing * grazing;
    }
};

// What is left of white light after this many tank widths of water.
WARPGLASS_HD Vec3 transmittance(float distance) {
    const float blue = 1 / (1 + 0.12F * distance);
    const float green = 1 / (1 + 0.4F * distance);
    const float red = 1 / (1 + 0.9F * distance);
    const Vec3 root{red * red * red, green * green, blue};
    return root * root;
}

// Follows a ray that starts in the tank or on its wall until it leaves, and returns it from there. Tells the observer
// of each stretch of water, through(ray, distance), and of each way in, enter(place, normal, crossing).
template <class Observer>
WARPGLASS_HD Ray follow(const DensityGrid& volume, Ray ray, Vec3 entry_wall, Observer& observer) {
    constexpr int max_crossings = 7;
    bool in_water = volume.wetness(ray.origin) > 0;
    if (in_water && dot(entry_wall, entry_wall) > 0) {
        const Crossing crossing(ray.direction, entry_wall, false);
        observer.enter(ray.origin, entry_wall, crossing);
        ray.direction = crossing.refracted;
    }
    for (int crossings = 0; crossings < max_crossings; ++crossings) {
        const Span span(ray, volume.voxels.extent());
        const float limit = max(span.leave, 0);
        const float distance = volume.distance_to_surface(ray, in_water, limit);
        const bool at_wall = distance >= limit;
        if (in_water) observer.through(ray, distance);
        ray.origin = ray.at(distance);
        // The tank's bottom lets light straight through, so the floor shows as if it were wet.
        if (at_wall && (!in_water || span.exit_wall.y < 0)) break;

        const Vec3 outward = at_wall ? span.exit_wall : volume.normal(ray.origin);
        const Crossing crossing(ray.direction, in_water ? -outward : outward, in_water);
        if (crossing.reflectance == 1) {
            ray.direction = crossing.reflected;
            continue;
        }
        if (!in_water) observer.enter(ray.origin, outward, crossing);
        ray.direction = crossing.refracted;
        in_water = !in_water;
        if (at_wall) break;
    }
    return ray;
}

}  // namespace warpglass::fluid
