#include "kernels/volume/picking.hpp"

#include "kernels/values/colour_maps.hpp"
#include "kernels/volume/for_each_ray.hpp"

namespace warpglass::volume {
namespace {

// A ray's way through one cell.
struct Crossing {
    int3 cell;
    float enter, leave;
    int axis;  // of the face that it comes in by
};

// Any place, NaN too, gives one of the cells.
WARPGLASS_HD int3 nearest_cell(Vec3 place, Lattice cells) {
    const auto along = [](float at, int count) {
        return static_cast<int>(clamp(at, 0.0F, static_cast<float>(count - 1)));
    };
    return {along(place.x, cells.x), along(place.y, cells.y), along(place.z, cells.z)};
}

// Calls visit(crossing) for each cell of `side` voxels along a part of a ray, until that returns false. Each step moves
// one index one way, and it stops at the lattice's end, so it is bounded for any ray.
template <class Visit>
WARPGLASS_HD void walk_cells(const RaySpan& span, float from, float to, float side, Lattice cells, Visit visit) {
    if (!(from < to)) return;
    const Vec3 inverse = span.inverse;
    const int3 way{inverse.x < 0 ? -1 : 1, inverse.y < 0 ? -1 : 1, inverse.z < 0 ? -1 : 1};
    const auto face = [&](int3 cell, float outwards) {
        return ((centre_of(cell) + corner_of(way) * outwards) * side - span.ray.origin) * inverse;
    };
    Crossing crossing{nearest_cell(span.ray.at(from) * (1 / side), cells), from, from, 0};
    const Vec3 entries = face(crossing.cell, -0.5F);
    crossing.axis = entries.x > max(entries.y, entries.z) ? 0 : entries.y > entries.z ? 1 : 2;
    for (int3& cell = crossing.cell; cells.contains(cell.x, cell.y, cell.z) && crossing.enter < to;) {
        const Vec3 exits = face(cell, 0.5F);
        crossing.leave = min(min(min(exits.x, exits.y), exits.z), to);
        if (crossing.leave > crossing.enter && !visit(crossing)) return;
        crossing.enter = max(crossing.enter, crossing.leave);
        crossing.axis = exits.x < min(exits.y, exits.z) ? 0 : exits.y < exits.z ? 1 : 2;
        cell = {cell.x + (crossing.axis == 0 ? way.x : 0), cell.y + (crossing.axis == 1 ? way.y : 0),
                cell.z + (crossing.axis == 2 ? way.z : 0)};
    }
}

struct NotFiniteHit {
    bool is_in_brick = false;
    float value = 0;  // finite if no voxel was hit
    Crossing voxel{};
};

WARPGLASS_HD NotFiniteHit first_not_finite(const GridView& grid, const Voxels& voxels, const RaySpan& span) {
    NotFiniteHit hit;
    walk_cells(span, span.enter, span.leave, brick_side, grid.bricks, [&](const Crossing& brick) {
        if (grid.has_not_finite[grid.bricks.index(brick.cell.x, brick.cell.y, brick.cell.z)] == 0) return true;
        walk_cells(span, brick.enter, brick.leave, 1, grid.size, [&](const Crossing& voxel) {
            hit = {true, voxels.working(voxels.element(voxel.cell)), voxel};
            return is_finite(hit.value);
        });
        return is_finite(hit.value);
    });
    return hit;
}

struct MarkNotFinite {
    GridView grid;
    Voxels voxels;
    NotFiniteMarks marks;
    RayCamera camera;
    ImageView<uchar4> image;

    WARPGLASS_HD void operator()(const Patch& patch) const {
        const NotFiniteHit hit = first_not_finite(grid, voxels, RaySpan(grid, camera.ray(patch.at())));
        Vec3 colour{1, 1, 1};
        float opacity = hit.is_in_brick ? marks.halo : 0;
        if (!is_finite(hit.value)) {
            const float shade = hit.voxel.axis == 2 ? 1 : hit.voxel.axis == 1 ? 0.85F : 0.7F;
            colour = (is_nan(hit.value) ? ColourScale::nan_colour() : marks.infinity_colour) * shade;
            opacity = marks.opacity;
        }
        uchar4 pixel = to_pixel(colour * opacity);
        pixel.w = to_byte(opacity * 255);
        patch.fill(image, pixel);
    }
};

struct Picked {
    bool is_found = false;
    int3 voxel{};
};

struct PickVoxel {
    MediumView medium;
    Voxels voxels;
    ElementType type;
    int bytes;
    Ray ray;
    PickRule rule;
    ProbedElements* result;

    // Levels tie wherever the window clamps them, so the values themselves are compared.
    WARPGLASS_HD Picked greatest(const RaySpan& span) const {
        Picked picked;
        double best = 0;
        walk_cells(span, span.enter, span.leave, 1, medium.grid.size, [&](const Crossing& voxel) {
            const double value = voxels.values.load<double>(voxels.element(voxel.cell));
            if (!is_finite(value) || (picked.is_found && value <= best)) return true;
            picked = {true, voxel.cell};
            best = value;
            return true;
        });
        return picked;
    }

    WARPGLASS_HD Picked first_above(const RaySpan& span) const {
        Picked picked;
        walk_cells(span, span.enter, span.leave, 1, medium.grid.size, [&](const Crossing& voxel) {
            picked = {medium.grid.level(voxel.cell) > rule.level, voxel.cell};
            return !picked.is_found;
        });
        return picked;
    }

    // Half of the light that the ray gathers comes from in front of this voxel.
    WARPGLASS_HD Picked median_of_light(const RaySpan& span) const {
        const float covered = 1 - decay(medium.optical_depth(ray, 1, 6));
        if (!(covered > 0.01F)) return {};
        float left = -std::log(1 - covered / 2), distance = span.enter;
        medium.march(ray, 1, [&](const Batch& batch) {
            for (const Segment& segment : batch) {
                if (left >= 0 && left < segment.depth) distance = segment.start + segment.length * left / segment.depth;
                left -= segment.depth;
            }
            return left >= 0;
        });
        // At a sharp edge that place may still lie in a clear voxel, which takes its opacity from the next.
        Picked picked{true, nearest_cell(span.ray.at(distance), medium.grid.size)};
        walk_cells(span, distance, min(distance + span.step(2), span.leave), 1, medium.grid.size,
                   [&](const Crossing& voxel) {
                       const float level = static_cast<float>(medium.grid.level(voxel.cell)) / top_level;
                       const bool is_clear = medium.extinction(level, level) <= 0;
                       if (!is_clear) picked.voxel = voxel.cell;
                       return is_clear;
                   });
        return picked;
    }

    WARPGLASS_HD Picked pick() const {
        const RaySpan span(medium.grid, ray);
        if (rule.prefers_not_finite) {
            const NotFiniteHit hit = first_not_finite(medium.grid, voxels, span);
            if (!is_finite(hit.value)) return {true, hit.voxel.cell};
        }
        if (rule.kind == PickRule::Kind::greatest) return greatest(span);
        return rule.kind == PickRule::Kind::first_above ? first_above(span) : median_of_light(span);
    }

    WARPGLASS_HD void operator()(std::size_t /*index*/) const {
        const Picked picked = pick();
        result->count = picked.is_found ? 1 : 0;
        result->types[0] = type;
        result->indices[0] = picked.voxel.x;
        result->indices[1] = picked.voxel.y;
        result->indices[2] = picked.voxel.z;
        const std::byte* element = voxels.element(picked.voxel);
        for (int at = 0; at < bytes; ++at) result->elements[0].bytes[at] = element[at];
    }
};

}  // namespace

void draw_not_finite(const Stream& stream, const GridView& grid, const Voxels& voxels, const NotFiniteMarks& marks,
                     const RayCamera& camera, ImageView<uchar4> image) {
    if (lattice_of(voxels.values.array) != grid.size) throw UsageError("the array is not of the grid's size");
    for_each_ray(stream, image.size(), camera, grid, 1, MarkNotFinite{grid, voxels, marks, camera, image});
}

void VoxelQuery::request(const MediumView& medium, const ArrayView& array, const Ray& ray, PickRule rule) {
    if (lattice_of(array) != medium.grid.size) throw UsageError("the array is not of the grid's size");
    if (!is_idle()) return;
    for_each(stream_, 1,
             PickVoxel{medium, Voxels::of(array, {}), array.type, static_cast<int>(size_of(array.type)), ray, rule,
                       on_device_.data()});
    send();
}

}  // namespace warpglass::volume
