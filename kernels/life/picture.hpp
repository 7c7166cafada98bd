#pragma once

#include "kernels/life/census.hpp"
#include "kernels/life/trails.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass::life {

// What a picture shows.
struct Subject {
    PlanesView cells;
    int states;
    const Trails* trails;  // may be null
    bool shows_edge;
    // From 0 to 1 as single cells grow large enough to edit. Trails then fade, and dead cells show as a grid.
    float closeness;
    // Cells that are being pasted or moved, and where their corner lies. There are none if it has no planes.
    PlanesView floating;
    int2 floating_corner;
};

// Colours a universe: a pixel for each tile, from single cells up to tiles that are shaded by their density.
class Picture {
public:
    // For images up to this size.
    Picture(const Stream& stream, Size image);

    // Puts the tiles in the image's top left corner, and clears the rest.
    void paint(const Stream& stream, const Subject& subject, const Tiles& tiles, ImageView<uchar4> image);

private:
    Array<unsigned> live_counts_, hot_counts_;
};

}  // namespace warpglass::life
