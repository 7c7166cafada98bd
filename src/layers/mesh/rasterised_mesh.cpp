#include "layers/mesh/rasterised_mesh.hpp"

#include <glm/matrix.hpp>

#include "kernels/mesh/shading.hpp"

namespace warpglass {

RasterisedMesh::RasterisedMesh(const ViewContext& context, Size picture)
    : stream_(context.stream),
      is_interactive_(context.is_interactive),
      warn_(context.warn),
      rasteriser_(stream_, picture),
      image_(context.interop, picture),
      late_work_(stream_.device()) {}

bool RasterisedMesh::make_room() {
    using Room = mesh::Rasteriser::Room;
    const Room room = rasteriser_.make_room(late_work_.latest().value_or(mesh::LargeWork{}));
    if (room == Room::exhausted && !std::exchange(has_warned_, true))
        warn_("only a part of the mesh is drawn, since too many of its triangles are long: check its indices");
    return room == Room::grown;
}

mesh::Visibility RasterisedMesh::write(const Frame& frame, const MeshCamera& camera, const mesh::Triangles& triangles,
                                       const mesh::VertexSource& source) {
    const glm::mat4 view = camera.view();
    const std::pair seen(camera.viewpoint.projection() * view, camera.viewpoint.placement);
    if (std::exchange(last_seen_, seen) != seen || !is_interactive_) late_work_.invalidate();
    const bool has_answer = late_work_.idle();
    if (has_answer) make_room();

    const points::Projection projection = camera.viewpoint.to_pixels(camera.placed_from_own);
    mesh::Visibility visibility = rasteriser_.rasterise(triangles, source, projection);
    if (has_answer && late_work_.is_due()) {
        late_work_.request(stream_, rasteriser_.work());
        if (!is_interactive_) {
            stream_.synchronize();
            if (make_room()) visibility = rasteriser_.rasterise(triangles, source, projection);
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
