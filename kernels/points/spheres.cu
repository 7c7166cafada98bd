#include "kernels/points/spheres.hpp"

#include "kernels/values/picking.hpp"
#include "warpglass/compute/generate.hpp"

namespace warpglass::points {
namespace {

struct MakeSphere {
    PlacedPoints points;
    Colouring colours;

    WARPGLASS_HD Sphere operator()(std::size_t index) const {
        const Vec3 centre = points(static_cast<std::int64_t>(index));
        return is_finite(dot(centre, centre)) ? Sphere{centre, to_pixel(colours(static_cast<std::int64_t>(index)))}
                                              : Sphere{};
    }
};

struct PickSphere {
    PlacedPoints points;
    Projection projection;
    float radius;
    float2 position;
    std::uint64_t* nearest;

    WARPGLASS_HD void operator()(std::size_t index) const {
        constexpr float min_reach = 3;
        const Vec3 at = projection.place(points(static_cast<std::int64_t>(index)));
        const float gap = length({at.x - position.x, at.y - position.y, 0});
        if (!(at.z > projection.min_depth && gap <= max(radius / at.z, min_reach))) return;
        // Among spheres at one depth, as in two dimensions, the closest to the pointer wins.
        atomic_max(nearest, depth_key(at.z * (1 + 1e-4F * gap), static_cast<std::uint32_t>(index)));
    }
};

}  // namespace

void write_spheres(const Stream& stream, const PlacedPoints& points, const Colouring& colours,
                   BufferView<Sphere> spheres) {
    generate(stream, spheres, MakeSphere{points, colours});
}

void pick_sphere(const Stream& stream, const PlacedPoints& points, const Projection& projection, float radius,
                 float2 position, std::uint64_t* nearest) {
    for_each(stream, static_cast<std::size_t>(points.count()),
             PickSphere{points, projection, radius, position, nearest});
}

}  // namespace warpglass::points
