#include "views/camera/plane_controller.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "core/bounds.hpp"
#include "core/input_error.hpp"

namespace warpglass {

Parameter magnification_parameter() {
    return {.key = keys::magnification,
            .label = "Zoom",
            .initial = "1",
            .min = PlaneCamera::min_magnification,
            .max = PlaneCamera::max_magnification,
            .logarithmic = true,
            .section = Parameter::Section::camera,
            .help = "The magnification. 1 fits the data to the picture."};
}

void PlaneController::set_layout(const Layout& layout) {
    layout_ = layout;
    if (const std::optional<CameraPose>& pose = held_pose(); pose && !pose->numbers.empty()) place(*pose);
}

void PlaneController::restore(const PlaneCamera& saved) {
    if (!is_within(saved.centre.x, 0, 1) || !is_within(saved.centre.y, 0, 1) ||
        !is_within(saved.magnification, PlaneCamera::min_magnification, PlaneCamera::max_magnification)) {
        throw InputError("the saved camera is damaged: its place or zoom is out of range");
    }
    if (saved.centre != camera_.centre || saved.magnification != camera_.magnification) release_pose();
    camera_ = saved;
}

void PlaneController::look_at(glm::dvec2 place, double zoom) {
    camera_ = {allowed(place / layout_.content),
               std::clamp(zoom / fitting_zoom(), PlaneCamera::min_magnification, PlaneCamera::max_magnification)};
}

bool PlaneController::update_magnification(const Settings& settings) {
    if (std::exchange(magnification_setting_, settings[keys::magnification]) == settings[keys::magnification])
        return false;
    camera_.magnification = magnification_setting_;
    release_pose();
    return true;
}

double PlaneController::fitting_zoom() const {
    const glm::dvec2 ratio = glm::dvec2(layout_.viewport.size()) / layout_.content;
    return layout_.fills ? std::max(ratio.x, ratio.y) : std::min(ratio.x, ratio.y);
}

glm::dvec2 PlaneController::origin() const {
    return -glm::round(middle() * zoom() - glm::dvec2(layout_.viewport.centre()));
}

glm::dvec2 PlaneController::allowed(glm::dvec2 centre) const {
    return layout_.is_endless ? centre : glm::clamp(centre, 0.0, 1.0);
}

Rect PlaneController::covered() const {
    const Rect& viewport = layout_.viewport;
    const auto within = [&](glm::dvec2 place) {
        return glm::vec2(glm::clamp(glm::round(position_of(place)), glm::dvec2(viewport.left, viewport.top),
                                    glm::dvec2(viewport.right, viewport.bottom)));
    };
    return Rect::between(within({0, 0}), within(layout_.content));
}

void PlaneController::shift(glm::dvec2 motion) {
    camera_.centre = allowed(camera_.centre - motion / (zoom() * layout_.content));
}

// Keeps the place under the pointer where it is.
void PlaneController::zoom(const Pointer& pointer) {
    const double closest = std::clamp(layout_.max_zoom / fitting_zoom(), 1.0, PlaneCamera::max_magnification);
    const double before = zoom();
    camera_.magnification = std::clamp(camera_.magnification * std::exp2(pointer.scroll / 4),
                                       std::min(layout_.min_magnification, camera_.magnification),
                                       std::max(closest, camera_.magnification));
    shift(glm::dvec2(pointer.position - layout_.viewport.centre()) * (1 - zoom() / before));
}

void PlaneController::place(const CameraPose& pose) {
    if (pose.numbers.empty()) {
        camera_ = {};
    } else {
        camera_.centre = allowed((glm::dvec2(pose.numbers[0], pose.numbers[1]) - layout_.pose_origin) /
                                 (layout_.poses_in_shares ? glm::dvec2(1) : layout_.content * layout_.pose_unit));
    }
}

std::vector<double> PlaneController::pose_numbers() const {
    const glm::dvec2 pixel = glm::abs(layout_.pose_unit) / zoom();
    const glm::dvec2 grain(std::pow(10, std::floor(std::log10(pixel.x))),
                           std::pow(10, std::floor(std::log10(pixel.y))));
    const glm::dvec2 place =
        glm::round((layout_.poses_in_shares ? camera_.centre : middle() * layout_.pose_unit + layout_.pose_origin) /
                   grain) *
        grain;
    return {place.x, place.y};
}

}  // namespace warpglass
