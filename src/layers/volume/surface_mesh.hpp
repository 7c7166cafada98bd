#pragma once

#include "compute/late_value.hpp"
#include "kernels/volume/isosurface.hpp"
#include "layers/mesh/written_mesh.hpp"

namespace warpglass::volume {

struct SurfaceTriangles {
    std::vector<Vec3> places;
    std::vector<unsigned> indices;
};

// An isosurface in buffers that kernels write, and that grow with it.
class SurfaceMesh {
public:
    SurfaceMesh(const ViewContext& context, Lattice size);

    // Call it before the rest. If it throws OutOfMemory, all goes on as it was.
    void configure(MeshRenderer renderer, Size picture);
    // Queues the search for the surface.
    void find(const GridView& grid, float threshold);
    // Fits the buffers to the surface. If it may not wait, they fit an earlier one, and a surface that has grown by
    // more than a quarter since then lacks its top for a frame or two.
    void fit_buffers(bool may_wait);
    bool is_counted() const { return counted_version_ == version_; }
    Isosurface::Counts counts() const { return counts_; }

    bool is_still() const { return is_counted() && mesh_.is_complete(); }

    void add_outputs(std::vector<Use>& outputs) { mesh_.add_outputs(outputs); }
    void write(const Frame& frame, const MediumView& medium, const LightView& light, const MeshCamera& camera,
               Vec3 eye);
    void draw(const MeshCamera& camera, MeshTarget target) const { mesh_.draw(camera, target); }
    // As the last frame wrote them. Throws InputError if there are none, or that was only a part.
    SurfaceTriangles download() const;

private:
    void adopt(Isosurface::Counts counts, std::uint64_t version);

    const Stream& stream_;
    std::function<void(const std::string&)> warn_;
    bool has_warned_ = false;
    Isosurface surface_;
    Isosurface::Counts counts_;
    LateValue<Isosurface::Counts> late_counts_;
    // These count the calls of find().
    std::uint64_t version_ = 0;
    std::uint64_t requested_version_ = 0;
    std::uint64_t counted_version_ = 0;

    WrittenMesh mesh_;
};

}  // namespace warpglass::volume
