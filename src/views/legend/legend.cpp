#include "views/legend/legend.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

namespace warpglass {
namespace {

// In em.
constexpr float colour_bar_room = 7.5F, small_colour_bar_room = 4.2F;
constexpr float tick_length = 0.35F;

// Calls the action with each tick and its position along a side.
template <class Action>
std::string for_each_tick(const AxisScale& axis, float start, float end, float spacing, const Action& action) {
    const Ticks ticks = ticks_for(axis, std::clamp(static_cast<int>((end - start) / spacing) + 1, 3, 11));
    for (const Tick& tick : ticks.ticks) {
        const double place = axis.place(tick.value);
        if (place > -1e-6 && place < 1 + 1e-6)
            action(tick, std::min(std::floor(start + static_cast<float>(place) * (end - start) + 0.01F), end - 1));
    }
    return ticks.offset;
}

float label_spacing_across(const Overlay& overlay, const AxisScale& axis) {
    return overlay.em() * (std::max(std::abs(axis.range.low), std::abs(axis.range.high)) >= 1e5 ? 8.0F : 5.0F);
}

void draw_ends(Overlay& overlay, Rect area, const AxisScale& across, const AxisScale& down, bool has_ends_down) {
    const auto label = [&](glm::vec2 position, glm::vec2 anchor, const AxisScale& axis, double end, double other_end) {
        const double whole = end < other_end ? std::ceil(end - 1e-3) : std::floor(end + 1e-3);
        const std::int64_t count = std::llround(whole);
        draw_small_label(overlay, position,
                         !axis.counts     ? label_text(end, 2)
                         : count < 10'000 ? std::to_string(count)
                                          : count_text(count),
                         {anchor});
    };
    const float gap = 0.35F * overlay.em();
    label({area.left, area.bottom + gap}, {0, 0}, across, across.range.low, across.range.high);
    label({area.right, area.bottom + gap}, {1, 0}, across, across.range.high, across.range.low);
    if (!has_ends_down) return;
    label({area.left - gap, area.top}, {1, 0}, down, down.range.low, down.range.high);
    label({area.left - gap, area.bottom}, {1, 1}, down, down.range.high, down.range.low);
}

}  // namespace

std::vector<Parameter> legend_parameters(bool initially_shown) {
    const auto text = [](const Key<std::string>& key, const char* label, const char* help) -> Parameter {
        return {.key = key,
                .label = label,
                .kind = Parameter::Kind::text,
                .initial = "",
                .section = Parameter::Section::legend,
                .help = help};
    };
    return {{.key = keys::legend,
             .label = "Legend",
             .kind = Parameter::Kind::toggle,
             .initial = to_text(initially_shown),
             .section = Parameter::Section::legend,
             .help = "Draws the colour bar, and axes or a scale bar. They appear in screenshots and videos too."},
            {.key = keys::title,
             .label = "Title",
             .kind = Parameter::Kind::text,
             .initial = "",
             .section = Parameter::Section::legend,
             .help = "One line above the picture."},
            text(keys::label, "Label", "Of the colour bar, or of the array in the key."),
            text(keys::xlabel, "X label", "Of the horizontal axis."),
            text(keys::ylabel, "Y label", "Of the vertical axis.")};
}

void Legend::update(const Settings& settings) {
    is_wanted_ = settings[keys::legend];
}

void Legend::set_contents(Contents contents, Size picture) {
    constexpr std::size_t max_text_bytes = 1024;
    contents_ = std::move(contents);
    for (std::string* text : {&contents_.title, &contents_.xlabel, &contents_.ylabel})
        text->resize(std::min(text->size(), max_text_bytes));
    if (std::exchange(key_picture_, picture) != picture || contents_.key.empty()) key_rows_ = 0;
    const float em = style.text_size(picture), lines = static_cast<float>(picture.height) / em;
    const int most = lines < 10 ? 0 : lines < 24 ? 1 : 3;
    key_rows_ = std::clamp(
        std::max(key_rows_, key_rows_for(contents_.key, static_cast<float>(picture.width) / em - 13)), 0, most);
}

bool Legend::is_shown(Size picture) const {
    return is_wanted_ && (!style.is_small(picture) || (has_neighbours_ && style.has_room_for_brief_legend(picture)));
}

float Legend::key_height(Size picture) const {
    return !is_shown(picture)
               ? 0
               : static_cast<float>(key_rows_) * key_row_height * (style.is_small(picture) ? small_text_scale : 1);
}

float Legend::bar_label_room(Size picture) const {
    const bool has_label = std::ranges::any_of(contents_.bars, [](const ColourBar& bar) { return !bar.label.empty(); });
    return !has_label ? 0 : style.is_small(picture) ? 0.9F : 0.8F;
}

Rect Legend::below_title(Size picture) const {
    Rect area = Rect::of(picture);
    const float strip = std::round((style.is_small(picture) ? 1.7F : 3.4F) * style.text_size(picture));
    if (!contents_.title.empty() && area.bottom > 2 * strip) area.top = strip;
    return area;
}

Rect Legend::world_area(Size picture) const {
    Rect area = below_title(picture);
    if (!is_shown(picture)) return area;
    const float em = style.text_size(picture);
    area.top += std::round(key_height(picture) * em);
    area.right -= std::round(
        ((style.is_small(picture) ? small_colour_bar_room : colour_bar_room) + bar_label_room(picture)) * em);
    area.bottom -= std::round(1.4F * em);  // for a caption
    return area;
}

Rect Legend::plot_area(Size picture) const {
    const Rect whole = Rect::of(picture);
    if (!is_shown(picture)) return below_title(picture);
    const auto ems = [em = style.text_size(picture)](float count) { return std::round(count * em); };
    const bool has_bar = !contents_.bars.empty();
    if (style.is_small(picture)) {
        return {ems(has_bar ? 2.4F : 3.4F), ems(1.7F + key_height(picture)),
                whole.right - ems(has_bar ? small_colour_bar_room + bar_label_room(picture) : 0.8F),
                whole.bottom - ems(1.4F)};
    }
    return {ems(contents_.ylabel.empty() ? 5 : 6.6F), ems((contents_.title.empty() ? 2 : 3.4F) + key_height(picture)),
            whole.right - ems(has_bar ? colour_bar_room + bar_label_room(picture) : 2.5F),
            whole.bottom - ems(contents_.xlabel.empty() ? 3 : 4.2F)};
}

void Legend::draw_heading(Overlay& overlay, Rect over) const {
    const float em = overlay.em(), key = key_height(overlay.picture()) * em;
    if (key > 0) draw_key(overlay, over, contents_.key, key_rows_);
    const std::string& title = contents_.title;
    if (title.empty()) return;
    TextStyle text{{0.5F, 0.5F}, overlay.inks().text, 1.25F, Typeface::bold};
    const float room = static_cast<float>(overlay.picture().width) - 2 * em;
    if (overlay.is_small()) {
        // The end of a long name tells it from its neighbours.
        text.scale = 0.9F;
        const bool fits = overlay.width_of(title, text) <= room + em;
        if (!fits) text.anchor.x = 1;
        return overlay.text({fits ? room / 2 + em : room + 1.5F * em, 0.9F * em}, title, text);
    }
    text.scale = std::clamp(text.scale * room / overlay.width_of(title, text), 0.75F, text.scale);
    overlay.text({over.centre().x, std::max(over.top - key - (key > 0 ? 1.4F : 1.8F) * em, 1.6F * em)}, title, text);
}

void Legend::draw_around(Overlay& overlay, Rect data, float tick_room) const {
    draw_heading(overlay, data);
    if (!is_shown(overlay.picture()) || data.width() <= 0 || data.height() <= 0) return;
    draw_colour_bars(overlay, data, contents_.bars);
    if (overlay.is_small()) return;
    const float em = overlay.em();
    overlay.text({data.centre().x, data.bottom + 2.5F * em}, contents_.xlabel, {{0.5F, 0}, overlay.inks().text});
    overlay.text({std::max(data.left - tick_room - 0.9F * em, 1.1F * em), data.centre().y}, contents_.ylabel,
                 {.anchor = {0.5F, 1}, .ink = overlay.inks().text, .runs_up = true});
}

void Legend::draw_beside_world(Overlay& overlay, const glm::mat3& axes, double units_per_pixel) const {
    Rect area = world_area(overlay.picture());
    const float em = overlay.em(), middle = area.right + colour_bar_room * em / 2;
    draw_heading(overlay, {area.left + em, area.top, area.right - em, area.bottom});
    if (!is_shown(overlay.picture())) return;
    if (!overlay.is_small()) area.top = std::max(area.top, std::round(2 * em));
    // The colour bars come first.
    if (!overlay.is_small() &&
        (contents_.bars.size() < 2 || area.height() > (6.8F + 6 * static_cast<float>(contents_.bars.size())) * em)) {
        draw_scale_bar(overlay, {middle, area.bottom}, units_per_pixel);
        area.bottom -= std::round(2.8F * em);
        if (contents_.bars.empty() || area.height() > (10 + 7 * static_cast<float>(contents_.bars.size())) * em) {
            draw_axis_triad(overlay, {middle, area.bottom - 2.8F * em}, axes);
            area.bottom -= std::round(7 * em);
        }
    }
    draw_colour_bars(overlay, area, contents_.bars);
}

void draw_small_label(Overlay& overlay, glm::vec2 position, const std::string& text, TextStyle style) {
    style.scale = small_text_scale;
    const float width = overlay.width_of(text, style), left = position.x - std::exchange(style.anchor.x, 0) * width;
    overlay.text({std::max(std::min(left, static_cast<float>(overlay.picture().width) - width - 1), 1.0F), position.y},
                 text, style);
}

float draw_axes(Overlay& overlay, Rect area, const AxisScale& across, const AxisScale& down, bool has_ticks_down) {
    const float em = overlay.em(), thin = overlay.hairline();
    const auto length_of = [&](const Tick& tick) {
        return std::round(tick_length * em * (tick.label.empty() ? 0.6F : 1));
    };
    overlay.outline(area, overlay.inks().line);
    if (overlay.is_small()) {
        draw_ends(overlay, area, across, down, has_ticks_down);
        return 0;
    }
    float widest = 0;
    const std::string x_offset = for_each_tick(
        across, area.left, area.right, label_spacing_across(overlay, across), [&](const Tick& tick, float x) {
            overlay.fill({x, area.bottom, x + thin, area.bottom + thin + length_of(tick)}, overlay.inks().line);
            overlay.text({x, area.bottom + 0.85F * em}, tick.label, {{0.5F, 0}});
        });
    overlay.text({area.right, area.bottom + 2 * em}, x_offset, {{1, 0}});
    if (!has_ticks_down) return area.left;
    const std::string y_offset = for_each_tick(down, area.top, area.bottom, 3.2F * em, [&](const Tick& tick, float y) {
        overlay.fill({area.left - thin - length_of(tick), y, area.left, y + thin}, overlay.inks().line);
        overlay.text({area.left - 0.7F * em, y}, tick.label, {{1, 0.5F}});
        widest = std::max(widest, overlay.width_of(tick.label));
    });
    overlay.text({area.left, area.top - 0.5F * em}, y_offset, {{0, 1}});
    return widest + 0.7F * em;
}

void draw_grid(Overlay& overlay, Rect area, const AxisScale& across, const AxisScale& down) {
    if (overlay.is_small()) return;
    const float thin = overlay.hairline();
    const auto ink_for = [&](const Tick& tick) {
        return overlay.inks().grid * Ink(1, 1, 1, tick.label.empty() ? 0.36F : 1);
    };
    for_each_tick(across, area.left, area.right, label_spacing_across(overlay, across), [&](const Tick& tick, float x) {
        overlay.fill({x, area.top, x + thin, area.bottom}, ink_for(tick));
    });
    for_each_tick(down, area.top, area.bottom, 3.2F * overlay.em(), [&](const Tick& tick, float y) {
        overlay.fill({area.left, y, area.right, y + thin}, ink_for(tick));
    });
}

void draw_scale_bar(Overlay& overlay, glm::vec2 middle, double units_per_pixel) {
    const float em = overlay.em();
    const double length = round_down_to_125((colour_bar_room - 1) * em * units_per_pixel);
    if (!(length > 0) || !std::isfinite(length)) return;
    const auto half = static_cast<float>(length / units_per_pixel / 2);
    const Rect bar{std::round(middle.x - half), std::round(middle.y), std::round(middle.x + half),
                   std::round(middle.y) + 2 * overlay.hairline()};
    overlay.fill(bar, overlay.inks().text);
    overlay.text({middle.x, bar.top - 0.5F * em}, label_text(length), {{0.5F, 1}, overlay.inks().text});
}

Ink axis_ink(int axis) {
    return std::array<Ink, 3>{{{1, 0.42F, 0.4F, 1}, {0.48F, 0.85F, 0.42F, 1}, {0.4F, 0.64F, 1, 1}}}.at(axis);
}

void draw_axis_triad(Overlay& overlay, glm::vec2 origin, const glm::mat3& axes) {
    const float em = overlay.em();
    std::array<int, 3> far_to_near{0, 1, 2};
    std::ranges::sort(far_to_near, {}, [&](int axis) { return axes[axis].z; });
    for (const int axis : far_to_near) {
        const glm::vec2 way{axes[axis].x, -axes[axis].y};
        overlay.line(origin, origin + way * (2.2F * em), 0.14F * em, axis_ink(axis));
        // An axis that points at the eye has no room for its letter.
        if (glm::length(way) > 0.2F)
            overlay.text(origin + way * (2.2F * em) + glm::normalize(way) * (0.7F * em), std::string(1, "xyz"[axis]),
                         {{0.5F, 0.6F}, axis_ink(axis)});
    }
}

}  // namespace warpglass
