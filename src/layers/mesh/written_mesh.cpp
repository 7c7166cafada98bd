#include "layers/mesh/written_mesh.hpp"

namespace warpglass {

void WrittenMesh::reserve(const Layout& layout) {
    const bool has_same_counts = layout.vertices == layout_.vertices && layout.faces == layout_.faces;
    if (choose_mesh_renderer(context_, layout.renderer, layout.faces) == MeshRenderer::vbo) {
        if (!buffers_ || !has_same_counts)
            buffers_ = std::make_unique<VboMesh>(context_.interop, layout.vertices, layout.faces);
        rasterised_.reset();
        vertices_ = {};
        faces_ = {};
    } else {
        auto resized = rasterised_ && rasterised_->picture() == layout.picture
                           ? nullptr
                           : std::make_unique<RasterisedMesh>(context_, layout.picture);
        if (!rasterised_ || !has_same_counts) {
            Array<MeshVertex> vertices(context_.stream, layout.vertices);
            faces_ = Array<uint3>(context_.stream, layout.faces);
            vertices_ = std::move(vertices);
        }
        if (resized) rasterised_ = std::move(resized);
        rasterised_->invalidate();
        buffers_.reset();
    }
    layout_ = layout;
}

void WrittenMesh::add_outputs(std::vector<Use>& outputs) {
    if (buffers_) outputs.insert(outputs.end(), {buffers_->vertices, buffers_->faces});
    if (rasterised_) outputs.push_back(rasterised_->output());
}

void WrittenMesh::write(const Frame& frame, const MeshCamera& camera,
                        const std::function<void(BufferView<MeshVertex>, BufferView<uint3>)>& fill) {
    if (buffers_) return fill(frame[buffers_->vertices], frame[buffers_->faces]);
    fill({vertices_.data(), vertices_.size()}, {faces_.data(), faces_.size()});
    const int device = context_.stream.device().index();
    const ArrayView floats =
        ArrayView::dense(vertices_.data(), ElementType::float32,
                         {static_cast<std::int64_t>(vertices_.size()), sizeof(MeshVertex) / sizeof(float)}, device);
    const ArrayView faces =
        ArrayView::dense(faces_.data(), ElementType::uint32, {static_cast<std::int64_t>(faces_.size()), 3}, device);
    rasterised_->write(frame, camera, {{floats.slice(1, 0, 3), {}}, faces},
                       {.written = vertices_.data(), .is_lit = is_lit_});
}

void WrittenMesh::draw(const MeshCamera& camera, MeshTarget target) const {
    buffers_ ? buffers_->draw(camera, {.is_lit = is_lit_}, target) : rasterised_->draw(camera, target);
}

std::vector<MeshVertex> WrittenMesh::download_vertices() const {
    return buffers_ ? buffers_->vertices.read() : vertices_.download(context_.stream);
}

std::vector<uint3> WrittenMesh::download_faces() const {
    return buffers_ ? buffers_->faces.read() : faces_.download(context_.stream);
}

}  // namespace warpglass
