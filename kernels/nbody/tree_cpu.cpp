#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "core/in_pieces.hpp"
#include "kernels/nbody/lanes.hpp"
#include "kernels/nbody/tree.hpp"

namespace warpglass::nbody {
namespace {

static_assert(group_size == Lanes<float>::width);

// A group of bodies on its way down the tree, gathering sources into a short list that is summed whenever it fills.
class GroupWalk {
public:
    GroupWalk(const Walk& walk, Quantity quantity, std::uint32_t first)
        : walk_(walk),
          tree_(walk.tree),
          quantity_(quantity),
          first_(first),
          count_(std::min(group_size, tree_.bodies - first)),
          lanes_({tree_.sources + first, count_}) {
        for (std::uint32_t lane = 0; lane < group_size; ++lane) {
            const std::uint32_t body = first + std::min(lane, count_ - 1);
            tolerances_[lane] = walk.tolerance_of(body);
            group_.box.merge(Box::at(tree_.sources[body]));
            group_.tolerance = lesser(tolerances_[lane], group_.tolerance);
        }
    }

    WARPGLASS_HD void run() {
        std::array<Children, max_children * max_levels> stack;
        std::size_t depth = 0;
        stack[depth++] = Children::of(tree_.bodies, 1);
        while (depth > 0) {
            const Children children = stack[--depth];
            for (std::uint32_t source = children.first(); source < children.first() + children.count(); ++source) {
                if (tree_.is_cell(source) && must_open(source)) {
                    stack[depth++] = tree_.cells[source - tree_.bodies].children;
                } else {
                    list_[listed_++] = tree_.sources[source];
                }
            }
            if (listed_ + max_children > list_.size() || depth == 0) sum_list();
        }
        for (std::uint32_t lane = 0; lane < count_; ++lane) {
            const std::uint32_t original = walk_.order[first_ + lane];
            if (quantity_ == Quantity::acceleration) {
                walk_.results.set_acceleration(original, lanes_.acceleration(lane));
            } else {
                walk_.results.set_energy_share(original, energy_share(tree_.sources[first_ + lane].w, depths_[lane],
                                                                      masses_here_[lane], tree_.softening));
            }
        }
    }

private:
    WARPGLASS_HD bool must_open(std::uint32_t source) const {
        const Cell cell = tree_.cells[source - tree_.bodies];
        const Point<float> centre = tree_.sources[source];
        const float softening = tree_.softening.squared;
        if (group_.is_far_from(cell, centre, softening)) return false;
        if (!group_.dwarfs(cell) || !tree_.is_cell(cell.children.first())) return true;
        int near = 0;
#pragma omp simd reduction(| : near)
        for (std::uint32_t lane = 0; lane < group_size; ++lane) {
            const float square = softened_square(centre.x - lanes_.x[lane], centre.y - lanes_.y[lane],
                                                 centre.z - lanes_.z[lane], softening);
            near |= is_far(cell, centre.w, square, tolerances_[lane]) ? 0 : 1;
        }
        return near != 0;
    }

    WARPGLASS_HD void sum_list() {
        const std::span<const Point<float>> list(list_.data(), listed_);
        const float softening = tree_.softening.squared;
        listed_ = 0;
        if (quantity_ == Quantity::acceleration) return lanes_.attract(list, softening);
        for (const Point<float> source : list) {
#pragma omp simd
            for (std::uint32_t lane = 0; lane < group_size; ++lane) {
                add_potential(source, lanes_.x[lane], lanes_.y[lane], lanes_.z[lane], softening, depths_[lane],
                              masses_here_[lane]);
            }
        }
    }

    const Walk& walk_;
    Octree tree_;
    Quantity quantity_;
    std::uint32_t first_, count_;
    Lanes<float> lanes_;
    std::array<float, group_size> depths_{}, masses_here_{};
    std::array<float, group_size> tolerances_{};
    Group group_{{}, INFINITY};
    std::array<Point<float>, 256> list_;
    std::size_t listed_ = 0;
};

WARPGLASS_VECTORISED void walk_group(const Walk& walk, Quantity quantity, std::uint32_t first) {
    GroupWalk(walk, quantity, first).run();
}

// Gives a cell its children, which take the next free places. Returns the new number of cells.
std::uint32_t split(const Octree& tree, const std::uint64_t* keys, std::uint32_t cell, std::uint32_t cells) {
    const std::uint32_t begin = tree.shapes[cell].begin;
    const std::uint32_t end = tree.shapes[cell].end;
    if (end - begin <= max_children) {
        tree.cells[cell].children = Children::of(begin, end - begin);
        return cells;
    }
    const std::uint32_t first_child = cells;
    for (std::uint32_t part = 1, from = begin; from < end; ++part) {
        const std::uint32_t to = part_begin(keys, begin, end, part);
        if (to == from) continue;
        tree.shapes[cells].begin = from;
        tree.shapes[cells++].end = from = to;
    }
    tree.cells[cell].children = Children::of(tree.bodies + first_child, cells - first_child);
    return cells;
}

class CpuTreeStages final : public TreeStages {
public:
    explicit CpuTreeStages(std::uint32_t bodies) : keys_(bodies), order_(bodies) {}

    // A radix sort, from the lowest digit up.
    KeyedOrder sort(KeyedOrder unsorted, Progress& progress) override {
        constexpr int digit_bits = 11;
        constexpr std::uint64_t digit_mask = (1 << digit_bits) - 1;
        KeyedOrder from = unsorted;
        KeyedOrder to{keys_.data(), order_.data()};
        for (int shift = 0; shift < 3 * key_levels; shift += digit_bits) {
            std::array<std::uint32_t, digit_mask + 1> places{};
            const float done = static_cast<float>(shift) / (3 * key_levels);
            Progress pass = progress.part(done, done);
            for_each_index(pass, keys_.size(), [&](std::size_t i) { ++places[from.keys[i] >> shift & digit_mask]; });
            std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
            for_each_index(pass, keys_.size(), [&](std::size_t i) {
                const std::uint32_t place = places[from.keys[i] >> shift & digit_mask]++;
                to.keys[place] = from.keys[i];
                to.order[place] = from.order[i];
            });
            std::swap(from, to);
        }
        return from;
    }

    void build(const Octree& tree, const std::uint64_t* keys, Progress& progress) override {
        constexpr std::uint32_t cells_per_report = 16384;
        tree.shapes[0].begin = 0;
        tree.shapes[0].end = tree.bodies;
        std::uint32_t cells = 1;
        for (std::uint32_t cell = 0; cell < cells; ++cell) {
            if (cell % cells_per_report == 0) progress.report(0, 2);
            cells = split(tree, keys, cell, cells);
        }
        // Children come after their parents.
        while (cells > 0) {
            if (cells % cells_per_report == 0) progress.report(1, 2);
            summarise(tree, --cells);
        }
    }

    void walk(const Walk& walk, Quantity quantity, Progress& progress) override {
        in_pieces(progress, walk.tree.bodies, 64 * group_size, [&](std::size_t begin, std::size_t end) {
#pragma omp parallel for schedule(dynamic, 8)
            for (std::size_t first = begin; first < end; first += group_size)
                walk_group(walk, quantity, static_cast<std::uint32_t>(first));
        });
    }

private:
    std::vector<std::uint64_t> keys_;
    std::vector<std::uint32_t> order_;
};

}  // namespace

std::unique_ptr<TreeStages> make_cpu_tree_stages(std::uint32_t bodies) {
    return std::make_unique<CpuTreeStages>(bodies);
}

}  // namespace warpglass::nbody
