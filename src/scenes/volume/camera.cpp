#include "scenes/volume/camera.hpp"
#include "views/camera/orbit_controller.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/matrix.hpp>

namespace warpglass::volume {
namespace {

constexpr float nearest = 0.02F;
constexpr float farthest = 12;

// The orbit has y up, and the volume z.
Vec3 to_volume(glm::vec3 v) {
    return {v.x, -v.z, v.y};
}

// A narrow picture sees more above and below, so that it keeps the volume's width in view.
OrbitCamera fitted(OrbitCamera orbit, Size picture) {
    constexpr float narrowest = 1.35F;
    orbit.field_of_view =
        2 * std::atan(std::tan(orbit.field_of_view / 2) * std::max(narrowest / aspect(picture), 1.0F));
    return orbit;
}

bool steers(const Pointer& pointer) {
    const bool held = pointer.left || pointer.right || pointer.middle;
    return pointer.scroll != 0 || (held && pointer.motion != glm::vec2(0));
}

}  // namespace

Camera Camera::on_the_lily() {
    return {{.target = {0, -0.38F, 0}, .distance = 1.56F, .pitch = 0.58F, .field_of_view = 0.52F}};
}

Camera Camera::on_a_box(Vec3 extent) {
    return {{.distance = 0.5F + 1.5F * length(extent), .yaw = 0.5F, .pitch = 0.4F, .field_of_view = 0.52F}};
}

bool Camera::steer(const Pointer& pointer) {
    const OrbitLimits limits{.min_distance = nearest, .max_distance = farthest, .min_pitch = -1.56F, .reach = 1};
    OrbitController controller(orbit, limits);
    controller.steer(pointer);
    orbit = controller.camera();
    return steers(pointer);
}

bool Camera::steer_slice(const Pointer& pointer) {
    // Zooming keeps the place under the pointer where it is.
    const glm::vec2 from_centre = pointer.device_coordinates() * glm::vec2(aspect(pointer.picture), 1) / 2.0F;
    const float height = std::clamp(slice_height * std::pow(0.88F, pointer.scroll), nearest / 10, farthest);
    slice_centre += from_centre * (slice_height - height);
    slice_height = height;
    if (pointer.left || pointer.right || pointer.middle)
        slice_centre += pointer.motion * glm::vec2(-1, 1) * (height / static_cast<float>(pointer.picture.height));
    slice_centre = glm::clamp(slice_centre, -1.0F, 1.0F);
    return steers(pointer);
}

bool Camera::is_sound() const {
    const auto within = [](float value, float low, float high) { return value >= low && value <= high; };
    return within(glm::length(orbit.target), 0, 2) && within(orbit.distance, nearest, farthest) &&
           std::isfinite(orbit.yaw) && within(orbit.pitch, -1.56F, 1.56F) && within(orbit.field_of_view, 0.1F, 2) &&
           within(glm::length(slice_centre), 0, 2) && within(slice_height, nearest / 10, farthest);
}

Shot Camera::shot(Size picture) const {
    const glm::mat3 axes = glm::transpose(glm::mat3(orbit.view()));
    const float height = 2 * std::tan(fitted(orbit, picture).field_of_view / 2);
    return {to_volume(orbit.eye()), to_volume(-axes[2]), to_volume(axes[0] * height * aspect(picture)),
            to_volume(axes[1] * height)};
}

Shot Camera::slice_shot(Size picture, const GridView& grid, int axis, float position) const {
    // Across z it lies like an image, with its first row at the top.
    const Vec3 normal = corner_of({axis == 0, axis == 1, axis == 2});
    const Vec3 right = axis == 0 ? Vec3{0, 1, 0} : Vec3{1, 0, 0};
    const Vec3 up = axis == 2 ? Vec3{0, -1, 0} : Vec3{0, 0, 1};
    const float layers = dot(normal, grid.size.sides());
    const float depth = (std::min(std::floor(position * layers), layers - 1) + 0.5F) / layers - 0.5F;
    return {normal * grid.extent * depth + right * slice_centre.x + up * slice_centre.y, normal,
            right * (slice_height * aspect(picture)), up * slice_height};
}

glm::mat4 Camera::view_projection(Size picture) const {
    const glm::mat4 from_volume{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}};
    return fitted(orbit, picture).projection(picture, orbit.distance / 50, orbit.distance + 3) * orbit.view() *
           from_volume;
}

}  // namespace warpglass::volume
