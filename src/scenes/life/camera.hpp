#pragma once

#include <glm/vec2.hpp>

#include "kernels/life/census.hpp"
#include "kernels/life/planes.hpp"
#include "views/image_painter.hpp"
#include "views/rect.hpp"

namespace warpglass::life {

// The tiles to paint, and the part of their image that fills the picture.
struct Framing {
    Tiles tiles;
    ImageRegion region;
};

// Looks straight down on a universe. Plain data, so a StateArchive takes it whole.
struct Camera {
    static constexpr double max_zoom = 64;
    static constexpr double min_zoom = 1.0 / 1024;
    // How far from the grid it may look, in cells, on an unbounded plane.
    static constexpr double reach = 1e7;

    glm::dvec2 centre{};  // in cells
    double zoom = 1;      // pixels to a cell

    // The zoom at which the whole universe just shows.
    static double fitting_zoom(Size universe, Size picture);

    // False for values that steering cannot lead to.
    bool is_sound() const;

    // Shows a box of cells, with room around it.
    void look_at(Box box, Size picture);

    int2 cell_at(glm::vec2 position, Size picture) const;
    Rect area_of(Box box, Size picture) const;
    // Takes the smallest tiles that cover a pixel, so it needs at most one tile more than the picture has pixels.
    Framing frame(Size picture) const;

private:
    // Where the picture's corner lies, in pixels from the universe's.
    glm::dvec2 offset(Size picture) const;
};

}  // namespace warpglass::life
