#include "views/volume/slice_renderer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/common.hpp>

#include "kernels/volume/slices.hpp"

namespace warpglass::volume {
namespace {

ArrayView layer_of(const ArrayView& array, const SlicePanes& panes, int pane) {
    return array.select(2 - pane, panes.layer(pane));
}

// The end of an axis, as "+x", or as the side of the patient that it points to.
std::string side_name(int axis, bool is_high_end, bool is_anatomical) {
    if (is_anatomical) return {"RLAPIS"[2 * axis + (is_high_end ? 1 : 0)]};
    return fmt::format("{}{}", is_high_end ? "+" : "\u2212", "xyz"[axis]);
}

// On a card, so that it can be read over any colour. The anchor is the point of the card that goes at the position.
void draw_tag(Overlay& overlay, glm::vec2 position, glm::vec2 anchor, const std::string& text, Ink ink) {
    const TextStyle style{{0.5F, 0.5F}, ink, 0.95F, Typeface::bold};
    const glm::vec2 size =
        glm::round(glm::vec2(overlay.width_of(text, style) + 0.7F * overlay.em(), 1.4F * overlay.em()));
    const glm::vec2 corner = glm::round(position - anchor * size);
    overlay.fill(Rect::between(corner, corner + size), inks::card);
    overlay.text(corner + size / 2.0F, text, style);
}

}  // namespace

void SliceRenderer::update(const Settings& settings, bool takes_camera) {
    panes_.update(settings, takes_camera);
    ruler_.update(settings);
    is_smooth_ = settings[volume_keys::smooth];
}

void SliceRenderer::report(ParameterReport& report, bool has_camera) const {
    panes_.report(report, has_camera);
    ruler_.report(report);
}

void SliceRenderer::lay_out(Lattice size, glm::dvec3 spacing, Size picture, const Legend& legend) {
    const bool has_axes = legend.is_shown(picture);
    const glm::vec2 gap = has_axes ? glm::vec2(4.2F, 3.4F) * text_size_for(picture) : glm::vec2(0);
    panes_.lay_out(size, spacing, legend.plot_area(picture, true), gap, has_axes ? 0 : 0.1F);
}

void SliceRenderer::pointer(const Pointer& pointer) {
    const Tools tools{.has_primary = panes_.are_three(), .has_alternate = true};
    const Drag drag = drag_of(pointer, tools);
    // A drag stays with the pane that it began in.
    if (pointer.pressed || drag == Drag::none || !dragged_pane_) dragged_pane_ = panes_.pane_at(pointer.position);
    const int pane = panes_.are_three() ? dragged_pane_.value_or(panes_.active()) : panes_.active();
    panes_.steer(pane, pointer, tools);
    if (drag == Drag::primary_tool && dragged_pane_) panes_.move_crosshair(pane, pointer.position);
    if (drag != Drag::alternate_tool) return;
    ruler_.drag(panes_.place_at(pane, pointer.position), pointer.pressed || pane != panes_.active(),
                panes_.layer_size(pane));
    panes_.activate(pane);
}

std::string SliceRenderer::controls() const {
    return panes_.are_three() ? "Drag to move the crosshair, right-drag to pan, Shift+drag to measure, scroll to zoom."
                              : "Drag to pan, Shift+drag to measure, scroll to zoom.";
}

std::optional<std::array<std::int64_t, 3>> SliceRenderer::voxel_at(glm::vec2 position) const {
    const std::optional<int> pane = panes_.pane_at(position);
    if (!pane || !panes_.covered(*pane).contains(position)) return std::nullopt;
    // The middle of the pixel decides its colour.
    const glm::dvec2 place =
        glm::clamp(panes_.place_at(*pane, glm::floor(position) + 0.5F), glm::dvec2(0), panes_.layer_size(*pane) - 1.0);
    std::array<std::int64_t, 3> voxel{};
    voxel[*pane] = panes_.layer(*pane);
    voxel[SlicePanes::across(*pane)] = static_cast<std::int64_t>(place.x);
    voxel[SlicePanes::down(*pane)] = static_cast<std::int64_t>(place.y);
    return voxel;
}

void SliceRenderer::write(const ArrayView& array, const Classification& classification, ImageView<uchar4> image) {
    std::array<SliceRegion, max_slice_regions> regions{};
    std::size_t count = 0;
    for (const int pane : panes_.shown()) {
        const Rect area = panes_.covered(pane);
        const glm::dvec2 first(area.left, area.top), place = panes_.place_at(pane, first);
        const glm::vec2 corner(place), per_pixel(panes_.place_at(pane, first + 1.0) - place);
        regions.at(count++) = {layer_of(array, panes_, pane),
                               {static_cast<int>(area.left), static_cast<int>(area.top)},
                               {static_cast<int>(area.right), static_cast<int>(area.bottom)},
                               {corner.x, corner.y},
                               {per_pixel.x, per_pixel.y}};
    }
    const ColourMapping& colours = classification.colours();
    draw_slices(stream_, Voxels::of(array, colours.window(), colours.is_logarithmic()), std::span(regions).first(count),
                {classification.table().palette(), colours.scale().infinity_colour(), is_smooth_}, image);
    ruler_.measure(layer_of(array, panes_, panes_.active()));
}

// Each line has the colour of the slice that it stands for. The gap leaves the voxel itself in view.
void SliceRenderer::draw_crosshair(Overlay& overlay, int pane) const {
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

void SliceRenderer::draw_labels(Overlay& overlay, int pane, bool is_anatomical) const {
    const Rect area = panes_.covered(pane);
    if (area.width() <= 0 || area.height() <= 0) return;
    const glm::dvec2 first = panes_.place_at(pane, {area.left, area.top}) - 0.5,
                     last = panes_.place_at(pane, {area.right, area.bottom}) - 0.5;
    draw_axes(overlay, area, {.range = {first.x, last.x}, .counts = true},
              {.range = {first.y, last.y}, .counts = true});

    const float em = overlay.em();
    const Rect inside = area.grown(-std::round(0.3F * em));
    if (area.width() < 6 * em || area.height() < 2 * em) return;
    draw_tag(overlay, {inside.left, inside.top}, {0, 0}, fmt::format("{} = {}", "xyz"[pane], panes_.layer(pane)),
             axis_ink(pane));
    if (area.width() < 12 * em || area.height() < 5.5F * em) return;
    const auto side = [&](glm::vec2 anchor, int axis, bool is_high_end) {
        draw_tag(overlay, glm::vec2(inside.left, inside.top) + anchor * inside.size(), anchor,
                 side_name(axis, is_high_end, is_anatomical), inks::text);
    };
    side({0, 0.5F}, SlicePanes::across(pane), false);
    side({1, 0.5F}, SlicePanes::across(pane), true);
    side({0.5F, 0}, SlicePanes::down(pane), first.y > last.y);
    side({0.5F, 1}, SlicePanes::down(pane), first.y < last.y);
}

// Of a few corners, the one where the ruler's graph hides least of the slices, their axes and the colour bar.
Rect SliceRenderer::graph_area(const Overlay& overlay, Rect all) const {
    const float em = overlay.em();
    const glm::vec2 picture = Rect::of(overlay.picture()).size();
    const glm::vec2 size = glm::min(Ruler::graph_room(em), glm::vec2(picture.x, std::max(picture.y / 4, 10 * em)));
    const auto hidden_by = [&](glm::vec2 corner) {
        const auto overlap = [&](Rect area) {
            const glm::vec2 sides = glm::min(corner + size, glm::vec2(area.right, area.bottom)) -
                                    glm::max(corner, glm::vec2(area.left, area.top));
            return std::max(sides.x, 0.0F) * std::max(sides.y, 0.0F);
        };
        float sum = 4 * overlap({all.right, all.top, all.right + 6 * em, all.bottom});
        for (const int pane : panes_.shown())
            sum += overlap(panes_.covered(pane).grown(2 * em)) * (pane == panes_.active() ? 2.0F : 1.0F);
        return sum;
    };
    const glm::vec2 last = picture - size;
    const std::array corners{glm::vec2(0, last.y), last, glm::max(glm::vec2(all.right, all.bottom) - size, 0.0F)};
    const glm::vec2 best = std::ranges::min(corners, {}, hidden_by);
    return Rect::between(best, best + size);
}

void SliceRenderer::draw_legend(Overlay& overlay, const Legend& legend, const ColourMapping& colours,
                                bool is_anatomical) {
    const bool is_shown = legend.is_shown(overlay.picture());
    Rect all = panes_.covered(panes_.active());
    for (const int pane : panes_.shown()) {
        const Rect area = panes_.covered(pane);
        all = {std::min(all.left, area.left), std::min(all.top, area.top), std::max(all.right, area.right),
               std::max(all.bottom, area.bottom)};
        if (panes_.are_three()) draw_crosshair(overlay, pane);
        if (is_shown) draw_labels(overlay, pane, is_anatomical);
    }
    if (is_shown) draw_colour_bar(overlay, all, colours);
    legend.draw_title(overlay, all);
    const int active = panes_.active();
    ruler_.draw(
        overlay, panes_.covered(active), [&](glm::dvec2 place) { return panes_.position_of(active, place); },
        panes_.spacing(active), graph_area(overlay, all));
}

}  // namespace warpglass::volume
