// Rays through a volume. A ray leaps over clear bricks, and elsewhere takes four samples at once, and a batch ahead, so
// that the fetches overlap. The transfer function is integrated between samples, so no step can miss a thin layer.
// Limit: instruction issue, since the lanes of a warp meet matter at different times.
#pragma once

#include "kernels/volume/grid.hpp"

namespace warpglass::volume {

constexpr int table_entries = 1024;

WARPGLASS_HD float decay(float optical_depth) {
#ifdef __CUDA_ARCH__
    return __expf(-optical_depth);
#else
    return std::exp(-optical_depth);
#endif
}

// A ray in voxels, and the distances between which it is inside the box and not cut away.
struct RaySpan {
    Ray ray;
    Vec3 inverse;
    float enter, leave;

    WARPGLASS_HD RaySpan(const GridView& grid, const Ray& outside)
        : ray(grid.to_voxels(outside)), inverse(reciprocal(ray.direction)) {
        const Vec3 low = -ray.origin * inverse;
        const Vec3 high = (grid.size.sides() - ray.origin) * inverse;
        enter = max(max(min(low.x, high.x), min(low.y, high.y)), max(min(low.z, high.z), 0));
        leave = min(min(max(low.x, high.x), max(low.y, high.y)), max(low.z, high.z));
        const float height = grid.clip.height(ray.origin);
        const float climb = dot(grid.clip.normal, ray.direction);
        if (climb > 0) leave = min(leave, -height / climb);
        if (climb < 0) enter = max(enter, -height / climb);
        if (climb == 0 && height > 0) leave = enter;
    }

    // The distance in which it crosses this many voxels.
    WARPGLASS_HD float step(float voxels) const { return voxels * inverse_root(dot(ray.direction, ray.direction)); }

    // Bounded, in case rounding has stretched the box for a ray from far away.
    WARPGLASS_HD float steps(float steps_per_length) const { return min((leave - enter) * steps_per_length, 32768); }

    // Where it leaves the cube of bricks that are fewer than `reach` away from this one.
    WARPGLASS_HD float leave_bricks(int3 brick, int reach) const {
        const Vec3 centre = (centre_of(brick) * brick_side - ray.origin) * inverse;
        const float half = (static_cast<float>(reach) - 0.5F) * brick_side;
        const float exit = min(centre.x + half * std::abs(inverse.x), centre.y + half * std::abs(inverse.y));
        return min(min(exit, centre.z + half * std::abs(inverse.z)), leave);
    }
};

// One step of a ray.
struct Segment {
    float start, length;
    float rise;  // of the level, in entries of the table
    Vec3 tint;   // its mean colour, times its depth
    float depth;
};
using Batch = Segment[batch_steps];

// A grid seen through a transfer function.
struct MediumView {
    GridView grid;
    const Vec4* integral;           // of opacity times colour, and of opacity, from the first entry up to each
    const Vec4* palette;            // linear colours
    const std::uint8_t* clearance;  // from each brick to the nearest with anything in it, as a Chebyshev distance
    float density;                  // the optical depth of a unit of length at full opacity
    float clear_from, clear_to;     // the widest run of levels that have no opacity

    WARPGLASS_HD Vec3 colour(float level) const {
        return palette[static_cast<int>(clamp(level, 0.0F, 1.0F) * table_entries)].xyz;
    }
    WARPGLASS_HD int clearance_of(int3 brick) const { return clearance[grid.bricks.index(brick.x, brick.y, brick.z)]; }

    // Calls visit(batch) from front to back for all that may not be clear, until that returns false. It starts
    // after `taken` steps, and returns the steps from which to go on, which are infinite at the end of the ray.
    template <class Visit>
    WARPGLASS_HD float march(const Ray& ray, float voxels_per_step, Visit visit, float taken = 0) const {
        const RaySpan span(grid, ray);
        if (!(span.enter < span.leave)) return INFINITY;
        const float step = span.step(voxels_per_step);
        const float steps_per_length = 1 / step;
        const float steps = span.steps(steps_per_length);
        const auto distance = [&](float count) { return min(span.enter + count * step, span.leave); };

        // It leaps by whole steps, so that the samples fall where they would have.
        const auto leap = [&](float from) {
            for (float probe = from; probe < steps; probe = from + 1) {
                const int3 brick = grid.brick_at(span.ray.at(distance(probe)));
                const int reach = clearance_of(brick);
                if (reach < least_leap) break;
                const float leap_end = span.leave_bricks(brick, reach);
                if (leap_end >= span.leave) return steps;
                from = max(static_cast<float>(static_cast<int>((leap_end - span.enter) * steps_per_length)), probe);
            }
            return from;
        };
        // A batch is fetched while the one before it is integrated. Its first level is the last of that one, or else
        // new.
        float ahead[batch_steps + 1]{};
        const auto fetch = [&](float from, bool has_leapt) {
            ahead[0] = has_leapt ? grid.sample(span.ray.at(distance(from))) : ahead[batch_steps];
            float ends[batch_steps];
            for (int i = 0; i < batch_steps; ++i) ends[i] = distance(from + static_cast<float>(i + 1));
            grid.sample(span.ray, ends, ahead + 1);
        };

        taken = leap(taken);
        if (taken < steps) fetch(taken, true);
        for (float next = 0; taken < steps; taken = next) {
            next = leap(taken + batch_steps);
            float levels[batch_steps + 1];
            for (int i = 0; i <= batch_steps; ++i) levels[i] = ahead[i];
            if (next < steps) fetch(next, next != taken + batch_steps);

            float lowest = 1, highest = 0;
            for (const float level : levels) {
                lowest = min(lowest, level);
                highest = max(highest, level);
            }
            if (lowest < clear_from || highest >= clear_to) {
                Batch batch;
                Reading from = read(levels[0]);
                for (int i = 0; i < batch_steps; ++i) {
                    const Reading to = read(levels[i + 1]);
                    const float start = distance(taken + static_cast<float>(i));
                    batch[i] = segment(from, to, start, distance(taken + static_cast<float>(i + 1)) - start);
                    from = to;
                }
                if (!visit(batch)) return next;
            }
        }
        return INFINITY;
    }

    // The optical depth of a unit of length over which the level runs evenly from one of these to the other.
    WARPGLASS_HD float extinction(float from, float to) const { return segment(read(from), read(to), 0, 1).depth; }

    // It stops counting once past `enough`.
    WARPGLASS_HD float optical_depth(const Ray& ray, float voxels_per_step, float enough) const {
        float depth = 0;
        march(ray, voxels_per_step, [&](const Batch& batch) {
            for (const Segment& segment : batch) depth += segment.depth;
            return depth < enough;
        });
        return depth;
    }

private:
    // In bricks. A warp waits for each of its lanes' leaps, and a short one gains no more than the samples beside it.
#ifdef __CUDA_ARCH__
    static constexpr int least_leap = 3;
#else
    static constexpr int least_leap = 1;
#endif

    struct Reading {
        float entry;
        Vec4 integral, slope;
    };

    WARPGLASS_HD Reading read(float level) const {
        const float entry = level * table_entries;
        const int below = clamp(static_cast<int>(entry), 0, table_entries);
        const float share = entry - static_cast<float>(below);
        const Vec4 low = integral[below];
        const Vec4 high = integral[below + 1];
        const Vec4 slope{high.xyz - low.xyz, high.w - low.w};
        return {entry, {low.xyz + slope.xyz * share, low.w + slope.w * share}, slope};
    }

    WARPGLASS_HD Segment segment(const Reading& from, const Reading& to, float start, float length) const {
        const float rise = to.entry - from.entry;
        const bool level = std::abs(rise) < 0.5F;  // then the difference of the integrals would be mostly rounding
        const float scale = density * length * (level ? 1 : quick_inverse(rise));
        return {start, length, rise, (level ? to.slope.xyz : to.integral.xyz - from.integral.xyz) * scale,
                (level ? to.slope.w : to.integral.w - from.integral.w) * scale};
    }
};

}  // namespace warpglass::volume
