#pragma once

#include <cstdint>
#include <vector>

#include "kernels/life/layout.hpp"
#include "kernels/life/rule.hpp"

namespace warpglass::life {

// A rectangle of cells on the host, a byte each, row by row. 0 is dead, 1 is alive, and 2 and up are dying.
struct Cells {
    explicit Cells(Size extent) : size(extent), states(extent.area()) {}

    std::uint8_t& at(int x, int y) { return states[static_cast<std::size_t>(y) * size.width + x]; }
    std::uint8_t at(int x, int y) const { return states[static_cast<std::size_t>(y) * size.width + x]; }
    bool operator==(const Cells&) const = default;

    Size size;
    std::vector<std::uint8_t> states;
};

// The next generation, cell by cell: the reference for the tuned kernels.
Cells plain_generation(const Cells& cells, const Rule& rule, Topology topology);

}  // namespace warpglass::life
