#include "kernels/life/patterns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "core/input_error.hpp"
#include "core/random.hpp"

namespace warpglass::life {
namespace {

constexpr std::pair<std::string_view, std::string_view> typed_patterns[] = {
    {"dot", "o"},
    {"r-pentomino", ".oo/oo/.o"},
    {"acorn", ".o/...o/oo..ooo"},
    {"diehard", "......o/oo/.o...ooo"},
    {"rabbits", "o...ooo/ooo..o/.o"},
    {"switch-engine", "ooo.o/o/...oo/.oo.o/o.o.o"},
    {"gosper-gun",
     "........................o/"
     "......................o.o/"
     "............oo......oo............oo/"
     "...........o...o....oo............oo/"
     "oo........o.....o...oo/"
     "oo........o...o.oo....o.o/"
     "..........o.....o.......o/"
     "...........o...o/"
     "............oo"},
};

// A square with all the symmetries of the grid, which the rules keep for ever. `alive` gets the larger and the smaller
// of a cell's distances from the two axes. The square shrinks to fit the universe.
template <class Alive>
Cells symmetric_pattern(Size universe, int reach, Alive alive) {
    reach = std::min(reach, (std::min(universe.width, universe.height) - 1) / 2);
    Cells cells({2 * reach + 1, 2 * reach + 1});
    for (int y = -reach; y <= reach; ++y) {
        for (int x = -reach; x <= reach; ++x) {
            const int far = std::max(std::abs(x), std::abs(y));
            const int near = std::min(std::abs(x), std::abs(y));
            cells.at(reach + x, reach + y) = alive(far, near) ? 1 : 0;
        }
    }
    return cells;
}

// Two facing rows of guns, whose streams of gliders cross.
Cells gun_battery() {
    constexpr int guns = 6;
    constexpr int spacing = 53;
    const Cells gun = typed_pattern("gosper-gun");
    Cells cells({2 * guns * spacing, 300});
    for (int i = 0; i < guns; ++i) {
        for (int y = 0; y < gun.size.height; ++y) {
            for (int x = 0; x < gun.size.width; ++x) {
                cells.at(i * spacing + x, y) = gun.at(x, y);
                cells.at(cells.size.width - 1 - (i * spacing + x), y + 1) = gun.at(x, y);
            }
        }
    }
    return cells;
}

}  // namespace

Cells cells_from_text(std::string_view text) {
    std::vector<std::string_view> rows;
    std::size_t width = 0;
    for (std::size_t start = 0; start <= text.size(); start += rows.back().size() + 1) {
        rows.push_back(text.substr(start, text.find('/', start) - start));
        width = std::max(width, rows.back().size());
    }
    Cells cells({static_cast<int>(width), static_cast<int>(rows.size())});
    for (std::size_t y = 0; y < rows.size(); ++y) {
        for (std::size_t x = 0; x < rows[y].size(); ++x) cells.states[y * width + x] = rows[y][x] == 'o' ? 1 : 0;
    }
    return cells;
}

Cells typed_pattern(std::string_view name) {
    for (const auto& [known, text] : typed_patterns) {
        if (known == name) return cells_from_text(text);
    }
    throw UsageError(fmt::format("there is no pattern called '{}'", name));
}

int2 centred_corner(Size room, Size size) {
    if (size.width > room.width || size.height > room.height) {
        throw InputError(fmt::format("the pattern is {}x{} cells, which does not fit in a universe of {}x{}",
                                     size.width, size.height, room.width, room.height));
    }
    return {room.width / 2 - size.width / 2, room.height / 2 - size.height / 2};
}

void put_in_centre(CellGrid& universe, const Cells& pattern) {
    universe.put(centred_corner(universe.size(), pattern.size), pattern);
}

void put_pattern(CellGrid& universe, std::string_view name, double density, std::uint64_t seed, Progress& progress) {
    if (name == "random") {
        universe.randomise(density, seed, progress);
    } else if (name == "mandala") {
        constexpr int reach = 170;
        put_in_centre(universe, symmetric_pattern(universe.size(), reach, [&](int far, int near) {
                          return far * far + near * near <= reach * reach &&
                                 random_unit(seed, far * reach + near) < density;
                      }));
    } else if (name == "blob") {
        const Size size{std::min(universe.size().width, 96), std::min(universe.size().height, 96)};
        universe.fill({centred_corner(universe.size(), size), size}, density, seed);
    } else if (name == "cross") {
        put_in_centre(universe, symmetric_pattern(universe.size(), 500, [](int, int near) { return near == 0; }));
    } else if (name == "gun-battery") {
        put_in_centre(universe, gun_battery());
    } else if (name != "empty") {
        put_in_centre(universe, typed_pattern(name));
    }
}

}  // namespace warpglass::life
