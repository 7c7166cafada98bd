// The three ways to draw points.
#pragma once

#include <memory>

#include "layers/geometry_layer.hpp"

namespace warpglass {

// Users choose among the first four. The others are for a space that is shared: `nearest` for a world, and dots, which
// are strokes, for a plane.
enum class PointStyle { automatic, spheres, nearest, density, nearest_with_depth, dots };

// What one frame shows.
struct PointFrame {
    const PositionsAndValues& rows;
    const Viewpoint& camera;
    ElementColours& colours;
    RowPicker& picker;
    float size;  // 1 suits the number of points
};

class PointRenderer {
public:
    static constexpr std::int64_t max_spheres = 1 << 22;

    // The style is neither `automatic` nor `dots`. Throws InputError for too many spheres, or OutOfMemory.
    static std::unique_ptr<PointRenderer> create(PointStyle style, const ViewContext& context, std::int64_t count);
    virtual ~PointRenderer() = default;

    // Makes room for this many points. If it throws, all goes on as it was.
    virtual void reserve(std::int64_t /*count*/) {}
    virtual void update(const Settings& /*settings*/) {}
    virtual Use output() = 0;
    virtual void write(const Frame& frame, const PointFrame& points) = 0;
    // Spheres and nearest_with_depth draw into the bound target, whose depth test is on.
    virtual void draw(const Canvas& canvas, const PointFrame& points) = 0;
    // For a renderer that picks no points: what lay under the pointer a frame or two ago.
    virtual std::vector<Stat> probe() { return {}; }
    // For a renderer that colours something other than the points' own values; else null.
    virtual ColourMapping* own_colours() { return nullptr; }
};

}  // namespace warpglass
