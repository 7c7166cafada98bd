#include "spaces/world_space.hpp"

#include <cmath>
#include <glm/trigonometric.hpp>

#include "views/camera/plane_controller.hpp"

namespace warpglass {
namespace {

Placement placement_of(const Box& box, std::optional<double> given_unit) {
    const double unit = given_unit.value_or(std::hypot(box[0].width(), box[1].width(), box[2].width()) / 2),
                 scale = unit > 1e-300 ? 1 / unit : 1;
    return {{box[0].middle(), box[1].middle(), box[2].middle()}, {scale, scale, scale}};
}

}  // namespace

void WorldSpace::frame(const Framing& framing, const Page& page) {
    framing_ = std::get<WorldFraming>(framing);
    area_ = page.legend.world_area(page.picture);
    if (framing_.unit) box_.resume();
    box_.follow(framing_.box);
    orbit_.set_limits(framing_.limits);
    set_home(orbit_.up());
}

void WorldSpace::set_home(UpAxis up) {
    const Placement placement = placement_of(box_.box(), framing_.unit);
    if (has_data_units_)
        orbit_.set_units({placement.origin[0], placement.origin[1], placement.origin[2]}, 1 / placement.scale[0]);
    OrbitCamera home = framing_.home;
    if (field_of_view_) {
        const auto angle = static_cast<float>(glm::radians(*field_of_view_));
        home.distance *= std::sin(std::exchange(home.field_of_view, angle) / 2) / std::sin(angle / 2);
    }
    orbit_.set_home(home, up);
}

void WorldSpace::update(const Settings& settings) {
    if (settings.has(keys::field_of_view.name)) field_of_view_ = settings[keys::field_of_view];
    set_home(settings.has(keys::up.name) ? settings[keys::up] : orbit_.up());
    box_.update(settings, orbit_.update(settings));
}

void WorldSpace::report(ParameterReport& report) const {
    orbit_.report(report);
    for (const char* key :
         {keys::magnification.name, keys::xlabel.name, keys::ylabel.name, keys::origin.name, keys::aspect.name})
        report.hide(key);
}

Viewpoint WorldSpace::viewpoint() const {
    OrbitCamera camera = orbit_.camera();
    // A narrow picture widens the usual field of view, but not one that was given.
    if (const float slope = std::tan(camera.field_of_view / 2); field_of_view_)
        camera.field_of_view =
            2 * std::atan(slope * slope / std::tan(camera.opened_for(area_.pixels()).field_of_view / 2));
    return {area_.pixels(), Rect::of(area_.pixels()), placement_of(box_.box(), framing_.unit), camera, orbit_.up()};
}

bool WorldSpace::steer(const Pointer& pointer) {
    if (!orbit_.steer(pointer)) return false;
    if (pointer.scroll != 0 || drag_of(pointer, {}) == Drag::pan) box_.hold();
    return true;
}

void WorldSpace::step(int count) {
    if (framing_.may_turn) orbit_.advance(count);
}

void WorldSpace::draw_legend(Overlay& overlay, const Page& page) {
    const Viewpoint seen = viewpoint();
    glm::mat3 axes(seen.view());
    if (framing_.has_y_down) axes[1] = -axes[1];
    page.legend.draw_beside_world(overlay, axes, orbit_.camera().pixel_size(seen.picture) / seen.placement.scale[0]);
}

void WorldSpace::exchange_state(StateArchive& archive) {
    if (!archive.lacks("camera")) orbit_.exchange_state(archive);
    box_.exchange_state(archive);
}

Viewpoint home_viewpoint(const Box& box, Size picture) {
    return {picture, Rect::of(picture), placement_of(box, std::nullopt), WorldFraming{}.home};
}

}  // namespace warpglass
