// Rays that go from voxel to voxel, to find one of them exactly.
#pragma once

#include "kernels/values/queries.hpp"
#include "kernels/volume/march.hpp"
#include "kernels/volume/ray_camera.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass::volume {

struct NotFiniteMarks {
    Vec3 infinity_colour;
    float opacity;  // of a voxel
    float halo;     // the opacity of the brick around it, which shows one that is smaller than a pixel
};

// Draws the voxels that are not finite as cubes, with premultiplied alpha. The grid must hold these voxels.
void draw_not_finite(const Stream& stream, const GridView& grid, const Voxels& voxels, const NotFiniteMarks& marks,
                     const RayCamera& camera, ImageView<uchar4> image);

// Which of the voxels on a ray is seen.
struct PickRule {
    enum class Kind { greatest, first_above, median_of_light };

    Kind kind = Kind::greatest;
    int level = 0;  // for first_above
    bool prefers_not_finite = false;
};

// The result has one element and its (x, y, z), or no element if the ray sees none.
class VoxelQuery : public Query<ProbedElements> {
public:
    using Query::Query;

    // The medium's grid must hold this array.
    void request(const MediumView& medium, const ArrayView& array, const Ray& ray, PickRule rule);
};

}  // namespace warpglass::volume
