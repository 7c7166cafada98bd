#include "kernels/volume/medium.hpp"

#include <algorithm>
#include <utility>

#include "warpglass/compute/for_each.hpp"

namespace warpglass::volume {
namespace {

constexpr int longest_leap = 24;  // bricks

struct MarkBricks {
    const LevelRange* ranges;
    const int* visible_below;
    std::uint8_t* clearance;

    WARPGLASS_HD void operator()(std::size_t brick) const {
        const int first = ranges[brick].low * table_entries / top_level;
        const int last = ranges[brick].high * table_entries / top_level;
        clearance[brick] = visible_below[last + 1] > visible_below[first] ? 0 : longest_leap;
    }
};

// The Chebyshev distance is separable: one pass of this along each axis gives it.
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

// As levels from 0 to 1. The count of visible entries stays the same along such a run.
std::pair<float, float> widest_clear_run(const std::vector<int>& visible_below) {
    std::size_t first = 0, end = 0;
    for (std::size_t start = 0, entry = 1; entry < visible_below.size(); ++entry) {
        if (visible_below[entry] != visible_below[start]) start = entry;
        if (entry - start <= end - first) continue;
        first = start;
        end = entry;
    }
    return {static_cast<float>(first) / table_entries, static_cast<float>(end) / table_entries};
}

// A gamma of 2, which tone_map() undoes.
Vec3 linear_colour(Vec3 shown) {
    return shown * shown;
}

}  // namespace

TransferTable::TransferTable(const Stream& stream)
    : stream_(stream), integral_(stream), palette_(stream), visible_below_(stream) {}

void TransferTable::fill(const std::function<Vec3(float)>& colour_at, const std::function<float(float)>& opacity_at) {
    std::vector<Vec4>& integral = integral_.on_host;
    std::vector<int>& visible_below = visible_below_.on_host;
    for (int entry = 0; entry + 1 < size; ++entry) {
        const float start = static_cast<float>(entry) / table_entries;
        const float middle = start + 0.5F / table_entries;
        // The lowest level is usually the background, which must stay clear under a ramp that starts there.
        const float opacity = opacity_at(entry == 0 ? 0 : middle);
        palette_.on_host[entry].xyz = linear_colour(colour_at(start));
        integral[entry + 1] = {integral[entry].xyz + linear_colour(colour_at(middle)) * opacity,
                               integral[entry].w + opacity};
        visible_below[entry + 1] = visible_below[entry] + (opacity > 0 ? 1 : 0);
    }
    integral_.send(stream_);
    palette_.send(stream_);
    visible_below_.send(stream_);
}

void TransferTable::fill_solid(const std::function<Vec3(float)>& colour_at, float threshold) {
    // As in the mesh, the lowest level is always outside and the highest inside.
    const float edge = clamp(threshold, 0.5F / top_level, 1 - 1.0F / table_entries);
    fill(colour_at, [edge](float level) { return level < edge ? 0.0F : 1.0F; });
}

Medium::Medium(const Stream& stream, Lattice bricks)
    : stream_(stream), clearance_(stream, bricks.count()), scratch_(stream, bricks.count()) {}

void Medium::classify(const GridView& grid, const TransferTable& table, float density) {
    const Lattice bricks = grid.bricks;
    if (bricks.count() != clearance_.size()) throw UsageError("the grid is not of the medium's size");
    const auto [clear_from, clear_to] = widest_clear_run(table.visible_below_.on_host);
    view_ = {grid, table.integral_.on_device.data(), table.palette(), clearance_.data(), density, clear_from, clear_to};
    for_each(stream_, bricks.count(), MarkBricks{grid.ranges, table.visible_below_.on_device.data(), scratch_.data()});
    for_each(stream_, bricks.count(), SpreadClearance{bricks, {1, 0, 0}, scratch_.data(), clearance_.data()});
    for_each(stream_, bricks.count(), SpreadClearance{bricks, {0, 1, 0}, clearance_.data(), scratch_.data()});
    for_each(stream_, bricks.count(), SpreadClearance{bricks, {0, 0, 1}, scratch_.data(), clearance_.data()});
}

}  // namespace warpglass::volume
