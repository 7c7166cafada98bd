#include "kernels/life/cells.hpp"

namespace warpglass::life {
namespace {

int live_neighbours(const Cells& cells, int x, int y, Topology topology) {
    const auto [width, height] = cells.size;
    int count = 0;
    for (int row = y - 1; row <= y + 1; ++row) {
        for (int column = x - 1; column <= x + 1; ++column) {
            if (column >= 0 && column < width && row >= 0 && row < height) {
                count += (column != x || row != y) && cells.at(column, row) == 1 ? 1 : 0;
            } else if (topology == Topology::torus) {
                count += cells.at((column + width) % width, (row + height) % height) == 1 ? 1 : 0;
            }
        }
    }
    return count;
}

}  // namespace

Cells plain_generation(const Cells& cells, const Rule& rule, Topology topology) {
    Cells next(cells.size);
#pragma omp parallel for if (cells.size.area() >= 1 << 18)
    for (int y = 0; y < cells.size.height; ++y) {
        for (int x = 0; x < cells.size.width; ++x) {
            const int state = cells.at(x, y);
            const int count_bit = 1 << live_neighbours(cells, x, y, topology);
            if (state == 0) {
                next.at(x, y) = (rule.birth & count_bit) != 0 ? 1 : 0;
            } else if (state == 1 && (rule.survival & count_bit) != 0) {
                next.at(x, y) = 1;
            } else {
                next.at(x, y) = (state + 1) % rule.states;
            }
        }
    }
    return next;
}

}  // namespace warpglass::life
