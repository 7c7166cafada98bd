#pragma once

#include <memory>

#include "layers/mesh/rasterised_mesh.hpp"
#include "layers/mesh/renderer_choice.hpp"
#include "layers/mesh/vbo_mesh.hpp"

namespace warpglass {

struct MeshLayout {
    MeshRenderer renderer = MeshRenderer::automatic;
    std::size_t vertices = 0, faces = 0;
    Size picture;
};

// What kernels write for a mesh: the buffers that OpenGL draws, or the picture of their own rasteriser. It starts with
// neither.
class MeshOutput {
public:
    // An output that shares what fits of this one, so a caller can allocate all else before it gives this one up.
    // No frame may be open. Throws OutOfMemory.
    [[nodiscard]] MeshOutput fitted(const ViewContext& context, const MeshLayout& layout) const;

    // At most one of these is not null.
    VboMesh* buffers() const { return buffers_.get(); }
    RasterisedMesh* rasterised() const { return rasterised_.get(); }

    // Call it whenever the triangles change.
    void invalidate();
    bool is_complete() const { return !rasterised_ || rasterised_->is_complete(); }
    void add_to(std::vector<Use>& outputs) const;
    void draw(const MeshCamera& camera, const mesh::VertexSource& source, MeshTarget target) const;

private:
    std::shared_ptr<VboMesh> buffers_;
    std::shared_ptr<RasterisedMesh> rasterised_;
};

}  // namespace warpglass
