// Makes a short circuit of three-input gates for a rule, since a GPU runs any such gate as one instruction.
#pragma once

#include <array>
#include <vector>

#include "kernels/life/rule.hpp"

namespace warpglass::life {

// Signals 0 to 8 are the bits of a 3x3 block. Signals 9 to 14 are the ones and twos of the sums of its left, middle and
// right columns. Each gate adds a signal, and the last is the centre's next state.
struct Circuit {
    static constexpr int first_sum = 9;
    static constexpr int inputs = 15;

    struct Gate {
        std::array<int, 3> signals;
        int table;  // Bit 4a + 2b + c is its value.
    };

    // Its result for one block.
    bool evaluate(unsigned block) const;

    std::vector<Gate> gates;
};

// The search is seeded, and takes about a fifth of a second.
Circuit make_circuit(const BlockTable& table);

}  // namespace warpglass::life
