#include "kernels/life/hensel.hpp"

#include <array>
#include <bit>
#include <set>
#include <string_view>

#include "kernels/life/rule.hpp"

namespace warpglass::life {
namespace {

// The bits of the neighbours, clockwise from north.
constexpr std::array<unsigned, 8> ring{128, 64, 8, 1, 2, 4, 32, 256};

// A letter, then the places on that ring of one block that it names. Turning and mirroring give its other blocks, and
// swapping live for dead gives those of five neighbours or more.
constexpr std::string_view examples[]{"c",     "c1",    "e0",    "c13",   "e02",   "k03",   "a01",   "i04",
                                      "n15",   "c135",  "e024",  "k025",  "a012",  "i017",  "n013",  "y035",
                                      "q015",  "j016",  "r014",  "c1357", "e0246", "k0136", "a0123", "i0134",
                                      "n0137", "y0135", "q0125", "j0146", "r0124", "t0147", "w0156", "z0145"};

std::array<char, block_count> letters_of_blocks() {
    std::array<char, block_count> letters{};
    for (const std::string_view example : examples) {
        for (int symmetry = 0; symmetry < 8; ++symmetry) {
            unsigned block = 0;
            for (const char digit : example.substr(1)) {
                const int place = symmetry < 4 ? digit - '0' : 8 - (digit - '0');
                block |= ring.at((place + 2 * symmetry) % 8);
            }
            letters.at(block) = example.front();
            if (std::popcount(block) < 4) letters.at(block ^ moore_bits) = example.front();
        }
    }
    return letters;
}

}  // namespace

char hensel_letter(unsigned block) {
    static const std::array<char, block_count> letters = letters_of_blocks();
    return letters.at(block & moore_bits);
}

std::string hensel_letters(int count) {
    std::set<char> letters;
    for (unsigned block = 0; block < block_count; ++block) {
        if (std::popcount(block & moore_bits) == count) letters.insert(hensel_letter(block));
    }
    return {letters.begin(), letters.end()};
}

}  // namespace warpglass::life
