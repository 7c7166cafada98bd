#pragma once

#include "kernels/values/colour_maps.hpp"
#include "kernels/values/scanner.hpp"
#include "state/transfer.hpp"
#include "views/legend/ticks.hpp"

namespace warpglass::volume {

// What `transfer=auto` stands for. It guesses which values are the background, and makes the others the more opaque the
// farther they lie from it.
struct AutoTransfer {
    enum class Background { low, high, zero };

    Background background = Background::low;
    float clear = 0;    // the share of the window that is clear at a low or high background; 0 before any values
    float zero = 0.5F;  // the place of 0 in the window

    // It changes only as far as the values force it to, so that live data do not flicker. In a medical scan,
    // zero is water and never the background.
    void follow(const ValueSummary& summary, const AxisScale& window, bool centres_on_zero, bool is_scan);

    // Around zero it has colours of its own.
    Transfer transfer(ColourMap map) const;
    // A place in the window for an isosurface.
    double surface_place() const;

    bool operator==(const AutoTransfer&) const = default;
};

}  // namespace warpglass::volume
