#include "kernels/volume/grid.hpp"

#include <algorithm>

#include "kernels/atomic_add.hpp"
#include "kernels/volume/launch_size.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::volume {
namespace {

struct SurveyBrick {
    GridView grid;
    LevelRange* ranges;
    Grid::Census* census;

    // Calls visit(level) for the brick's voxels, and those within a margin of it.
    template <class Visit>
    WARPGLASS_HD void each_voxel(int3 brick, int margin, Visit visit) const {
        const auto from = [&](int at) { return std::max(at * brick_side - margin, 0); };
        const auto to = [&](int at, int size) { return std::min((at + 1) * brick_side + margin, size); };
        for (int z = from(brick.z); z < to(brick.z, grid.size.z); ++z) {
            for (int y = from(brick.y); y < to(brick.y, grid.size.y); ++y) {
                const Level* row = grid.levels + grid.size.index(0, y, z);
                for (int x = from(brick.x); x < to(brick.x, grid.size.x); ++x) visit(row[x]);
            }
        }
    }

    WARPGLASS_HD void operator()(std::size_t index) const {
        const int3 brick = grid.bricks.cell(static_cast<unsigned>(index));
        LevelRange range{top_level, 0};
        each_voxel(brick, 1, [&](Level level) { range = {std::min(range.low, level), std::max(range.high, level)}; });
        ranges[index] = range;

        // Most of a volume is one bin, so whole runs are added at once.
        std::uint64_t sum = 0;
        int bin = 0;
        unsigned run = 0;
        each_voxel(brick, 0, [&](Level level) {
            sum += level;
            if (const int next = level / ((top_level + 1) / Grid::histogram_bins); next != bin) {
                atomic_add(census->histogram + bin, run);
                bin = next;
                run = 0;
            }
            ++run;
        });
        atomic_add(census->histogram + bin, run);
        atomic_add(&census->sum, sum);
    }
};

}  // namespace

Grid::Grid(const Stream& stream, Lattice size, Vec3 spacing, Array<Level> levels)
    : levels_(std::move(levels)), texture_(stream, {size.x, size.y, size.z}, {levels_.data(), levels_.size()}) {
    const Lattice bricks{divide_up(size.x, brick_side), divide_up(size.y, brick_side), divide_up(size.z, brick_side)};
    ranges_ = Array<LevelRange>(stream, bricks.count());
    const Vec3 sides = size.sides() * spacing;
    const Vec3 extent = sides * (1 / std::max({sides.x, sides.y, sides.z}));
    view_ = {size,
             bricks,
             extent,
             size.sides() * reciprocal(extent),
             texture_.sampler(),
             levels_.data(),
             ranges_.data(),
             samples_per_launch(stream.device().info())};

    Array<Census> census(stream, 1);
    for_each(stream, bricks.count(), SurveyBrick{view_, ranges_.data(), census.data()});
    census_ = census.download(stream).front();
    for (const LevelRange range : ranges_.download(stream))
        range_ = {std::min(range_.low, range.low), std::max(range_.high, range.high)};
}

}  // namespace warpglass::volume
