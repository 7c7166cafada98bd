#include "kernels/volume/medium.hpp"

#include <algorithm>

#include "warpglass/compute/for_each.hpp"

namespace warpglass::volume {
namespace {

constexpr int longest_leap = 24;  // bricks
// The top level has an entry of its own, and a reading also takes the entry after.
constexpr int table_size = table_entries + 2;

struct MarkBricks {
    const LevelRange* ranges;
    const int* visible_below;  // how many of the entries below each have any opacity
    std::uint8_t* clearance;

    WARPGLASS_HD void operator()(std::size_t brick) const {
        const int first = ranges[brick].low * table_entries / top_level;
        const int last = ranges[brick].high * table_entries / top_level;
        clearance[brick] = visible_below[last + 1] > visible_below[first] ? 0 : longest_leap;
    }
};

// The king's distance is separable: one pass of this along each axis gives it.
struct SpreadClearance {
    Lattice bricks;
    int3 axis;
    const std::uint8_t* from;
    std::uint8_t* to;

    WARPGLASS_HD void operator()(std::size_t index) const {
        const int3 brick = bricks.cell(static_cast<unsigned>(index));
        int nearest = from[index];
        for (int away = 1; away < nearest; ++away) {
            for (int offset = -away; offset <= away; offset += 2 * away) {
                const int3 at{brick.x + axis.x * offset, brick.y + axis.y * offset, brick.z + axis.z * offset};
                if (!bricks.contains(at.x, at.y, at.z)) continue;
                nearest = std::min(nearest, std::max<int>(away, from[bricks.index(at.x, at.y, at.z)]));
            }
        }
        to[index] = static_cast<std::uint8_t>(nearest);
    }
};

// A gamma of 2, which develop() undoes.
Vec3 linear_colour(const Transfer::Point& point) {
    const Vec3 shown{point.colour[0], point.colour[1], point.colour[2]};
    return shown * shown;
}

}  // namespace

Medium::Medium(const Stream& stream, const GridView& grid)
    : stream_(stream),
      integral_(stream, table_size),
      palette_(stream, table_size),
      visible_below_(stream, table_size),
      clearance_(stream, grid.bricks.count()),
      scratch_(stream, grid.bricks.count()),
      view_{grid, integral_.data(), palette_.data(), clearance_.data(), 0, 0} {}

void Medium::classify(const Transfer& transfer, float density) {
    build(transfer, transfer, density);
}

void Medium::classify_solid(const Transfer& transfer, float threshold) {
    constexpr float solid = 1000;
    // As in the mesh, the lowest level is always outside and the highest inside.
    const float edge = clamp(threshold, 0.5F / top_level, 1 - 1.0F / table_entries);
    build(transfer, {{{.position = edge}, {.position = edge, .opacity = 1}}}, solid);
}

void Medium::build(const Transfer& colours, const Transfer& opacities, float density) {
    std::vector<Vec4> integral(table_size);
    std::vector<Vec4> palette(table_size);
    std::vector<int> visible_below(table_size);
    for (int entry = 0; entry + 1 < table_size; ++entry) {
        const float start = static_cast<float>(entry) / table_entries;
        const float middle = start + 0.5F / table_entries;
        // The lowest level is usually the background, which must stay clear under a ramp that starts there.
        const float opacity = opacities.at(entry == 0 ? 0 : middle).opacity;
        palette[entry].xyz = linear_colour(colours.at(start));
        integral[entry + 1] = {integral[entry].xyz + linear_colour(colours.at(middle)) * opacity,
                               integral[entry].w + opacity};
        visible_below[entry + 1] = visible_below[entry] + (opacity > 0 ? 1 : 0);
    }
    integral_.upload(stream_, integral);
    palette_.upload(stream_, palette);
    visible_below_.upload(stream_, visible_below);
    view_.density = density;
    view_.clear_below = static_cast<float>(std::ranges::count(visible_below, 0) - 1) / table_entries;

    const Lattice bricks = view_.grid.bricks;
    for_each(stream_, bricks.count(), MarkBricks{view_.grid.ranges, visible_below_.data(), scratch_.data()});
    for_each(stream_, bricks.count(), SpreadClearance{bricks, {1, 0, 0}, scratch_.data(), clearance_.data()});
    for_each(stream_, bricks.count(), SpreadClearance{bricks, {0, 1, 0}, clearance_.data(), scratch_.data()});
    for_each(stream_, bricks.count(), SpreadClearance{bricks, {0, 0, 1}, scratch_.data(), clearance_.data()});
}

}  // namespace warpglass::volume
