// A counting sort. Points take tickets from their cells in any order, and are then ranked within the cell by their
// index, which makes the sort stable. Three cells in a row are one run of sorted points, so a search reads nine runs.
// It is bound by those reads, which come from the first-level cache.
#include "kernels/fluid/neighbours.hpp"
#include "kernels/kernel_base.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::fluid {
namespace {

constexpr int group = 32;  // counts that one thread sums

WARPGLASS_HD int3 cell_at(Vec3 place) {
    const Vec3 cell = place * (1 / reach);
    return {static_cast<int>(cell.x), static_cast<int>(cell.y), static_cast<int>(cell.z)};
}

struct Grid {
    Lattice cells;
    const Vec4* points;
    int *starts, *tickets, *arrivals;

    WARPGLASS_HD int* start_for(std::size_t point) const {
        const int3 cell = cell_at(points[point].xyz);
        return starts + cells.index(cell.x, cell.y, cell.z);
    }
};
static_assert(ends_without_padding<Grid>);

struct TakeTicket : Grid {
    WARPGLASS_HD void operator()(std::size_t i) const {
        if (points[i].w < 0) return;
#ifdef __CUDA_ARCH__
        tickets[i] = atomicAdd(start_for(i), 1);
#else
        tickets[i] = __atomic_fetch_add(start_for(i), 1, __ATOMIC_RELAXED);
#endif
    }
};

struct SumGroup {
    const int* counts;
    int* sums;

    WARPGLASS_HD void operator()(std::size_t i) const {
        int sum = 0;
        for (int k = 0; k < group; ++k) sum += counts[i * group + k];
        sums[i] = sum;
    }
};

struct CountsToStarts {
    int* counts;
    const int* group_starts;  // null for the one group at the top

    WARPGLASS_HD void operator()(std::size_t i) const {
        int start = group_starts != nullptr ? group_starts[i] : 0;
        for (int k = 0; k < group; ++k) {
            const int count = counts[i * group + k];
            counts[i * group + k] = start;
            start += count;
        }
    }
};

struct Arrive : Grid {
    WARPGLASS_HD void operator()(std::size_t i) const {
        if (points[i].w >= 0) arrivals[*start_for(i) + tickets[i]] = static_cast<int>(i);
    }
};

struct Rank : Grid {
    int* sources;
    Vec4* sorted;

    WARPGLASS_HD void operator()(std::size_t slot) const {
        const int point = arrivals[slot];
        const int* start = start_for(point);
        int rank = start[0];
        for (int other = start[0]; other < start[1]; ++other) rank += arrivals[other] < point;
        sources[rank] = point;
        sorted[rank] = points[point];
    }
};

struct ListNeighbours {
    Lattice cells;
    const int* starts;
    const Vec4* sorted;
    NeighbourLists lists;

    WARPGLASS_HD void operator()(std::size_t i) const {
        const Vec3 place = sorted[i].xyz;
        const int3 cell = cell_at(place);
        const int left = clamp(cell.x - 1, 0, cells.x);
        const int right = clamp(cell.x + 2, 0, cells.x);
        int found = 0;
        for (int z = clamp(cell.z - 1, 0, cells.z); z <= cell.z + 1 && z < cells.z; ++z) {
            for (int y = clamp(cell.y - 1, 0, cells.y); y <= cell.y + 1 && y < cells.y; ++y) {
                const int end = starts[cells.index(right, y, z)];
                for (int j = starts[cells.index(left, y, z)]; j < end && found < NeighbourLists::max_each; ++j) {
                    const Vec4 other = sorted[j];
                    const Vec3 gap = place - other.xyz;
                    const bool near = (dot(gap, gap) < reach * reach) & (j != static_cast<int>(i));
#ifdef __CUDA_ARCH__
                    if (near) lists.entry(i, found) = j;
#else
                    lists.entry(i, found) = j;  // a store costs less than a branch that cannot be predicted
#endif
                    found += near;
                }
            }
        }
        lists.counts[i] = found;
    }
};

}  // namespace

NeighbourSearch::NeighbourSearch(const Stream& stream, const Tank& tank)
    : stream_(stream),
      cells_(tank.size.halved()),
      tickets_(stream, tank.capacity),
      arrivals_(stream, tank.capacity),
      sources_(stream, tank.capacity),
      entries_(stream, sources_.size() * NeighbourLists::max_each),
      counts_(stream, tank.capacity) {
    for (int count = cells_.count() + 1; count > 1; count = divide_up(count, group)) {
        starts_.emplace_back(stream, divide_up(count, group) * group);
    }
}

NeighbourLists NeighbourSearch::lists() {
    if (stream_.is_cuda()) return {entries_.data(), counts_.data(), 1, static_cast<int>(counts_.size())};
    return {entries_.data(), counts_.data(), NeighbourLists::max_each, 1};
}

// Replaces each count by the sum of those before it.
void NeighbourSearch::sum_counts(std::size_t level) {
    int* counts = starts_[level].data();
    const std::size_t groups = starts_[level].size() / group;
    if (groups == 1) return for_each(stream_, 1, CountsToStarts{counts, nullptr});
    Array<int>& above = starts_[level + 1];
    above.clear(stream_);
    for_each(stream_, groups, SumGroup{counts, above.data()});
    sum_counts(level + 1);
    for_each(stream_, groups, CountsToStarts{counts, above.data()});
}

void NeighbourSearch::sort(const Vec4* points, int count, int kept, Vec4* sorted) {
    const Grid grid{cells_, points, starts_[0].data(), tickets_.data(), arrivals_.data()};
    starts_[0].clear(stream_);
    for_each(stream_, count, TakeTicket{grid});
    sum_counts(0);
    for_each(stream_, count, Arrive{grid});
    for_each(stream_, kept, Rank{grid, sources_.data(), sorted});
    for_each(stream_, kept, ListNeighbours{cells_, grid.starts, sorted, lists()});
}

}  // namespace warpglass::fluid
