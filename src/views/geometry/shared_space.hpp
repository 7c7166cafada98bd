// Points and meshes in one picture, where each hides what lies behind it. The first view lends its camera and its
// title.
#pragma once

#include "views/geometry/geometry_view.hpp"
#include "views/multisample_target.hpp"

namespace warpglass {

// The camera frames them all.
void write_shared_space(std::span<GeometryView* const> views, const Frame& frame);
// The colour bar is that of the first view that has one. The samples have the canvas's size.
void draw_shared_space(std::span<GeometryView* const> views, const MultisampleTarget& samples, const Canvas& canvas);

}  // namespace warpglass
