#include "layers/mesh/mesh_output.hpp"

namespace warpglass {

MeshOutput MeshOutput::fitted(const ViewContext& context, const MeshLayout& layout) const {
    MeshOutput next;
    if (choose_mesh_renderer(context, layout.renderer, layout.faces) == MeshRenderer::cuda) {
        const bool fits = rasterised_ && rasterised_->picture() == layout.picture;
        next.rasterised_ = fits ? rasterised_ : std::make_shared<RasterisedMesh>(context, layout.picture);
    } else if (buffers_ && buffers_->vertices.size() == layout.vertices && buffers_->faces.size() == layout.faces) {
        next.buffers_ = buffers_;
    } else {
        require_memory(context.stream.device(), layout.vertices * sizeof(MeshVertex) + layout.faces * sizeof(uint3));
        next.buffers_ = std::make_shared<VboMesh>(context.interop, layout.vertices, layout.faces);
    }
    next.invalidate();
    return next;
}

void MeshOutput::invalidate() {
    if (rasterised_) rasterised_->invalidate();
}

void MeshOutput::add_to(std::vector<Use>& outputs) const {
    if (buffers_) outputs.insert(outputs.end(), {buffers_->vertices, buffers_->faces});
    if (rasterised_) outputs.push_back(rasterised_->output());
}

void MeshOutput::draw(const MeshCamera& camera, const mesh::VertexSource& source, MeshTarget target) const {
    if (buffers_) buffers_->draw(camera, source, target);
    if (rasterised_) rasterised_->draw(camera, target);
}

}  // namespace warpglass
