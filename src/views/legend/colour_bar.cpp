#include <algorithm>

#include "kernels/field/shading.hpp"
#include "views/legend/legend.hpp"

namespace warpglass {
namespace {

// Rows of falling width, from the end of the bar outwards. `way` is -1 for up and 1 for down.
void draw_arrow(Overlay& overlay, Rect bar, float way, Ink ink) {
    const float height = std::round(0.7F * bar.width()), end = way < 0 ? bar.top - 2 : bar.bottom + 2;
    for (int row = 0; row < static_cast<int>(height); ++row) {
        const float half = (bar.width() - 1) / 2 * (1 - static_cast<float>(row + 1) / height);
        const float y = end + way * (static_cast<float>(row) + 0.5F);
        overlay.line({bar.centre().x - half, y}, {bar.centre().x + half, y}, 1, ink);
    }
}

// Short enough for the room beside a bar.
std::string brief_count(std::int64_t count) {
    return count < 100'000 ? count_text(count) : label_text(static_cast<double>(count), 2);
}

void draw_colours(Overlay& overlay, Rect bar, const ColourMapping& colours, int pieces) {
    Ink below = ink_of(colours.colour_at(0));
    const float step = bar.height() / static_cast<float>(pieces);
    for (int piece = 0; piece < pieces; ++piece) {
        const Ink above = ink_of(colours.colour_at(static_cast<float>(piece + 1) / static_cast<float>(pieces)));
        const auto row_at = [&](int edge) { return bar.bottom - static_cast<float>(edge) * step; };
        overlay.gradient({bar.left, row_at(piece + 1), bar.right, row_at(piece)}, above, std::exchange(below, above));
    }
}

// The colour of each direction. As on a field's axes, y points down.
void draw_hue_wheel(Overlay& overlay, glm::vec2 centre) {
    constexpr int pieces = 60;
    const float em = overlay.em(), radius = 1.7F * em;
    const auto angle_at = [](int piece) { return 6.2831853F * (static_cast<float>(piece) / pieces - 0.5F); };
    const auto rim_at = [&](int piece) {
        return centre + radius * glm::vec2(std::cos(angle_at(piece)), std::sin(angle_at(piece)));
    };
    for (int piece = 0; piece < pieces; ++piece)
        overlay.line(rim_at(piece), rim_at(piece + 1), 0.7F * em,
                     ink_of(map_colour(ColourMap::cyclic, field::place_of_angle(angle_at(piece)))));
    overlay.text(centre + glm::vec2(2.75F * em, 0), "x", {{0.5F, 0.5F}});
    overlay.text(centre + glm::vec2(0, 2.65F * em), "y", {{0.5F, 0.5F}});
}

// Its two ends, and between them the count of what is not finite.
void draw_small_colour_bar(Overlay& overlay, Rect beside, const ColourMapping& colours) {
    const float em = overlay.em();
    const Rect bar{beside.right + std::round(0.35F * em), beside.top, beside.right + std::round(0.8F * em),
                   beside.bottom};
    draw_colours(overlay, bar, colours, 16);
    const float left = bar.right + 0.25F * em;
    const Interval window = colours.window();
    const auto brief = [](double value) {
        return label_text(value, std::abs(value) < 0.1 || std::abs(value) >= 1e5 ? 2 : 3);
    };
    draw_small_label(overlay, {left, bar.top}, brief(window.high), {{0, 0}});
    draw_small_label(overlay, {left, bar.bottom}, brief(window.low), {{0, 1}});
    const ValueSummary& summary = colours.figures();
    if (summary.not_finite() == 0) return;
    const Ink ink = ink_of(summary.nan > 0 ? ColourScale::nan_colour() : colours.scale().infinity_colour());
    overlay.mark_not_finite_count({left, bar.centre().y - em, left + 3.2F * em, bar.centre().y + em});
    const TextStyle style{{0, 0.5F}, ink, small_text_scale, Typeface::bold};
    draw_small_label(overlay, {left, bar.centre().y - 0.45F * em}, brief_count(summary.not_finite()), style);
    draw_small_label(overlay, {left, bar.centre().y + 0.45F * em},
                     summary.infinite == 0 ? "NaN"
                     : summary.nan == 0    ? "inf"
                                           : "NaN, inf",
                     style);
}

// Returns where its ticks' labels end.
float draw_colour_bar(Overlay& overlay, Rect beside, const ColourMapping& colours) {
    const float em = overlay.em(), thin = overlay.hairline();
    const ValueSummary& summary = colours.figures();
    const ColourScale scale = colours.scale();
    Rect bar{beside.right + std::round(1.1F * em), beside.top, beside.right + std::round(2.2F * em), beside.bottom};

    if (colours.has_hue_wheel) {
        draw_hue_wheel(overlay, {bar.left + 2.1F * em, bar.top + 2.1F * em});
        bar.top += std::round(6.2F * em);
    }
    const auto draw_swatch = [&](std::int64_t count, const char* name, Vec3 colour) {
        if (count == 0) return;
        const Rect swatch{bar.left, bar.bottom - bar.width(), bar.right, bar.bottom};
        overlay.fill(swatch, ink_of(colour));
        overlay.text({bar.right + 0.45F * em, swatch.centre().y}, brief_count(count) + name,
                     {.ink = overlay.inks().text, .scale = 0.9F});
        overlay.mark_not_finite_count({swatch.left, swatch.top, swatch.right + 5 * em, swatch.bottom});
        bar.bottom -= std::round(1.7F * em);
    };
    draw_swatch(summary.infinite, " inf", scale.infinity_colour());
    draw_swatch(summary.nan, " NaN", ColourScale::nan_colour());

    const AxisScale axis{colours.window(), colours.is_logarithmic()};
    const auto ink_at = [&](float place) { return ink_of(colours.colour_at(place)); };
    const auto passes = [&](double end, double other_end) {
        const ValueSummary& drawn = colours.summary();
        return drawn.finite > 0 && (end > other_end ? drawn.extremes.high > end : drawn.extremes.low < end);
    };
    if (passes(axis.range.high, axis.range.low)) {
        bar.top += std::round(0.9F * em);
        draw_arrow(overlay, bar, -1, ink_at(1));
    }
    if (passes(axis.range.low, axis.range.high)) {
        bar.bottom -= std::round(0.9F * em);
        draw_arrow(overlay, bar, 1, ink_at(0));
    }

    const auto row_at = [&](float place) { return bar.bottom - place * bar.height(); };
    draw_colours(overlay, bar, colours, 64);
    overlay.outline(bar, overlay.inks().line);

    const Ticks ticks = ticks_for(axis, std::clamp(static_cast<int>(bar.height() / (2.6F * em)) + 1, 3, 11));
    float widest = 0;
    for (const Tick& tick : ticks.ticks) {
        widest = std::max(widest, overlay.width_of(tick.label));
        const float y =
            std::clamp(std::floor(row_at(static_cast<float>(axis.place(tick.value)))), bar.top - thin, bar.bottom);
        overlay.fill({bar.right, y, bar.right + thin + std::round((tick.label.empty() ? 0.18F : 0.3F) * em), y + thin},
                     overlay.inks().line);
        overlay.text({bar.right + 0.6F * em, y}, tick.label);
    }
    overlay.text({bar.right + 4.8F * em, beside.top - 0.7F * em}, ticks.offset, {{1, 1}});
    return bar.right + 0.6F * em + widest;
}

}  // namespace

void draw_colour_bars(Overlay& overlay, Rect beside, std::span<const ColourBar> bars) {
    const bool is_small = overlay.is_small();
    const float em = overlay.em(), gap = (is_small ? 0.6F : 2) * em, count = static_cast<float>(bars.size());
    // Beside a flat strip of data, the bars keep a height that can be read.
    const float least =
        std::min((is_small ? 3.5F * count : 4 + 6 * count) * em, static_cast<float>(overlay.picture().height) - 3 * em);
    const float extra = std::round(std::max(0.0F, least - beside.height()) / 2),
                pitch = (beside.height() + 2 * extra + gap) / count;
    float top = beside.top - extra;
    for (const auto& [colours, label] : bars) {
        const Rect own{beside.left, std::round(top), beside.right, std::round(top + pitch - gap)};
        top += pitch;
        if (is_small) draw_small_colour_bar(overlay, own, *colours);
        const float end = is_small ? own.right + 3.4F * em : draw_colour_bar(overlay, own, *colours);
        overlay.text(
            {std::min(end + 0.7F * em, static_cast<float>(overlay.picture().width) - 1.1F * em), own.centre().y}, label,
            {.anchor = {0.5F, 0},
             .ink = overlay.inks().text,
             .scale = is_small ? small_text_scale : 1,
             .runs_up = true});
    }
}

}  // namespace warpglass
