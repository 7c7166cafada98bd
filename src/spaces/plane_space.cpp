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

// A box that is thinner than this must have different quantities along its axes.
constexpr double max_aspect = 12;

// Those that make the cells largest, or nearly so with a full last row.
int columns_for(const PlaneFraming::Samples& samples, Rect viewport) {
    const auto merit = [&](int columns) {
        const float zoom =
            std::min(viewport.width() / static_cast<float>(columns) / static_cast<float>(samples.size.width),
                     viewport.height() / static_cast<float>(divide_up(samples.cells, columns)) /
                         static_cast<float>(samples.size.height));
        return samples.cells % columns == 0 ? 1.15F * zoom : zoom;
    };
    int best = 1;
    for (int columns = 2; columns <= samples.cells; ++columns) best = merit(columns) > merit(best) ? columns : best;
    return best;
}

}  // namespace

void PlaneSpace::frame_samples(Rect viewport, bool fills_picture) {
    const auto& [size, cells, coordinates, row_labels] = samples_.value();
    columns_ = columns_for(*samples_, viewport);
    const Size whole{size.width * columns_, size.height * divide_up(cells, columns_)};
    sample_counts_ = {whole.width, whole.height};
    area_ = cells > 1 ? SampleArea::of_indices(whole) : coordinates.alone(size);
    area_.starts_at_bottom = coordinates.starts_at_bottom.value_or(false);
    extent_ = {area_.right - area_.left, area_.bottom - area_.top};
    middle_ = glm::dvec2(area_.left, area_.top) + extent_ / 2.0;

    PlaneController::Layout layout{sample_counts_, viewport, fills_picture};
    const bool is_physical = has_extent() && cells == 1;
    const double aspect = std::abs(extent_.x / extent_.y);
    if (is_physical) layout.content.y = layout.content.x / std::clamp(aspect, 1e-6, 1e6);
    if (coordinates.aspect == Aspect::fills ||
        (coordinates.aspect == Aspect::natural && is_physical && !is_within(aspect, 1 / max_aspect, max_aspect)))
        layout.content.y = layout.content.x * viewport.height() / viewport.width();
    layout.pose_unit = extent_ / layout.content;
    layout.pose_origin = glm::dvec2(area_.left, area_.top) + (is_physical ? 0 : 0.5);
    camera_.set_layout(layout);
}

glm::dvec2 PlaneSpace::sample_at(glm::dvec2 place) const {
    const glm::dvec2 sample = place * (sample_counts_ / camera_.layout().content);
    return {sample.x, area_.starts_at_bottom ? sample_counts_.y - sample.y : sample.y};
}

glm::dvec2 PlaneSpace::place_of(glm::dvec2 sample) const {
    if (area_.starts_at_bottom) sample.y = sample_counts_.y - sample.y;
    return sample * (camera_.layout().content / sample_counts_);
}

void PlaneSpace::look_at(int cell, int column, int row) {
    constexpr double samples_in_view = 48;
    if (!samples_) return;
    const auto [width, height] = samples_->size;
    const glm::ivec2 sample(cell % columns_ * width + column,
                            cell / columns_ * height + (area_.starts_at_bottom ? height - 1 - row : row));
    const double magnification = std::max(sample_counts_.x, sample_counts_.y) / samples_in_view;
    camera_.restore(magnification > 1 ? PlaneCamera{(glm::dvec2(sample) + 0.5) / sample_counts_,
                                                    std::min(magnification, PlaneCamera::max_magnification)}
                                      : PlaneCamera{});
}

std::optional<glm::vec2> PlaneSpace::position_of(int cell, glm::dvec2 share) const {
    if (!samples_) return std::nullopt;
    if (area_.starts_at_bottom) share.y = 1 - share.y;
    const glm::dvec2 cells(columns_, divide_up(samples_->cells, columns_));
    const glm::vec2 position = camera_.position_of((glm::dvec2(glm::ivec2(cell % columns_, cell / columns_)) + share) /
                                                   cells * camera_.layout().content);
    return camera_.layout().viewport.contains(position) ? std::optional(position) : std::nullopt;
}

void PlaneSpace::frame(const Framing& framing, const Page& page) {
    const auto& wanted = std::get<PlaneFraming>(framing);
    Rect viewport = ruler_.above_graph(page.legend.plot_area(page.picture), page.picture, page.legend.style);
    picture_ = page.picture;
    samples_ = wanted.samples;
    measured_ = wanted.measured;
    if (samples_ && !samples_->row_labels.empty() && page.legend.is_shown(picture_)) {
        const auto letters = static_cast<float>(std::ranges::max(samples_->row_labels, {}, &std::string::size).size());
        const float wanted = (0.5F * letters * small_text_scale + 1.2F) * page.legend.style.text_size(picture_);
        viewport.left = std::max(viewport.left, std::round(std::min(wanted, 0.4F * viewport.right)));
    }
    if (samples_) return frame_samples(viewport, wanted.fills_picture);
    box_.follow(wanted.box);
    middle_ = {box_.box()[0].middle(), box_.box()[1].middle()};
    extent_ = extent_around(box_.box()) * glm::dvec2(1, -1);
    // Both axes get one scale, unless the box is too thin.
    double aspect = -extent_.x / extent_.y;
    if (!is_within(aspect, 1 / max_aspect, max_aspect)) aspect = viewport.width() / viewport.height();
    camera_.set_layout({.content = {aspect, 1}, .viewport = viewport, .max_zoom = 1e9, .poses_in_shares = true});
}

void PlaneSpace::update(const Settings& settings) {
    box_.update(settings, camera_.update(settings));
    camera_.update_magnification(settings);
    if (settings.has(keys::ruler.name)) ruler_.update(settings);
}

void PlaneSpace::report(ParameterReport& report) const {
    camera_.report(report);
    ruler_.report(report);
    report.limit_choices(keys::camera, 2);
    report.value(keys::magnification, camera_.camera().magnification);
    report.hide(keys::turn);
    report.hide(keys::up);
    report.hide(keys::field_of_view);
}

Viewpoint PlaneSpace::viewpoint() const {
    const PlaneController::Layout& layout = camera_.layout();
    const glm::dvec2 per_place = extent_ / layout.content,
                     origin = middle_ + (camera_.place_at(layout.viewport.centre()) - layout.content / 2.0) * per_place,
                     scale = camera_.zoom() / per_place;
    return {.picture = picture_,
            .viewport = layout.viewport,
            .placement = {{origin.x, origin.y, 0}, {scale.x, -scale.y, 1}},
            .samples = samples_ ? std::optional(area_) : std::nullopt,
            .columns = columns_};
}

bool PlaneSpace::steer(const Pointer& pointer) {
    const Tools tools{.has_alternate = measured_.has_value()};
    if (drag_of(pointer, tools) == Drag::alternate_tool)
        ruler_.drag(sample_at(camera_.place_at(pointer.position)), pointer.pressed, sample_counts_);
    if (!pointer.left) ruler_.end_drag();
    if (!camera_.steer(pointer, tools)) return false;
    box_.hold();
    return true;
}

std::string PlaneSpace::controls() const {
    return measured_ ? "Drag to pan, scroll to zoom, Shift+drag to measure." : "Drag to pan, scroll to zoom.";
}

void PlaneSpace::measure() {
    if (measured_) ruler_.measure(*measured_);
}

// Each row has the index of its first cell, and each column what it adds to that.
void PlaneSpace::draw_cell_numbers(Overlay& overlay, Rect area) const {
    const float em = overlay.em();
    const int rows = divide_up(samples_.value().cells, columns_);
    const glm::dvec2 cell = camera_.layout().content / glm::dvec2(columns_, rows), pitch = cell * camera_.zoom();
    const TextStyle left{.anchor = {1, 0.5F}, .scale = small_text_scale},
        below{.anchor = {0.5F, 0}, .scale = small_text_scale};
    for (int row = 0; row < rows; row += static_cast<int>(std::ceil(1.6 * em / pitch.y))) {
        const auto y = static_cast<float>(camera_.position_of({0, (row + 0.5) * cell.y}).y);
        if (y > area.top && y < area.bottom)
            overlay.text({area.left - 0.4F * em, y}, std::to_string(row * columns_), left);
    }
    for (int column = 0; !overlay.is_small() && columns_ > 1 && column < columns_;
         column += static_cast<int>(std::ceil(3 * em / pitch.x))) {
        const auto x = static_cast<float>(camera_.position_of({(column + 0.5) * cell.x, 0}).x);
        if (x > area.left && x < area.right)
            overlay.text({x, area.bottom + 0.5F * em}, "+" + std::to_string(column), below);
    }
}

std::string PlaneSpace::row_label_at(glm::vec2 position) const {
    const double row = std::floor(sample_at(camera_.place_at(position)).y);
    return samples_ && row >= 0 && row < static_cast<double>(samples_->row_labels.size())
               ? samples_->row_labels[static_cast<std::size_t>(row)]
               : "";
}

// As many as have room. One that is too long loses its start, since the end tells layers apart.
void PlaneSpace::draw_row_labels(Overlay& overlay, Rect area) const {
    const TextStyle style{.anchor = {1, 0.5F}, .scale = small_text_scale};
    const float right = area.left - 0.4F * overlay.em();
    const std::span<const std::string> labels = samples_.value().row_labels;
    float last = -INFINITY;
    for (std::size_t row = 0; row < labels.size(); ++row) {
        const auto y = static_cast<float>(camera_.position_of(place_of({0, static_cast<double>(row) + 0.5})).y);
        if (labels[row].empty() || y < area.top || y > area.bottom || std::abs(y - last) < 0.95F * overlay.em())
            continue;
        last = y;
        std::string text = labels[row];
        for (std::size_t cut = 1; overlay.width_of(text, style) > right && cut < labels[row].size(); ++cut)
            text = (labels[row][cut] & 0xc0) == 0x80 ? text : "\u2026" + labels[row].substr(cut);
        overlay.text({right, y}, text, style);
    }
}

void PlaneSpace::draw_legend(Overlay& overlay, const Page& page) {
    const Rect viewport = camera_.layout().viewport, area = samples_ ? camera_.covered() : viewport;
    float tick_room = 0;
    if (page.legend.is_shown(picture_) && area.width() > 0 && area.height() > 0) {
        const glm::dvec2 first = viewpoint().data_at({area.left, area.top}),
                         last = viewpoint().data_at({area.right, area.bottom});
        const bool counts = samples_ && !has_extent();
        const AxisScale across{.range = {first.x, last.x}, .counts = counts},
            down{.range = {first.y, last.y}, .counts = counts};
        if (!samples_) draw_grid(overlay, area, across, down);
        if (samples_ && samples_->cells > 1) {
            draw_cell_numbers(overlay, area);
            tick_room = 2.4F * overlay.em();
        } else {
            // The data end on whole pixels, which must not cost an axis the tick at its end.
            const auto to_edges = [&](AxisScale axis, double start, double end, float pixels) {
                const double pixel = std::abs(axis.range.width()) / pixels;
                if (has_extent() && std::abs(axis.range.low - start) < pixel) axis.range.low = start;
                if (has_extent() && std::abs(axis.range.high - end) < 1.01 * pixel) axis.range.high = end;
                return axis;
            };
            const bool names_rows = samples_ && !samples_->row_labels.empty();
            tick_room = draw_axes(overlay, area, to_edges(across, area_.left, area_.right, area.width()),
                                  to_edges(down, area_.top, area_.bottom, area.height()), !names_rows);
            if (names_rows) draw_row_labels(overlay, area);
        }
    }
    page.legend.draw_around(overlay, area, tick_room);
    if (measured_)
        ruler_.draw(
            overlay, viewport, [&](glm::dvec2 sample) { return camera_.position_of(place_of(sample)); },
            glm::abs(extent_) / sample_counts_);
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
