#include "scenes/arrays/program_camera.hpp"

#include <glm/gtc/type_ptr.hpp>

#include "state/parameter_lists.hpp"

namespace warpglass {
namespace {

UpAxis up_of(const protocol::Pose& pose) {
    return pose.has_y_up != 0 ? UpAxis::y : UpAxis::z;
}

glm::dvec3 to_eye(const protocol::Pose& pose) {
    return glm::make_vec3(pose.position.data()) - glm::make_vec3(pose.target.data());
}

// Yaw and pitch, in radians.
glm::dvec2 angles_of(const protocol::Pose& pose, UpAxis up) {
    const glm::dvec3 way = glm::dmat3(upright(up)) * to_eye(pose);
    return {std::atan2(way.x, way.z), std::clamp(std::atan2(way.y, std::hypot(way.x, way.z)), -1.57, 1.57)};
}

OrbitCamera first_orbit(const protocol::Pose& pose) {
    const glm::vec2 angles = angles_of(pose, up_of(pose));
    return {.yaw = angles.x, .pitch = angles.y, .field_of_view = static_cast<float>(glm::radians(pose.fov))};
}

}  // namespace

protocol::Pose pose_of(const Viewpoint& viewpoint) {
    const OrbitCamera& orbit = viewpoint.orbit.value();
    const auto in_data = [&](glm::vec3 place) {
        const glm::dvec3 data = viewpoint.unplaced(glm::transpose(glm::mat3(viewpoint.to_world())) * place);
        return std::array{data.x, data.y, data.z};
    };
    return {in_data(orbit.eye()), in_data(orbit.target),
            glm::degrees(orbit.opened_for(viewpoint.picture).field_of_view), viewpoint.up == UpAxis::y};
}

std::string camera_text(const protocol::Pose& pose, UpAxis up) {
    const glm::dvec2 angles = glm::degrees(angles_of(pose, up));
    return number_list_text(
        {angles.x, angles.y, glm::length(to_eye(pose)), pose.target[0], pose.target[1], pose.target[2]}, 15);
}

ProgramCamera::ProgramCamera(const protocol::Pose& pose)
    : first_(pose), orbit_(first_orbit(pose), {.min_distance = 1e-3F, .max_distance = 1e3F}, up_of(pose)) {}

protocol::Pose ProgramCamera::pose() const {
    if (!has_moved_) return first_;
    const double scale = 1 / glm::length(to_eye(first_));
    const auto [x, y, z] = first_.target;
    protocol::Pose pose = pose_of({.picture = {2, 1},
                                   .viewport = {},
                                   .placement = {{x, y, z}, {scale, scale, scale}},
                                   .orbit = orbit_.camera(),
                                   .up = orbit_.up()});
    pose.fov = first_.fov;
    return pose;
}

}  // namespace warpglass
