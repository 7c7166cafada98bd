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
    camera_.set_layout({first - margin, last + margin}, page.legend.plot_area(picture_, false));
}

void PlotSpace::draw_legend(Overlay& overlay, const Page& page) {
    if (page.legend.is_shown(picture_)) {
        Interval steps = camera_.shown();
        // A brief legend gives only the ends, which must then be those of the samples.
        if (is_small(picture_))
            steps = {std::max(steps.low, framing_.steps.low), std::min(steps.high, framing_.steps.high)};
        const AxisScale& up = framing_.values;
        const AxisScale across{.range = steps, .counts = true}, down{{up.range.high, up.range.low}, up.is_logarithmic};
        draw_grid(overlay, camera_.area(), across, down);
        draw_axes(overlay, camera_.area(), across, down);
    }
    page.legend.draw_title(overlay, camera_.area());
}

}  // namespace warpglass
