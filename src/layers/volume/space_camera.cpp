#include "layers/volume/space_camera.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include "views/camera/orbit_controller.hpp"

namespace warpglass::volume {
VolumeCamera::VolumeCamera(const Viewpoint& viewpoint, const Box& box, const glm::mat3& turn)
    : orbit(viewpoint.orbit.value()), up(viewpoint.up), from_world(glm::inverse(turn)) {
    const Placement& placement = viewpoint.placement;
    glm::vec3 middle;
    for (int axis = 0; axis < 3; ++axis)
        middle[axis] = static_cast<float>((box.at(axis).middle() - placement.origin[axis]) * placement.scale[axis]);
    unit =
        std::clamp(static_cast<float>(std::max({box[0].width(), box[1].width(), box[2].width()}) * placement.scale[0]),
                   1e-6F, 1e6F);
    middle = glm::clamp(middle, -1e6F, 1e6F);
    orbit.target = (orbit.target - glm::mat3(upright(up)) * middle) / unit;
    orbit.distance /= unit;
    of_mesh = {viewpoint, glm::scale(glm::translate(glm::mat4(1), middle), glm::vec3(unit)) * glm::mat4(turn)};
}

RayCamera ray_camera(const VolumeCamera& camera, Size picture) {
    const OrbitCamera& orbit = camera.orbit;
    const auto to_volume = [&](glm::vec3 v) {
        v = camera.from_world * (camera.up == UpAxis::y ? v : glm::vec3(v.x, -v.z, v.y));
        return Vec3{v.x, v.y, v.z};
    };
    const glm::mat3 axes = glm::transpose(glm::mat3(orbit.view()));
    const float height = 2 * std::tan(orbit.opened_for(picture).field_of_view / 2);
    return {to_volume(orbit.eye()), to_volume(-axes[2]), to_volume(axes[0] * height * aspect(picture)),
            to_volume(axes[1] * height)};
}

void draw_box_edges(Overlay& overlay, const VolumeCamera& camera, Vec3 extent) {
    const OrbitCamera& orbit = camera.orbit;
    const glm::mat4 to_clip = camera.of_mesh.viewpoint.projection() * camera.of_mesh.view();
    const glm::vec3 half = glm::vec3(extent.x, extent.y, extent.z) / 2.0F;
    const glm::vec3 eye = camera.from_world * glm::transpose(glm::mat3(upright(camera.up))) * orbit.eye();
    const auto position_of = [size = Rect::of(overlay.picture()).size()](glm::vec4 clip) {
        return size * (glm::vec2(clip.x, -clip.y) / clip.w + 1.0F) / 2.0F;
    };
    const float near = camera.unit * orbit.distance / 50;
    for (int edge = 0; edge < 12; ++edge) {
        const int along = edge / 4, first = (along + 1) % 3, second = (along + 2) % 3;
        glm::vec3 middle(0), reach(0);
        middle[first] = (edge & 1) != 0 ? half[first] : -half[first];
        middle[second] = (edge & 2) != 0 ? half[second] : -half[second];
        reach[along] = half[along];
        glm::vec4 from = to_clip * glm::vec4(middle - reach, 1), to = to_clip * glm::vec4(middle + reach, 1);
        if (from.w > to.w) std::swap(from, to);
        if (to.w <= near) continue;
        if (from.w < near) from += (to - from) * ((near - from.w) / (to.w - from.w));
        const bool is_in_front = eye[first] / middle[first] > 1 || eye[second] / middle[second] > 1;
        overlay.line(position_of(from), position_of(to), overlay.hairline(),
                     {glm::vec3(overlay.inks().label), is_in_front ? 0.38F : 0.13F});
    }
}

}  // namespace warpglass::volume
