// Compositing gathers the steps of a ray into layers and shades each layer once, which spares most samples the seven
// fetches for the gradient and the shadows. The layers wait until their ray has several, so that a warp's lanes shade
// at the same time. Limit: as in march.hpp.

#include "kernels/volume/pictures.hpp"

#include "kernels/atomic_add.hpp"
#include "kernels/values/ordered_bits.hpp"
#include "kernels/volume/for_each_ray.hpp"

namespace warpglass::volume {
namespace {

struct Maximum {
    MediumView medium;
    RayCamera camera;
    ImageView<uchar4> image;

    // It passes over each brick that holds nothing above what it has seen. `found` hears of each new highest's
    // distance.
    template <class Found>
    WARPGLASS_HD float highest_level(const RaySpan& span, const Found& found) const {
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
                for (int i = 0; i < batch_steps; ++i) {
                    if (levels[i] > highest) found(distances[i]);
                    highest = max(highest, levels[i]);
                }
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
        const Vec3 colour = medium.colour(hits ? highest_level(span, [](float) {}) : 0);
        patch.fill(image, encode(hits || dot(colour, colour) == 0 ? colour : StudioLighting::backdrop(), 0.5F));
    }
};

// What shading needs of a layer. It has no initial values, which an array of them would have to store.
struct FinishedLayer {
    float red, green, blue, weight, distance;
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

    WARPGLASS_HD FinishedLayer finished() const {
        return {colour.x, colour.y, colour.z, weight, face_distance * quick_inverse(face_weight)};
    }
};

struct Composite {
    static constexpr float unseen = 0.006F;
    static constexpr int batches_per_layer = 2;
    static constexpr int batches_per_thin_layer = 6;
    static constexpr int max_unshaded = 44;  // They fit in the stack that CUDA reserves for every thread anyway.
    static constexpr int resident_blocks = 3;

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

    WARPGLASS_HD Vec3 shade(const FinishedLayer& layer, const Ray& ray) const {
        const Vec3 place = ray.at(layer.distance);
        const Vec3 slope = slope_at(medium.grid.to_voxels(place), medium.grid.to_voxels(ray.origin));
        // A slope that faces away is mirrored, since reversing it would leave a seam along each outline.
        const Vec3 normal = normalize(slope - ray.direction * (2 * max(dot(slope, ray.direction), 0)));
        const float firmness = min(length(slope) * 25, 1);
        const Vec3 colour = Vec3{layer.red, layer.green, layer.blue} * quick_inverse(layer.weight);
        return light.shade(place, normal, firmness, colour, -ray.direction) * layer.weight;
    }

    // Adds what the volume sends back along a ray, and takes what it hides from `clear`. `passed` hears of each step.
    template <class Passed>
    WARPGLASS_HD void gather(const Ray& ray, float voxels_per_step, Vec3& sum, float& clear,
                             const Passed& passed) const {
        constexpr float faintest = 1e-6F;
        Layer layer;
        FinishedLayer unshaded[max_unshaded];
        int count = 0;
        const auto visit = [&](const Batch& batch) {
            for (const Segment& segment : batch) {
                if (segment.depth < faintest) continue;
                const float covered = clear * (1 - decay(segment.depth));
                layer.add(segment, covered);
                clear -= covered;
                passed(segment);
            }
            if (layer.weight == 0) return true;
            if (clear <= unseen) return false;
            const bool is_thin = layer.weight < light.thin_layer;
            if (++layer.batches >= (is_thin ? int{batches_per_thin_layer} : int{batches_per_layer}) ||
                batch[batch_steps - 1].depth < faintest) {
                unshaded[count++] = layer.finished();
                layer = {};
            }
            return count < max_unshaded;
        };
        for (float taken = 0; taken < INFINITY && clear > unseen; count = 0) {
            taken = medium.march(ray, voxels_per_step, visit, taken);
            if (layer.weight > 0) unshaded[count++] = layer.finished();
            layer = {};
            for (int i = 0; i < count; ++i) sum += shade(unshaded[i], ray);
        }
    }

    WARPGLASS_HD void operator()(const Patch& patch) const {
        Ray ray = camera.ray(patch.at());
        Vec3 sum;
        float clear = 1;
        // The second round is the reflection in the floor, which is faint enough for longer steps.
        for (float voxels_per_step = camera.voxels_per_step;; voxels_per_step *= 2) {
            const float reflected = clear;
            gather(ray, voxels_per_step, sum, clear, [](const Segment&) {});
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

struct FogPixel {
    Composite composite;
    bool is_maximum;
    float2 depths;
    ImageView<float4> image;

    WARPGLASS_HD void operator()(const Patch& patch) const {
        const RayCamera& camera = composite.camera;
        const Ray ray = camera.ray(patch.at());
        float distances[fog_knots]{}, opacity = 0;
        uchar4 colour{};
        if (is_maximum) {
            const RaySpan span(composite.medium.grid, ray);
            const auto found = [&](float distance) {
                for (float& knot : distances) knot = distance;
            };
            const float level =
                span.enter < span.leave ? Maximum{composite.medium, camera, {}}.highest_level(span, found) : 0;
            opacity = min(2 * level, 1);
            colour = encode(composite.medium.colour(level), 0.5F);
        } else {
            Vec3 sum;
            float clear = 1;
            composite.gather(ray, camera.voxels_per_step, sum, clear, [&](const Segment& segment) {
                if (opacity == 0) distances[0] = segment.start;
                for (int knot = 1; knot < fog_knots; ++knot) {
                    if (opacity < static_cast<float>(knot) / (fog_knots - 1))
                        distances[knot] = segment.start + segment.length;
                }
                opacity = 1 - clear;
            });
            colour = tone_map(sum * (1 / max(opacity, 1e-6F)), patch.dither());
        }
        const auto bits = [](float share) { return static_cast<int>(rintf(clamp(share, 0.0F, 1.0F) * 4095)); };
        const auto knot = [&](int index) {
            return bits((distances[index] * dot(ray.direction, camera.forward) - depths.x) / (depths.y - depths.x));
        };
        patch.fill(image,
                   float4{static_cast<float>(colour.x | colour.y << 8 | colour.z << 16),
                          static_cast<float>(bits(opacity) | knot(0) << 12),
                          static_cast<float>(knot(1) | knot(2) << 12), static_cast<float>(knot(3) | knot(4) << 12)});
    }
};

// Through the box along its shortest side.
struct ProbeDepth {
    static constexpr int across = 48;

    MediumView medium;
    Vec3 along, first_side, second_side;
    OpticalDepths* depths;

    WARPGLASS_HD void operator()(int x, int y) const {
        const auto share = [](int index) { return (static_cast<float>(index) + 0.5F) / across - 0.5F; };
        const float depth = medium.optical_depth({first_side * share(x) + second_side * share(y) - along, along}, 1, 4);
        const auto units = static_cast<unsigned>(min(depth, 4) * OpticalDepths::unit);
        if (units == 0) return;
        atomic_add(&depths->rays, 1U);
        atomic_add(&depths->sum, units);
        atomic_max(&depths->greatest, units);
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

void draw_fog(const Stream& stream, const MediumView& medium, const LightView& light, const RayCamera& camera,
              bool is_maximum, float2 depths, ImageView<float4> image) {
    for_each_ray(stream, image.size(), camera, medium.grid, 1,
                 FogPixel{{medium, light, camera, {}}, is_maximum, depths, image});
}

void OpticalDepthQuery::request(const MediumView& medium) {
    if (!is_idle()) return;
    const Vec3 extent = medium.grid.extent;
    std::array<Vec3, 3> sides{{{0, 0, extent.z}, {0, extent.y, 0}, {extent.x, 0, 0}}};
    std::swap(sides[0],
              *std::min_element(sides.begin(), sides.end(), [](Vec3 a, Vec3 b) { return length(a) < length(b); }));
    on_device_.clear(stream_);
    for_each(stream_, Size{ProbeDepth::across, ProbeDepth::across},
             ProbeDepth{medium, normalize(sides[0]), sides[1], sides[2], on_device_.data()});
    send();
}

void draw_studio(const Stream& stream, const LightView& light, const RayCamera& camera, ImageView<uchar4> image) {
    for_each_ray(stream, image.size(), camera, EmptyStudio{light, camera, image});
}

}  // namespace warpglass::volume
