#include "spaces/slice_space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/common.hpp>

namespace warpglass {
namespace {

// The end of an axis, as "+x", or as the side of the patient that it points to.
std::string side_name(int axis, bool is_high_end, bool is_anatomical) {
    if (is_anatomical) return {"RLAPIS"[2 * axis + (is_high_end ? 1 : 0)]};
    return fmt::format("{}{}", is_high_end ? "+" : "\u2212", "xyz"[axis]);
}

}  // namespace

void SliceSpace::frame(const Framing& framing, const Page& page) {
    framing_ = std::get<SliceFraming>(framing);
    picture_ = page.picture;
    const bool has_axes = page.legend.is_shown(picture_);
    const glm::vec2 gap = has_axes ? glm::vec2(4.2F, 4.2F) * page.legend.style.text_size(picture_) : glm::vec2(0);
    panes_.lay_out(framing_, ruler_.above_graph(page.legend.plot_area(picture_), picture_, page.legend.style), gap,
                   has_axes ? 0 : 0.1F);
    warn_of_missing_layers();
}

void SliceSpace::warn_of_missing_layers() {
    for (int axis = 0; axis < 3; ++axis) {
        const std::optional<int> missing = panes_.missing_layer(axis);
        if (std::exchange(missing_layers_[axis], missing) == missing || !missing) continue;
        warn_(fmt::format("{} is {}, past the last layer, so layer {} is shown", keys::slice_indices[axis].name,
                          *missing, panes_.layer(axis)));
    }
}

void SliceSpace::update(const Settings& settings) {
    panes_.update(settings);
    ruler_.update(settings);
}

void SliceSpace::report(ParameterReport& report) const {
    panes_.report(report);
    ruler_.report(report);
}

std::vector<Viewpoint> SliceSpace::viewpoints() const {
    std::vector<Viewpoint> all;
    for (const int pane : panes_.shown()) {
        const Rect area = panes_.covered(pane);
        const glm::dvec2 middle = panes_.place_at(pane, area.centre()) - 0.5,
                         scale = panes_.position_of(pane, {1, 1}) - panes_.position_of(pane, {0, 0});
        all.push_back({.picture = picture_,
                       .viewport = area,
                       .placement = {{middle.x, middle.y, 0}, {scale.x, -scale.y, 1}},
                       .slice_axis = pane,
                       .slice_index = panes_.layer(pane)});
    }
    return all;
}

bool SliceSpace::steer(const Pointer& pointer) {
    const Tools tools{.has_primary = panes_.are_three(), .has_alternate = true};
    const Drag drag = drag_of(pointer, tools);
    // A drag stays with the pane that it began in.
    if (pointer.pressed || drag == Drag::none || !dragged_pane_) dragged_pane_ = panes_.pane_at(pointer.position);
    const int pane = panes_.are_three() ? dragged_pane_.value_or(panes_.active()) : panes_.active();
    const bool has_moved = panes_.steer(pane, pointer, tools);
    if (drag == Drag::primary_tool && dragged_pane_) panes_.move_crosshair(pane, pointer.position);
    if (!pointer.left) ruler_.end_drag();
    if (drag != Drag::alternate_tool) return has_moved;
    ruler_.drag(panes_.place_at(pane, pointer.position), pointer.pressed || pane != panes_.active(),
                panes_.layer_size(pane));
    panes_.activate(pane);
    return has_moved;
}

std::string SliceSpace::controls() const {
    return panes_.are_three() ? "Drag to move the crosshair, right-drag to pan, Shift+drag to measure, scroll to zoom."
                              : "Drag to pan, Shift+drag to measure, scroll to zoom.";
}

void SliceSpace::measure() {
    ruler_.measure(framing_.voxels.select(2 - panes_.active(), panes_.layer(panes_.active())));
}

// Each line has the colour of the slice that it stands for. The gap leaves the voxel itself in view.
void SliceSpace::draw_crosshair(Overlay& overlay, int pane) const {
    const int across = SlicePanes::across(pane), down = SlicePanes::down(pane);
    const Rect area = panes_.covered(pane);
    const glm::vec2 at =
        glm::floor(panes_.position_of(pane, glm::dvec2(panes_.layer(across), panes_.layer(down)) + 0.5));
    const float gap = std::round(0.6F * overlay.em()), thin = overlay.hairline();
    const auto fill = [&](Rect line, int axis) {
        line = {std::max(line.left, area.left), std::max(line.top, area.top), std::min(line.right, area.right),
                std::min(line.bottom, area.bottom)};
        if (line.width() > 0 && line.height() > 0) overlay.fill(line, {glm::vec3(axis_ink(axis)), 0.85F});
    };
    fill({at.x, area.top, at.x + thin, at.y - gap}, across);
    fill({at.x, at.y + thin + gap, at.x + thin, area.bottom}, across);
    fill({area.left, at.y, at.x - gap, at.y + thin}, down);
    fill({at.x + thin + gap, at.y, area.right, at.y + thin}, down);
}

void SliceSpace::draw_labels(Overlay& overlay, int pane) const {
    const Rect area = panes_.covered(pane);
    if (area.width() <= 0 || area.height() <= 0) return;
    const glm::dvec2 first = panes_.place_at(pane, {area.left, area.top}) - 0.5,
                     last = panes_.place_at(pane, {area.right, area.bottom}) - 0.5;
    draw_axes(overlay, area, {.range = {first.x, last.x}, .counts = true},
              {.range = {first.y, last.y}, .counts = true});

    const float em = overlay.em();
    if (overlay.is_small() || area.width() < 4 * em) return;
    const float line = area.top - 0.8F * em;
    overlay.text({area.left, line}, fmt::format("{} = {}", "xyz"[pane], panes_.layer(pane)),
                 {{0, 0.5F}, axis_ink(pane), 0.95F, Typeface::bold});
    if (area.width() < 9.5F * em) return;
    overlay.text({area.right, line},
                 fmt::format("\u2192{}  \u2191{}", side_name(SlicePanes::across(pane), true, framing_.is_anatomical),
                             side_name(SlicePanes::down(pane), first.y > last.y, framing_.is_anatomical)),
                 {{1, 0.5F}, overlay.inks().text, 0.95F});
}

void SliceSpace::draw_legend(Overlay& overlay, const Page& page) {
    const bool is_shown = page.legend.is_shown(picture_);
    Rect all = panes_.covered(panes_.active());
    for (const int pane : panes_.shown()) {
        const Rect area = panes_.covered(pane);
        all = {std::min(all.left, area.left), std::min(all.top, area.top), std::max(all.right, area.right),
               std::max(all.bottom, area.bottom)};
        if (panes_.are_three()) draw_crosshair(overlay, pane);
        if (is_shown) draw_labels(overlay, pane);
    }
    page.legend.draw_around(overlay, all, 3 * overlay.em());
    const int active = panes_.active();
    ruler_.draw(
        overlay, panes_.covered(active), [&](glm::dvec2 place) { return panes_.position_of(active, place); },
        panes_.spacing(active));
}

void SliceSpace::exchange_state(StateArchive& archive) {
    panes_.exchange_state(archive);
    ruler_.exchange_state(archive);
}

}  // namespace warpglass
