#pragma once

#include "kernels/field/surface.hpp"
#include "kernels/values/picking.hpp"
#include "layers/mesh/mesh_renderer.hpp"
#include "spaces/viewpoint.hpp"
#include "views/view_context.hpp"

namespace warpglass {

// The buffers that draw a field as a height map.
class FieldSurface {
public:
    // Throws OutOfMemory.
    FieldSurface(const ViewContext& context, Size field);

    Size field_size() const { return field_; }
    // Of the pyramid level that the vertices sample.
    float detail() const;
    Use output() { return vertices_; }

    // With a ray, it also looks for the pixel under it.
    void write(const Frame& frame, const field::Shading& shading, const field::Mask& mask, float relief,
               std::optional<Ray> ray);
    void draw(const Viewpoint& viewpoint);
    // It arrives a frame or two after write().
    std::optional<int2> picked_pixel();

private:
    const Stream& stream_;
    Size field_, grid_;
    Buffer<MeshVertex> vertices_;
    gl::Buffer indices_;
    MeshRenderer renderer_;
    PickQuery pick_;
};

}  // namespace warpglass
