// Compositing gathers the steps of a ray into layers and shades each layer once, which spares most samples the seven
// fetches for the gradient and the shadows. Limit: as in march.hpp.

#include "kernels/volume/pictures.hpp"

#include "kernels/volume/for_each_ray.hpp"

namespace warpglass::volume {
namespace {

struct Maximum {
    MediumView medium;
    RayCamera camera;
    ImageView<uchar4> image;

    // It passes over each brick that holds nothing above what it has seen.
    WARPGLASS_HD float highest_level(const RaySpan& span) const {
        const GridView& grid = medium.grid;
        const float step = span.step(camera.voxels_per_step);
        const float steps_per_length = 1 / step;
        const float steps = span.steps(steps_per_length);
        const auto distance = [&](float count) { return min(span.enter + count * step, span.leave); };
        float highest = 0;
        for (float taken = 0; taken < steps;) {
            const int3 brick = grid.brick_at(span.ray.at(distance(taken)));
            if (static_cast<float>(grid.ranges[grid.bricks.index(brick.x, brick.y, brick.z)].high) >
                highest * top_level) {
                float distances[batch_steps];
                for (float& next : distances) next = distance(taken++);
                float levels[batch_steps];
                grid.sample(span.ray, distances, levels);
                for (const float level : levels) highest = max(highest, level);
            } else {
                const auto whole = static_cast<int>((span.leave_bricks(brick, 1) - span.enter) * steps_per_length);
                taken = max(static_cast<float>(whole), taken) + 1;
            }
        }
        return highest;
    }

    WARPGLASS_HD void operator()(const Patch& patch) const {
        const RaySpan span(medium.grid, camera.ray(patch.at()));
        const bool hits = span.enter < span.leave;
        // If the lowest level is black, so is the background, and then the box has no edge.
        const Vec3 colour = medium.colour(hits ? highest_level(span) : 0);
        patch.fill(image, encode(hits || dot(colour, colour) == 0 ? colour : StudioLighting::backdrop(), 0.5F));
    }
};

// Steps that follow each other, each weighted by how much of the pixel it covers.
struct Layer {
    Vec3 colour;
    float weight = 0;
    // Its face is where the level rises. In the middle of a thin sheet there would be no slope to shade by.
    float face_distance = 0;
    float face_weight = 0;
    int batches = 0;

    WARPGLASS_HD void add(const Segment& segment, float covered) {
        colour += segment.tint * (covered * quick_inverse(segment.depth));
        weight += covered;
        const float facing = covered * max(segment.rise, 0.1F);
        face_distance += facing * (segment.start + segment.length / 2);
        face_weight += facing;
    }
};

struct Composite {
    static constexpr float unseen = 0.006F;
    static constexpr int batches_per_layer = 2;
    static constexpr int batches_per_thin_layer = 6;

    MediumView medium;
    LightView light;
    RayCamera camera;
    ImageView<uchar4> image;

    // Matter just behind a clipping plane is lit as the flat face of the cut. Both places are in voxels.
    WARPGLASS_HD Vec3 slope_at(Vec3 voxel, Vec3 eye) const {
        const GridView& grid = medium.grid;
        const Vec3 slope = grid.negative_gradient(voxel);
        if (grid.clip.height(eye) <= 0) return slope;
        const float depth = -grid.clip.height(voxel) * inverse_root(dot(grid.clip.normal, grid.clip.normal));
        const float share = clamp(2 - depth / 3, 0.0F, 1.0F);
        return slope * (1 - share) + normalize(grid.clip.normal * grid.voxels_per_length) * (0.1F * share);
    }

    WARPGLASS_HD Vec3 shade(const Layer& layer, const Ray& ray) const {
        const Vec3 place = ray.at(layer.face_distance * quick_inverse(layer.face_weight));
        const Vec3 slope = slope_at(medium.grid.to_voxels(place), medium.grid.to_voxels(ray.origin));
        // A slope that faces away is mirrored, since reversing it would leave a seam along each outline.
        const Vec3 normal = normalize(slope - ray.direction * (2 * max(dot(slope, ray.direction), 0)));
        const float firmness = min(length(slope) * 25, 1);
        const Vec3 colour = layer.colour * quick_inverse(layer.weight);
        return light.shade(place, normal, firmness, colour, -ray.direction) * layer.weight;
    }

    // Adds what the volume sends back along a ray, and takes what it hides from `clear`.
    WARPGLASS_HD void gather(const Ray& ray, float voxels_per_step, Vec3& sum, float& clear) const {
        constexpr float faintest = 1e-6F;
        Layer layer;
        medium.march(ray, voxels_per_step, [&](const Batch& batch) {
            for (const Segment& segment : batch) {
                if (segment.depth < faintest) continue;
                const float covered = clear * (1 - decay(segment.depth));
                layer.add(segment, covered);
                clear -= covered;
            }
            if (layer.weight == 0) return true;
            if (clear <= unseen) return false;
            const bool is_thin = layer.weight < light.thin_layer;
            if (++layer.batches >= (is_thin ? int{batches_per_thin_layer} : int{batches_per_layer}) ||
                batch[batch_steps - 1].depth < faintest) {
                sum += shade(layer, ray);
                layer = {};
            }
            return true;
        });
        if (layer.weight > 0) sum += shade(layer, ray);
    }

    WARPGLASS_HD void operator()(const Patch& patch) const {
        Ray ray = camera.ray(patch.at());
        Vec3 sum;
        float clear = 1;
        // The second round is the reflection in the floor, which is faint enough for longer steps.
        for (float voxels_per_step = camera.voxels_per_step;; voxels_per_step *= 2) {
            const float reflected = clear;
            gather(ray, voxels_per_step, sum, clear);
            if (reflected == 1) sum += StudioLighting::backdrop() * clear;
            const float distance = light.studio.floor_distance(ray);
            if (clear <= unseen || distance == StudioLighting::no_floor) break;
            ray.origin = ray.at(distance);
            sum += light.shade_floor(ray.origin) * clear;
            clear *= StudioLighting::floor_gloss(ray.direction);
            ray.direction = StudioLighting::mirrored(ray.direction);
        }
        patch.fill(image, tone_map(sum, patch.dither()));
    }
};

struct EmptyStudio {
    LightView light;
    RayCamera camera;
    ImageView<uchar4> image;

    WARPGLASS_HD void operator()(const Patch& patch) const {
        const Ray ray = camera.ray(patch.at());
        const float distance = light.studio.floor_distance(ray);
        const Vec3 floor = distance == StudioLighting::no_floor ? Vec3{} : light.shade_floor(ray.at(distance));
        patch.fill(image, tone_map(StudioLighting::backdrop() + floor, patch.dither()));
    }
};

}  // namespace

void draw_maximum(const Stream& stream, const MediumView& medium, const RayCamera& camera, ImageView<uchar4> image) {
    for_each_ray(stream, image.size(), camera, medium.grid, 1, Maximum{medium, camera, image});
}

void draw_composite(const Stream& stream, const MediumView& medium, const LightView& light, const RayCamera& camera,
                    ImageView<uchar4> image) {
    for_each_ray(stream, image.size(), camera, medium.grid, 2, Composite{medium, light, camera, image});
}

void draw_studio(const Stream& stream, const LightView& light, const RayCamera& camera, ImageView<uchar4> image) {
    for_each_ray(stream, image.size(), camera, EmptyStudio{light, camera, image});
}

}  // namespace warpglass::volume
