#include "kernels/plot/curves.hpp"

#include <algorithm>

#include "kernels/for_each_queued.hpp"
#include "kernels/values/ordered_bits.hpp"

namespace warpglass::plot {
namespace {

constexpr int strips_per_pixel = CurvePainter::strips_per_pixel;
constexpr float endless = INFINITY;
constexpr unsigned has_infinity = 1, has_nan = 2;

// A span is the ordered bits of its top, negated, and of its bottom. Zeros are an empty one.
struct Spans {
    uint2* data;
    int strips;

    WARPGLASS_HD uint2& at(int curve, int strip) const { return data[curve * strips + strip]; }

    // The top and the bottom.
    WARPGLASS_HD float2 operator()(int curve, int strip) const {
        if (strip < 0 || strip >= strips || at(curve, strip).x == 0) return {endless, -endless};
        return {-from_ordered_bits(at(curve, strip).x), from_ordered_bits(at(curve, strip).y)};
    }
};

struct ClearSpan {
    Spans spans;
    unsigned* faults;

    WARPGLASS_HD void operator()(int strip, int curve) const {
        spans.at(curve, strip) = {0, 0};
        if (curve == 0 && strip % strips_per_pixel == 0) faults[strip / strips_per_pixel] = 0;
    }
};

// Several lanes share a strip that has many samples.
struct FindSpan {
    Curves curves;
    Spans spans;
    unsigned* faults;
    int lanes;

    WARPGLASS_HD void operator()(int lane, int strip) const {
        const auto place_at = [&](int edge) { return curves.shown.low + curves.shown.width() * edge / spans.strips; };
        const double left = place_at(strip), right = place_at(strip + 1);
        const std::int64_t first = curves.places.first_from(left), end = curves.places.first_from(right);
        for (int curve = 0; curve < curves.count(); ++curve) {
            float top = endless, bottom = -endless;
            unsigned fault = 0;
            const auto take = [&](float row) {
                if (!is_finite(row)) return;
                top = min(top, row);
                bottom = max(bottom, row);
            };
            for (std::int64_t sample = first + lane; sample < end; sample += lanes) {
                const float row = curves.row_of(sample, curve);
                take(row);
                if (!is_finite(row) && !is_gap(curves.values.array.type, curves.values.array.at(sample, curve)))
                    fault = max(fault, is_nan(row) ? has_nan : has_infinity);
            }
            if (lane == 0) {
                take(row_between(left, first, curve));
                take(row_between(right, end, curve));
            }
            if (fault != 0) atomic_max(faults + strip / strips_per_pixel, fault);
            if (top > bottom) continue;
            atomic_max(&spans.at(curve, strip).x, ordered_bits(-top));
            atomic_max(&spans.at(curve, strip).y, ordered_bits(bottom));
        }
    }

    // Not finite past the ends, or beside a sample that is not.
    WARPGLASS_HD float row_between(double place, std::int64_t after, int curve) const {
        const SamplePlaces& places = curves.places;
        if (after == 0 || after == places.count) return NAN;
        return mix(curves.row_of(after - 1, curve), curves.row_of(after, curve),
                   static_cast<float>((place - places[after - 1]) / (places[after] - places[after - 1])));
    }
};

// The strips whose lines can touch a column of pixels.
struct NearStrips {
    int first, last;

    WARPGLASS_HD NearStrips(int column, float line_width) {
        const int reach = static_cast<int>((line_width / 2 + 0.5F) * strips_per_pixel) + 1,
                  middle = column * strips_per_pixel + strips_per_pixel / 2;
        first = middle - reach;
        last = middle + reach - 1;
    }
};

struct FindReach {
    Spans spans;
    float line_width;
    float2* reaches;

    WARPGLASS_HD void operator()(int column, int curve) const {
        float2 reach{endless, -endless};
        const NearStrips near(column, line_width);
        for (int strip = near.first; strip <= near.last; ++strip)
            reach = {min(reach.x, spans(curve, strip).x), max(reach.y, spans(curve, strip).y)};
        reaches[curve * (spans.strips / strips_per_pixel) + column] = reach;
    }
};

struct PaintCurves {
    Curves curves;
    Spans spans;
    const float2* reaches;
    const unsigned* faults;
    float pixels_per_sample;
    Backdrop backdrop;

    WARPGLASS_HD uchar4 operator()(int x, int y) const {
        const int column = x - curves.corner.x, row = y - curves.corner.y;
        Vec3 colour = backdrop(x, y);
        if (column < 0 || row < 0 || column >= curves.area.width || row >= curves.area.height) return to_pixel(colour);
        if (const unsigned fault = max(faults[column], faults[max(column - 1, 0)]); fault != 0)
            colour = mix(colour, fault == has_nan ? ColourScale::nan_colour() : ColourScale{}.infinity_colour(), 0.55F);
        for (int curve = 0; curve < curves.count(); ++curve) {
            const float middle = static_cast<float>(row) + 0.5F;
            colour = mix(colour, curves.colour(curve),
                         curves.opacity * max(line_cover(curve, column, middle), dot_cover(curve, column, middle)));
        }
        return to_pixel(colour);
    }

    WARPGLASS_HD float line_cover(int curve, int column, float y) const {
        const float edge = curves.line_width / 2 + 0.5F;
        const float2 reach = reaches[curve * curves.area.width + column];
        if (y < reach.x - edge || y > reach.y + edge) return 0;
        float closest = edge * edge;
        const NearStrips near(column, curves.line_width);
        for (int strip = near.first; strip <= near.last; ++strip) {
            const float2 span = spans(curve, strip);
            const float across =
                (static_cast<float>(strip - column * strips_per_pixel) + 0.5F) / strips_per_pixel - 0.5F;
            const float down = max(max(span.x - y, y - span.y), 0.0F);
            closest = min(closest, across * across + down * down);
        }
        return clamp(edge - std::sqrt(closest), 0.0F, 1.0F);
    }

    // Samples that lie far apart are marked.
    WARPGLASS_HD float dot_cover(int curve, int column, float y) const {
        const float radius = 1.7F * curves.line_width;
        if (pixels_per_sample < 6 * radius) return 0;
        const double pixel = curves.shown.width() / curves.area.width,
                     place = curves.shown.low + (column + 0.5) * pixel;
        const std::int64_t nearest = curves.places.nearest(place);
        const auto across = static_cast<float>((place - curves.places[nearest]) / pixel);
        if (std::abs(across) > radius + 1) return 0;
        const float gap = length({across, curves.row_of(nearest, curve) - y, 0});
        return is_finite(gap) ? clamp(radius + 0.5F - gap, 0.0F, 1.0F) : 0;
    }
};

}  // namespace

CurvePainter::CurvePainter(const Stream& stream, int picture_width)
    : spans_(stream, Size{picture_width * strips_per_pixel, max_curves}.area()),
      reaches_(stream, Size{picture_width, max_curves}.area()),
      faults_(stream, static_cast<std::size_t>(picture_width)) {}

void CurvePainter::paint(const Stream& stream, const Curves& curves, const ScreenPart& screen) {
    const Spans spans{spans_.data(), curves.area.width * strips_per_pixel};
    const double samples = curves.shown.width() / curves.mean_spacing;
    const int lanes = stream.is_cuda() ? static_cast<int>(std::clamp(samples / spans.strips / 16, 1.0, 256.0)) : 1;
    for_each(stream, screen.queue, 0, Size{spans.strips, curves.count()}, ClearSpan{spans, faults_.data()});
    for_each(stream, screen.queue, 1, Size{lanes, spans.strips}, FindSpan{curves, spans, faults_.data(), lanes});
    for_each(stream, screen.queue, 2, Size{curves.area.width, curves.count()},
             FindReach{spans, curves.line_width, reaches_.data()});
    const auto pixels_per_sample = static_cast<float>(curves.area.width / samples);
    generate(stream, screen,
             PaintCurves{curves, spans, reaches_.data(), faults_.data(), pixels_per_sample, screen.backdrop});
}

}  // namespace warpglass::plot
