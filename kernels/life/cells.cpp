#include "kernels/life/cells.hpp"

namespace warpglass::life {
namespace {

int live_at(const Cells& cells, int x, int y, Topology topology) {
    const auto [width, height] = cells.size;
    if (x >= 0 && x < width && y >= 0 && y < height) return cells.at(x, y) == 1 ? 1 : 0;
    return topology == Topology::torus && cells.at((x % width + width) % width, (y % height + height) % height) == 1
               ? 1
               : 0;
}

bool lives_next(const Cells& cells, int x, int y, const Rule& rule, Topology topology) {
    if (!rule.larger) {
        int block = 0;
        for (int i = 0; i < 9; ++i) block = 2 * block + live_at(cells, x + i % 3 - 1, y + i / 3 - 1, topology);
        return rule.table[block];
    }
    const LargerThanLife& larger = *rule.larger;
    const int middle = live_at(cells, x, y, topology);
    int count = larger.counts_middle ? 0 : -middle;
    for (int dx = -larger.range; dx <= larger.range; ++dx) {
        const int reach = larger.half_height(dx);
        for (int dy = -reach; dy <= reach; ++dy) count += live_at(cells, x + dx, y + dy, topology);
    }
    const LargerThanLife::Limits limits = middle == 1 ? larger.survival : larger.birth;
    return count >= limits.min && count <= limits.max;
}

}  // namespace

Cells plain_generation(const Cells& cells, const Rule& rule, Topology topology) {
    Cells next(cells.size);
#pragma omp parallel for if (cells.size.area() >= 1 << 18)
    for (int y = 0; y < cells.size.height; ++y) {
        for (int x = 0; x < cells.size.width; ++x) {
            const int state = cells.at(x, y);
            if (state <= 1 && lives_next(cells, x, y, rule, topology)) {
                next.at(x, y) = 1;
            } else if (state > 0) {
                next.at(x, y) = (state + 1) % rule.states;
            }
        }
    }
    return next;
}

}  // namespace warpglass::life
