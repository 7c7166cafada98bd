#pragma once

#include "kernels/values/colour_maps.hpp"

namespace warpglass {

// The colours of points or vertices: from a value each, from red, green and blue, or all alike.
struct Colouring {
    enum class By { nothing, value, rgb };

    By by = By::nothing;
    Scalars values;  // rows, with three columns for `rgb`
    ColourScale scale;
    Vec3 plain = usual_plain();

    WARPGLASS_HD static Vec3 usual_plain() { return {0.36F, 0.66F, 0.98F}; }

    WARPGLASS_HD float working(std::int64_t index, int channel = 0) const {
        return scale.rebase.load(values, values.array.at(index, channel));
    }

    WARPGLASS_HD Vec3 operator()(std::int64_t index) const {
        if (by == By::nothing) return plain;
        if (is_gap(values.array.type, values.array.at(index))) return {0.5F, 0.5F, 0.5F};
        if (by == By::value) return scale(working(index));
        float tones[3];
        for (int channel = 0; channel < 3; ++channel) {
            const float value = working(index, channel);
            if (!is_finite(value)) return scale(value);
            tones[channel] = scale.tone(value);
        }
        return {tones[0], tones[1], tones[2]};
    }
};

}  // namespace warpglass
