#pragma once

#include "kernels/field/surface.hpp"
#include "kernels/values/picking.hpp"
#include "layers/mesh/written_mesh.hpp"

namespace warpglass {

// Draws a field as a height map.
class FieldSurface {
public:
    FieldSurface(const ViewContext& context, Size field);

    Size field_size() const { return field_; }
    // Of the pyramid level that the vertices sample.
    float detail() const;
    // Call it before the rest, and whenever the field changes. If it throws OutOfMemory, all goes on as it was.
    void reserve(MeshRenderer renderer, Size picture);
    std::span<const Use> outputs();
    // The heights have changed.
    void invalidate() { mesh_.invalidate(); }
    bool is_rasterised() const { return mesh_.is_rasterised(); }
    bool is_still() const { return mesh_.is_complete(); }

    // With a pointer, it also looks for the pixel under it.
    void write(const Frame& frame, const field::Shading& shading, const field::Mask& mask, float relief,
               const Viewpoint& viewpoint);
    void draw(const Viewpoint& viewpoint, MeshTarget target);
    // It arrives a frame or two after write().
    std::optional<int2> picked_pixel();

private:
    const Stream& stream_;
    Size field_, grid_;
    WrittenMesh mesh_;
    std::vector<Use> outputs_;
    PickQuery pick_;
};

}  // namespace warpglass
