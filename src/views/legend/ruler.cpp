#include "views/legend/ruler.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "core/bounds.hpp"
#include "core/input_error.hpp"
#include "state/parameter_lists.hpp"
#include "views/legend/legend.hpp"
#include "views/legend/line_chart.hpp"

namespace warpglass {
namespace {

constexpr Ink ruler_ink{1, 1, 1, 1};
constexpr Ink ruler_edge_ink{0, 0, 0, 0.65F};

std::string checked_ruler(const std::string& text) {
    const auto numbers = parse_number_list(text);
    const auto is_near = [](double number) { return std::abs(number) < 1e9; };
    if (text.empty() || (numbers && numbers->size() == 4 && std::ranges::all_of(*numbers, is_near))) return text;
    throw InputError("ruler cannot be '" + text + "': it must be X0,Y0,X1,Y1, or empty");
}

// The shares of a line, from 0 to 1, between which it lies inside an area. The first is the greater if it misses.
Interval part_inside(glm::dvec2 from, glm::dvec2 to, Rect area) {
    Interval part{0, 1};
    const glm::dvec2 low(area.left, area.top), high(area.right, area.bottom), way = to - from;
    for (int axis = 0; axis < 2; ++axis) {
        if (way[axis] == 0) {
            if (from[axis] < low[axis] || from[axis] > high[axis]) return {1, 0};
            continue;
        }
        const double first = (low[axis] - from[axis]) / way[axis], second = (high[axis] - from[axis]) / way[axis];
        part = {std::max(part.low, std::min(first, second)), std::min(part.high, std::max(first, second))};
    }
    return part;
}

// A picture that is too low has none.
float strip_height(Size picture, float em) {
    const float height = std::min(static_cast<float>(picture.height) / 3, 12 * em);
    return height < 8 * em ? 0 : std::round(height);
}

}  // namespace

Parameter ruler_parameter() {
    return {.key = keys::ruler,
            .label = "Ruler",
            .kind = Parameter::Kind::text,
            .initial = "",
            .normalise = checked_ruler,
            .section = Parameter::Section::legend,
            .help =
                "A line from column X0 and row Y0 to X1,Y1, with the values along it. Shift+drag draws one, and "
                "Shift+click removes it."};
}

void Ruler::update(const Settings& settings) {
    if (std::exchange(setting_, settings[keys::ruler]) == settings[keys::ruler]) return;
    const std::vector<double> ends = parse_number_list(setting_).value_or(std::vector<double>(4));
    from_ = glm::dvec2(ends[0], ends[1]) + 0.5;
    to_ = glm::dvec2(ends[2], ends[3]) + 0.5;
    end_drag();
}

void Ruler::report(ParameterReport& report) const {
    report.value(keys::ruler,
                 is_set() ? number_list_text({from_.x - 0.5, from_.y - 0.5, to_.x - 0.5, to_.y - 0.5}, 9) : "");
}

void Ruler::drag(glm::dvec2 place, bool starts, glm::dvec2 extent) {
    to_ = glm::clamp(glm::floor(place), glm::dvec2(0), extent - 1.0) + 0.5;
    if (starts) from_ = to_;
}

void Ruler::exchange_state(StateArchive& archive) {
    if (archive.lacks("ruler")) return;
    std::array ends{from_, to_};
    archive.value("ruler", ends);
    archive.require(are_bounded({ends[0].x, ends[0].y, ends[1].x, ends[1].y}, 2e9), "ruler", "an end is out of range");
    from_ = ends[0];
    to_ = ends[1];
    end_drag();
}

void Ruler::measure(const Scalars& values) {
    if (!is_set()) return;
    if (!query_) query_.emplace(stream_);
    query_->request(values, {from_.x, from_.y}, {to_.x, to_.y});
    if (!is_interactive_) stream_.synchronize();
}

std::optional<Interval> Ruler::extremes() {
    if (!query_) return std::nullopt;
    const std::optional<LineProfile>& profile = query_->latest();
    if (!profile) return std::nullopt;
    std::optional<Interval> found;
    for (const double value : std::span(profile->values, profile->count)) {
        if (std::isfinite(value))
            found =
                found ? Interval{std::min(found->low, value), std::max(found->high, value)} : Interval{value, value};
    }
    return found;
}

std::vector<Stat> Ruler::stats(glm::dvec2 spacing) {
    if (!is_set()) return {};
    std::vector<Stat> stats{{"ruler_length", "Ruler", glm::length((to_ - from_) * spacing)}};
    if (const std::optional<Interval> along = extremes()) {
        append(stats, {{"ruler_min", "Least on it", along->low}, {"ruler_max", "Greatest on it", along->high}});
    }
    return stats;
}

Rect Ruler::above_graph(Rect area, Size picture, const PageStyle& style) const {
    if (has_strip_) area.bottom -= strip_height(picture, style.text_size(picture));
    return area;
}

void Ruler::draw(Overlay& overlay, Rect viewport, const std::function<glm::dvec2(glm::dvec2)>& position_of,
                 glm::dvec2 spacing) {
    if (!is_set()) return;
    const float em = overlay.em();
    const glm::dvec2 from = position_of(from_), to = position_of(to_);
    const Interval part = part_inside(from, to, viewport);
    for (const auto& [ink, edge] : {std::pair{ruler_edge_ink, 0.16F * em}, std::pair{ruler_ink, 0.0F}}) {
        if (part.low > part.high) break;
        overlay.line(glm::mix(from, to, part.low), glm::mix(from, to, part.high), 0.11F * em + edge, ink);
        if (part.low == 0) overlay.line(from, from, 0.6F * em + edge, ink);
        if (part.high == 1) overlay.line(to, to, 0.35F * em + edge, ink);
    }
    Rect strip = Rect::of(overlay.picture());
    strip.top = strip.bottom - strip_height(overlay.picture(), em);
    const double length = glm::length((to_ - from_) * spacing);
    if (strip.height() > 0 && strip.width() >= 12 * em) return draw_profile(overlay, strip, length);
    if (part.low > part.high) return;
    const glm::vec2 middle = glm::mix(from, to, part.middle());
    const std::string text = label_text(length);
    const glm::vec2 half(overlay.width_of(text) / 2 + 0.3F * em, 0.65F * em);
    overlay.fill(Rect::between(middle - half, middle + half), overlay.inks().card);
    overlay.text(middle, text, {{0.5F, 0.5F}, overlay.inks().text});
}

void Ruler::draw_profile(Overlay& overlay, Rect card, double length) {
    const float em = overlay.em();
    if (!query_) return;
    const std::optional<LineProfile>& profile = query_->latest();
    if (!profile) return;
    const Rect graph{card.left + std::round(4.4F * em), card.top + std::round(2.3F * em),
                     card.right - std::round(1.2F * em), card.bottom - std::round(2.2F * em)};
    overlay.fill(card, {glm::vec3(overlay.inks().card), 0.93F});
    overlay.text({graph.right, card.top + 1.2F * em}, "length " + label_text(length), {{1, 0.5F}, overlay.inks().text});

    const Interval range = padded_range(std::span(profile->values, profile->count));
    const AxisScale across{{0, length}}, down{{range.high, range.low}};
    draw_grid(overlay, graph, across, down);
    draw_axes(overlay, graph, across, down);
    std::vector<glm::dvec2> points(profile->count);
    for (int index = 0; index < profile->count; ++index) points[index] = {index, profile->values[index]};
    LineChart chart(graph, em, {{0, profile->count - 1.0}}, {range});
    chart.add_curve(points, 0);
    for (const LineChart::Line& line : chart.lines)
        overlay.line(line.from, line.to, line.width, overlay.style().is_light() ? overlay.inks().text : ruler_ink);
}

}  // namespace warpglass
