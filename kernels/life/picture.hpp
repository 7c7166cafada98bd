#pragma once

#include "kernels/life/census.hpp"
#include "kernels/life/trails.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass::life {

// Colours a universe: a pixel for each tile, from single cells up to tiles that are shaded by their density.
class Picture {
public:
    // For images up to this size.
    Picture(const Stream& stream, Size image);

    // Puts the tiles in the image's top left corner, and clears the rest. `trails` may be null.
    void paint(const Stream& stream, const UniverseView& universe, const Trails* trails, const Tiles& tiles,
               ImageView<uchar4> image);

private:
    Array<unsigned> live_counts_, hot_counts_;
};

}  // namespace warpglass::life
