#include "spaces/framing.hpp"

#include <algorithm>

namespace warpglass {
namespace {

void widen_box(Box& box, const Box& other) {
    std::ranges::transform(box, other, box.begin(), hull_of);
}

void widen_plot(PlotFraming& plot, const PlotFraming& other) {
    plot.steps = hull_of(plot.steps, other.steps);
    if (plot.is_locked || other.is_locked) {
        if (!std::exchange(plot.is_locked, true)) plot.values = other.values;
        return;
    }
    const bool is_logarithmic = plot.values.is_logarithmic || other.values.is_logarithmic;
    const auto range_of = [&](const PlotFraming& own, const PlotFraming& besides) {
        const Interval range = own.values.range;
        if (!is_logarithmic || range.low > 0) return range;
        return own.min_positive > 0 ? Interval{own.min_positive, std::max(range.high, own.min_positive)}
                                    : besides.values.range;
    };
    plot.values = {hull_of(range_of(plot, other), range_of(other, plot)), is_logarithmic};
    if (other.min_positive > 0 && !(plot.min_positive > 0 && plot.min_positive < other.min_positive))
        plot.min_positive = other.min_positive;
}

}  // namespace

void widen(Framing& whole, const Framing& other) {
    if (whole.index() != other.index()) return;
    if (auto* plane = std::get_if<PlaneFraming>(&whole)) widen_box(plane->box, std::get<PlaneFraming>(other).box);
    if (auto* plot = std::get_if<PlotFraming>(&whole)) widen_plot(*plot, std::get<PlotFraming>(other));
    if (auto* world = std::get_if<WorldFraming>(&whole)) {
        *world = {world->box};
        widen_box(world->box, std::get<WorldFraming>(other).box);
    }
}

}  // namespace warpglass
