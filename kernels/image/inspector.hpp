// Figures about an image that never make the host wait: ask, and they arrive in a later call.
#pragma once

#include "compute/late_value.hpp"
#include "kernels/image/display.hpp"

namespace warpglass::image {

// Of red, green and blue, across a window. Values beyond it count in the bins at its ends.
struct Counts {
    static constexpr int bins = 128;

    unsigned of[3][bins];
    Window window;
};

struct Probe {
    Vec4 before, after;
    int2 pixel;
};

class Inspector {
public:
    explicit Inspector(const Stream& stream);

    // Returns false, and does nothing, while the last request is under way.
    bool request_counts(const Pixels& pixels, Window window);
    const std::optional<Counts>& counts() { return late_counts_.latest(); }

    void request_probe(const Pixels& before, const Pixels& after, int2 pixel);
    const std::optional<Probe>& probe() { return late_probe_.latest(); }

private:
    const Stream& stream_;
    Array<Counts> counts_;
    Array<Probe> probe_;
    LateValue<Counts> late_counts_;
    LateValue<Probe> late_probe_;
};

}  // namespace warpglass::image
