#include "spaces/plane_space.hpp"

#include <algorithm>

namespace warpglass {
namespace {

// With a margin. A side of no length takes the other's.
glm::dvec2 extent_around(const Box& box) {
    constexpr double margin = 1.08, min_extent = 1e-290;
    const glm::dvec2 extent{box[0].width(), box[1].width()};
    const double longer = std::max(extent.x, extent.y) > min_extent ? std::max(extent.x, extent.y) : 1;
    return margin * glm::dvec2(extent.x > min_extent ? extent.x : longer, extent.y > min_extent ? extent.y : longer);
}

}  // namespace

void PlaneSpace::frame(const Framing& framing, const Page& page) {
    const auto& wanted = std::get<PlaneFraming>(framing);
    const Rect viewport =
        ruler_.above_graph(page.legend.plot_area(page.picture, page.colours != nullptr), page.picture);
    picture_ = page.picture;
    samples_ = wanted.samples;
    if (samples_) {
        extent_ = {samples_->array.shape[1], samples_->array.shape[0]};
        middle_ = extent_ / 2.0 - 0.5;
        return camera_.set_layout({extent_, viewport, wanted.fills_picture});
    }
    box_.follow(wanted.box);
    middle_ = {box_.box()[0].middle(), box_.box()[1].middle()};
    extent_ = extent_around(box_.box()) * glm::dvec2(1, -1);
    // Both axes get one scale, unless the box is so thin that they must be different quantities.
    constexpr double max_aspect = 12;
    double aspect = -extent_.x / extent_.y;
    if (!is_within(aspect, 1 / max_aspect, max_aspect)) aspect = viewport.width() / viewport.height();
    camera_.set_layout({.content = {aspect, 1}, .viewport = viewport, .max_zoom = 1e9, .poses_in_shares = true});
}

void PlaneSpace::update(const Settings& settings) {
    box_.update(settings, camera_.update(settings));
    camera_.update_magnification(settings);
    if (samples_) ruler_.update(settings);
}

void PlaneSpace::report(ParameterReport& report) const {
    camera_.report(report);
    ruler_.report(report);
    report.limit_choices(keys::camera, 2);
    report.value(keys::magnification, camera_.camera().magnification);
    report.hide(keys::turn);
    report.hide(keys::up);
}

Viewpoint PlaneSpace::viewpoint() const {
    const PlaneController::Layout& layout = camera_.layout();
    const glm::dvec2 per_place = extent_ / layout.content,
                     origin = middle_ + (camera_.place_at(layout.viewport.centre()) - layout.content / 2.0) * per_place,
                     scale = camera_.zoom() / per_place;
    return {picture_, layout.viewport, {{origin.x, origin.y, 0}, {scale.x, -scale.y, 1}}};
}

bool PlaneSpace::steer(const Pointer& pointer) {
    const Tools tools{.has_alternate = samples_.has_value()};
    if (drag_of(pointer, tools) == Drag::alternate_tool)
        ruler_.drag(camera_.place_at(pointer.position), pointer.pressed, extent_);
    if (!pointer.left) ruler_.end_drag();
    if (!camera_.steer(pointer, tools)) return false;
    box_.hold();
    return true;
}

std::string PlaneSpace::controls() const {
    return samples_ ? "Drag to pan, scroll to zoom, Shift+drag to measure." : "Drag to pan, scroll to zoom.";
}

void PlaneSpace::measure() {
    if (samples_) ruler_.measure(*samples_);
}

void PlaneSpace::draw_legend(Overlay& overlay, const Page& page) {
    const Rect viewport = camera_.layout().viewport, area = samples_ ? camera_.covered() : viewport;
    if (page.legend.is_shown(picture_) && area.width() > 0 && area.height() > 0) {
        const glm::dvec2 first = viewpoint().data_at({area.left, area.top}),
                         last = viewpoint().data_at({area.right, area.bottom});
        const AxisScale across{.range = {first.x, last.x}, .counts = samples_.has_value()},
            down{.range = {first.y, last.y}, .counts = samples_.has_value()};
        if (!samples_) draw_grid(overlay, area, across, down);
        draw_axes(overlay, area, across, down);
        if (page.colours != nullptr) draw_colour_bar(overlay, area, *page.colours);
    }
    page.legend.draw_title(overlay, area);
    ruler_.draw(overlay, viewport, [&](glm::dvec2 place) { return camera_.position_of(place); });
}

std::vector<Stat> PlaneSpace::readout() {
    if (!samples_) return {};
    return {{"zoom", "Zoom", std::int64_t{std::llround(100 * camera_.zoom())}, "%"}};
}

void PlaneSpace::exchange_state(StateArchive& archive) {
    PlaneCamera camera = camera_.camera();
    if (!archive.lacks("camera")) archive.value("camera", camera);
    camera_.restore(camera);
    box_.exchange_state(archive);
    ruler_.exchange_state(archive);
}

}  // namespace warpglass
