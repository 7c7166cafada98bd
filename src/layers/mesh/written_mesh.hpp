#pragma once

#include "layers/mesh/mesh_output.hpp"

namespace warpglass {

// A mesh that a layer's own kernels write in every frame, such as a height map or an isosurface. It lies in OpenGL's
// buffers or in the device's memory, as its renderer needs.
class WrittenMesh {
public:
    // Its vertices have colours of their own. It holds nothing until reserve() is called.
    WrittenMesh(const ViewContext& context, bool is_lit) : context_(context), is_lit_(is_lit) {}

    const MeshLayout& layout() const { return layout_; }
    // Call it whenever the mesh changes, outside a frame. If it throws OutOfMemory, all goes on as it was.
    void reserve(const MeshLayout& layout);
    // For a change within a frame.
    void invalidate() { output_.invalidate(); }
    void add_outputs(std::vector<Use>& outputs) const { output_.add_to(outputs); }
    bool is_rasterised() const { return output_.rasterised() != nullptr; }
    bool is_complete() const { return output_.is_complete(); }

    // fill(vertices, faces) queues the kernels.
    void write(const Frame& frame, const MeshCamera& camera,
               const std::function<void(BufferView<MeshVertex>, BufferView<uint3>)>& fill);
    void draw(const MeshCamera& camera, MeshTarget target) const { output_.draw(camera, {.is_lit = is_lit_}, target); }

    // As the last frame wrote them.
    std::vector<MeshVertex> download_vertices() const;
    std::vector<uint3> download_faces() const;

private:
    ViewContext context_;
    bool is_lit_;
    MeshLayout layout_;
    MeshOutput output_;
    // These two are empty unless the mesh is rasterised.
    Array<MeshVertex> vertices_;
    Array<uint3> faces_;
};

}  // namespace warpglass
