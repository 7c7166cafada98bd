#include "layers/mesh/rasterised_mesh.hpp"

#include <glm/matrix.hpp>

#include "kernels/mesh/shading.hpp"

namespace warpglass {

RasterisedMesh::RasterisedMesh(const ViewContext& context, Size picture)
    : stream_(context.stream),
      is_interactive_(context.is_interactive),
      rasteriser_(stream_, picture),
      image_(context.interop, picture),
      late_work_(stream_.device()) {}

mesh::Visibility RasterisedMesh::write(const Frame& frame, const MeshCamera& camera, const mesh::Triangles& triangles,
                                       const mesh::VertexSource& source) {
    const glm::mat4 view = camera.view(), to_clip = camera.viewpoint.projection() * view;
    is_work_unasked_ |= std::exchange(last_to_clip_, to_clip) != to_clip;
    const bool has_answer = late_work_.idle();
    if (has_answer && late_work_.latest()) rasteriser_.make_room(late_work_.latest().value());
    is_complete_ = has_answer && !is_work_unasked_;

    const points::Projection projection = camera.viewpoint.to_pixels(camera.placed_from_own);
    mesh::Visibility visibility = rasteriser_.rasterise(triangles, source, projection);
    if (has_answer && std::exchange(is_work_unasked_, false)) {
        late_work_.request(stream_, rasteriser_.work());
        if (!is_interactive_) {
            stream_.synchronize();
            if (!rasteriser_.make_room(late_work_.latest().value()))
                visibility = rasteriser_.rasterise(triangles, source, projection);
            is_complete_ = true;
        }
    }

    const auto row = [rows = glm::transpose(view)](int index) {
        return Vec4{{rows[index].x, rows[index].y, rows[index].z}, rows[index].w};
    };
    mesh::shade(stream_, visibility, source, {row(0), row(1), row(2), 1 / camera.viewpoint.focal_length()},
                frame[image_]);
    return visibility;
}

void RasterisedMesh::draw(const MeshCamera& camera, MeshTarget target) const {
    if (target == MeshTarget::shared)
        return with_depth_.draw(image_,
                                [&](const Shader& shader) { shader.set("projection", camera.viewpoint.projection()); });
    if (target == MeshTarget::own) enable_blending();
    const Vec3 page = camera.viewpoint.style.inks().background;
    alone_.draw(image_, [&](const Shader& shader) {
        shader.set("background", glm::vec4(page.x, page.y, page.z, target == MeshTarget::blank ? 1 : 0));
    });
    glDisable(GL_BLEND);
}

}  // namespace warpglass
