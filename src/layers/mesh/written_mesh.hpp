#pragma once

#include <memory>

#include "layers/mesh/rasterised_mesh.hpp"
#include "layers/mesh/renderer_choice.hpp"
#include "layers/mesh/vbo_mesh.hpp"

namespace warpglass {

// A mesh that a layer's own kernels write in every frame, such as a height map or an isosurface. It lies in OpenGL's
// buffers or in the device's memory, as its renderer needs.
class WrittenMesh {
public:
    struct Layout {
        MeshRenderer renderer = MeshRenderer::automatic;
        std::size_t vertices = 0, faces = 0;
        Size picture;
    };

    // Its vertices have colours of their own. It holds nothing until reserve() is called.
    WrittenMesh(const ViewContext& context, bool is_lit) : context_(context), is_lit_(is_lit) {}

    const Layout& layout() const { return layout_; }
    // Call it whenever the mesh changes, outside a frame. If it throws OutOfMemory, all goes on as it was.
    void reserve(const Layout& layout);
    // For a change within a frame.
    void invalidate() {
        if (rasterised_) rasterised_->invalidate();
    }
    void add_outputs(std::vector<Use>& outputs);
    bool is_rasterised() const { return rasterised_ != nullptr; }
    bool is_complete() const { return !rasterised_ || rasterised_->is_complete(); }

    // fill(vertices, faces) queues the kernels.
    void write(const Frame& frame, const MeshCamera& camera,
               const std::function<void(BufferView<MeshVertex>, BufferView<uint3>)>& fill);
    void draw(const MeshCamera& camera, MeshTarget target) const;

    // As the last frame wrote them.
    std::vector<MeshVertex> download_vertices() const;
    std::vector<uint3> download_faces() const;

private:
    ViewContext context_;
    bool is_lit_;
    Layout layout_;
    std::unique_ptr<VboMesh> buffers_;
    std::unique_ptr<RasterisedMesh> rasterised_;
    Array<MeshVertex> vertices_;
    Array<uint3> faces_;
};

}  // namespace warpglass
