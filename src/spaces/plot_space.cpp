#include "spaces/plot_space.hpp"

#include <algorithm>
#include <cmath>

namespace warpglass {

// The margin keeps the first and the last sample off the frame.
void PlotSpace::frame(const Framing& framing, const Page& page) {
    framing_ = std::get<PlotFraming>(framing);
    picture_ = page.picture;
    const auto [first, last] = framing_.steps;
    // A double cannot tell the ends of a narrower range apart.
    const double margin = std::max(last > first ? (last - first) / 80 : 1, std::abs(last) * 1e-13);
    camera_.set_layout({first - margin, last + margin}, page.legend.plot_area(picture_),
                       framing_.are_bins ? round_down_to_125(margin / 10) : 1);
    const AxisScale& tight = framing_.values;
    values_ = framing_.is_locked ? tight
                                 : AxisScale{{tight.value_at(framing_.are_bins ? 0 : -0.04), tight.value_at(1.04)},
                                             tight.is_logarithmic};
}

void PlotSpace::draw_legend(Overlay& overlay, const Page& page) {
    float tick_room = 0;
    if (page.legend.is_shown(picture_)) {
        Interval steps = camera_.shown();
        // A brief legend gives only the ends, which must then be those of the samples.
        if (overlay.is_small())
            steps = {std::max(steps.low, framing_.steps.low), std::min(steps.high, framing_.steps.high)};
        const AxisScale& up = overlay.is_small() ? framing_.values : values_;
        const AxisScale across{.range = steps, .counts = !framing_.are_bins},
            down{{up.range.high, up.range.low}, up.is_logarithmic, framing_.are_bins && !up.is_logarithmic};
        draw_grid(overlay, camera_.area(), across, down);
        tick_room = draw_axes(overlay, camera_.area(), across, down);
    }
    page.legend.draw_around(overlay, camera_.area(), tick_room);
}

}  // namespace warpglass
