// From strokes to the keys of a Target. Include it from a .cu file.
#pragma once

#include <algorithm>

#include "kernels/atomic_add.hpp"
#include "kernels/strokes/target.hpp"
#include "kernels/values/ordered_bits.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::strokes {

// One with an end that is not finite is not drawn. Widths are in pixels.
struct Stroke {
    struct End {
        Vec3 place{NAN, NAN, NAN};  // in placed coordinates
        Vec3 colour;
        float width = 1;
    };

    End from, to;
    float head = 0;             // the length of an arrow's head at `to`, in pixels
    bool ends_at_head = false;  // The head shrinks with a short stroke, which does not show through its tip.
};

// Several lanes may share a stroke, each of which takes some of its columns or rows.
class Pen {
public:
    WARPGLASS_HD Pen(const Target& target, std::uint32_t index, int lane, int lanes)
        : target_(target), index_(index), lane_(lane), lanes_(lanes) {}

    WARPGLASS_OUT_OF_LINE void draw(Stroke stroke) const {
        using points::Projection;
        const Projection& projection = target_.projection;
        const float first = Projection::apply(projection.depth, stroke.from.place),
                    last = Projection::apply(projection.depth, stroke.to.place);
        const float near = projection.min_depth;
        if (!(first > near || last > near) || !is_finite(first + last)) return;
        if (first < near) stroke.from.place = mix(stroke.from.place, stroke.to.place, (near - first) / (last - first));
        if (last < near) stroke.to.place = mix(stroke.to.place, stroke.from.place, (near - last) / (first - last));

        const auto on_screen = [&](const Stroke::End& end) {
            const Vec3 at = projection.place(end.place);
            return Stroke::End{{at.x, at.y, 1 / at.z}, end.colour, end.width};
        };
        const Stroke::End from = on_screen(stroke.from);
        Stroke::End to = on_screen(stroke.to);
        const float span = length({to.place.x - from.place.x, to.place.y - from.place.y, 0});
        if (!is_finite(span)) return;
        if (stroke.head > 0 && span > 0) {
            const float head = stroke.ends_at_head ? min(stroke.head, 0.55F * span) : stroke.head;
            Stroke::End base = to, tip = to;
            base.place = mix(to.place, from.place, head / span);
            base.place.z = to.place.z;
            base.width = 0.72F * head;
            tip.width = 0;
            draw_on_screen(base, tip, true);
            if (stroke.ends_at_head) to.place = mix(to.place, from.place, 0.8F * head / span);
        }
        draw_on_screen(from, to, false);
    }

private:
    // Narrows the shares of a line to those at which one coordinate lies between two bounds.
    WARPGLASS_HD static void clip(float start, float change, float low, float high, float2& shares) {
        if (std::abs(change) < 1e-12F) {
            if (start < low || start > high) shares = {1, 0};
            return;
        }
        const float enters = (low - start) / change, leaves = (high - start) / change;
        shares = {max(shares.x, min(enters, leaves)), min(shares.y, max(enters, leaves))};
    }

    // Places are in pixels, with the inverse of the depth as z.
    WARPGLASS_OUT_OF_LINE void draw_on_screen(const Stroke::End& start, const Stroke::End& end, bool is_head) const {
        const float4 viewport = target_.projection.viewport;
        const float reach = max(max(start.width, end.width), 1) / 2 + 0.5F;
        const Vec3 whole = end.place - start.place;
        float2 shares{0, 1};
        clip(start.place.x, whole.x, viewport.x - reach, viewport.z + reach, shares);
        clip(start.place.y, whole.y, viewport.y - reach, viewport.w + reach, shares);
        if (!(shares.x <= shares.y)) return;
        const Vec3 from = start.place + whole * shares.x, way = whole * (shares.y - shares.x);
        const float squared = way.x * way.x + way.y * way.y, inverse = squared > 1e-12F ? 1 / squared : 0;

        // It walks along the axis on which it is longer.
        const bool is_steep = std::abs(way.y) > std::abs(way.x);
        const float major = is_steep ? from.y : from.x, minor = is_steep ? from.x : from.y;
        const float run = is_steep ? way.y : way.x, slope = inverse == 0 ? 0 : (is_steep ? way.x : way.y) / run;
        const float half = reach * std::sqrt(1 + slope * slope);
        const auto within = [&](float at, bool is_y) {
            return static_cast<int>(clamp(at, is_y ? viewport.y : viewport.x, is_y ? viewport.w : viewport.z));
        };
        const int past = within(major + max(run, 0) + reach + 0.5F, is_steep);
        for (int step = within(major + min(run, 0) - reach + 0.5F, is_steep) + lane_; step < past; step += lanes_) {
            const float middle =
                minor + slope * clamp(static_cast<float>(step) + 0.5F - major, min(run, 0), max(run, 0));
            const int last = within(middle + half + 0.5F, !is_steep);
            for (int side = within(middle - half + 0.5F, !is_steep); side < last; ++side) {
                const int x = is_steep ? side : step, y = is_steep ? step : side;
                const Vec3 offset{static_cast<float>(x) + 0.5F - from.x, static_cast<float>(y) + 0.5F - from.y, 0};
                const float along = (offset.x * way.x + offset.y * way.y) * inverse, nearest = clamp(along, 0.0F, 1.0F);
                const float share = mix(shares.x, shares.y, nearest), width = mix(start.width, end.width, share);
                const float distance = length({offset.x - way.x * nearest, offset.y - way.y * nearest, 0});
                // What is thinner than a pixel fades instead, by its width or for a dot by its area.
                const float fade = is_head || width >= 1 ? 1 : inverse == 0 ? width * width : width;
                float coverage = clamp((is_head ? width : max(width, 1)) / 2 + 0.5F - distance, 0.0F, 1.0F) * fade;
                if (is_head) coverage *= clamp(along * std::sqrt(squared) + 0.5F, 0.0F, 1.0F);
                offer(x, y, coverage, from.z + way.z * nearest, mix(start.colour, end.colour, share));
            }
        }
    }

    WARPGLASS_HD void offer(int x, int y, float coverage, float inverse_depth, Vec3 colour) const {
        const std::uint64_t covered = to_byte(coverage * 255);
        if (covered == 0) return;
        const uchar4 bytes = to_pixel(colour);
        const auto rgb = static_cast<std::uint64_t>(bytes.x << 16 | bytes.y << 8 | bytes.z);
        const std::size_t pixel = Size{target_.size.width, y}.area() + x;
        if (target_.sums != nullptr) atomic_add(target_.sums + pixel, static_cast<unsigned>(covered));
        if (target_.pixel_angle == 0)
            return atomic_max(target_.keys + pixel, covered << 56 | std::uint64_t{index_} << 24 | rgb);
        // A stroke bulges towards the eye, so its middle wins over its neighbour's edge and over a surface that it lies
        // in.
        const float depth = (1 - min(target_.pixel_angle * (1 + 2 * coverage), 0.5F)) / inverse_depth;
        const std::uint64_t order = (~bits_as<std::uint32_t>(depth) & 0x7fffffff) | (covered >= 128 ? 1U << 31 : 0);
        atomic_max(target_.keys + pixel, order << 32 | covered << 24 | rgb);
    }

    const Target& target_;
    std::uint32_t index_;
    int lane_, lanes_;
};

template <class Source>
struct DrawStroke {
    Target target;
    Source source;
    std::size_t first;
    int lane_bits;

    WARPGLASS_HD void operator()(std::size_t job) const {
        const std::size_t index = first + (job >> lane_bits);
        const int lanes = 1 << lane_bits;
        Pen(target, static_cast<std::uint32_t>(index), static_cast<int>(job) & (lanes - 1), lanes)
            .draw(source(static_cast<std::int64_t>(index)));
    }
};

// Draws source(index) for each index below the count. Strokes that are known to be short need no lanes.
template <class Source>
void rasterise(const Stream& stream, const Target& target, std::int64_t count, const Source& source,
               bool are_short = false) {
    // A launch stays short for a watchdog even if every stroke crosses the picture.
    const std::size_t most = are_short ? 1 << 24 : 1 << 20, all = count;
    int lane_bits = 0;
    while (stream.is_cuda() && !are_short && lane_bits < 7 && all << lane_bits < 1 << 18) ++lane_bits;
    for (std::size_t first = 0; first < all; first += most)
        for_each(stream, std::min(most, all - first) << lane_bits,
                 DrawStroke<Source>{target, source, first, lane_bits});
}

}  // namespace warpglass::strokes
