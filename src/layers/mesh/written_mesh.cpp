#include "layers/mesh/written_mesh.hpp"

namespace warpglass {

void WrittenMesh::reserve(const MeshLayout& layout) {
    MeshOutput output = output_.fitted(context_, layout);
    if (output.rasterised() == nullptr) {
        vertices_ = {};
        faces_ = {};
    } else if (layout.vertices != vertices_.size() || layout.faces != faces_.size()) {
        Array<MeshVertex> vertices(context_.stream, layout.vertices);
        faces_ = Array<uint3>(context_.stream, layout.faces);
        vertices_ = std::move(vertices);
    }
    output_ = std::move(output);
    layout_ = layout;
}

void WrittenMesh::write(const Frame& frame, const MeshCamera& camera,
                        const std::function<void(BufferView<MeshVertex>, BufferView<uint3>)>& fill) {
    if (VboMesh* buffers = output_.buffers()) return fill(frame[buffers->vertices], frame[buffers->faces]);
    fill({vertices_.data(), vertices_.size()}, {faces_.data(), faces_.size()});
    const int device = context_.stream.device().index();
    const ArrayView floats =
        ArrayView::dense(vertices_.data(), ElementType::float32,
                         {static_cast<std::int64_t>(vertices_.size()), sizeof(MeshVertex) / sizeof(float)}, device);
    const ArrayView faces =
        ArrayView::dense(faces_.data(), ElementType::uint32, {static_cast<std::int64_t>(faces_.size()), 3}, device);
    output_.rasterised()->write(frame, camera, {{floats.slice(1, 0, 3), {}}, faces},
                                {.written = vertices_.data(), .is_lit = is_lit_});
}

std::vector<MeshVertex> WrittenMesh::download_vertices() const {
    return is_rasterised() ? vertices_.download(context_.stream) : output_.buffers()->vertices.read();
}

std::vector<uint3> WrittenMesh::download_faces() const {
    return is_rasterised() ? faces_.download(context_.stream) : output_.buffers()->faces.read();
}

}  // namespace warpglass
