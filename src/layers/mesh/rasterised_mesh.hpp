#pragma once

#include "compute/late_value.hpp"
#include "kernels/mesh/rasteriser.hpp"
#include "layers/mesh/mesh_camera.hpp"
#include "views/texel_pass.hpp"
#include "views/view_context.hpp"

namespace warpglass {

// The picture that kernels draw a mesh into, and its way from there to OpenGL.
class RasterisedMesh {
public:
    // Throws OutOfMemory.
    RasterisedMesh(const ViewContext& context, Size picture);

    Size picture() const { return image_.size(); }
    Use output() { return image_; }
    // Call it whenever the triangles change.
    void invalidate() { late_work_.invalidate(); }
    // False until it is known that the last frame lacked nothing.
    bool is_complete() const { return late_work_.is_current(); }

    // The result lasts until the next call.
    mesh::Visibility write(const Frame& frame, const MeshCamera& camera, const mesh::Triangles& triangles,
                           const mesh::VertexSource& source);
    void draw(const MeshCamera& camera, MeshTarget target) const;

private:
    // Returns true if another frame would now draw more.
    bool make_room();

    const Stream& stream_;
    bool is_interactive_;
    std::function<void(const std::string&)> warn_;
    mesh::Rasteriser rasteriser_;
    Image<float2> image_;
    TexelPass with_depth_{"mesh/rasterised.frag"}, alone_{"mesh/rasterised_alone.frag"};

    LateValue<mesh::LargeWork> late_work_;
    std::pair<glm::mat4, Placement> last_seen_{};
    bool has_warned_ = false;
};

}  // namespace warpglass
