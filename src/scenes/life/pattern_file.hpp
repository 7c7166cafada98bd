// Pattern files, into a universe and out of it.
#pragma once

#include "io/pattern.hpp"
#include "kernels/life/universe.hpp"
#include "scenes/scene.hpp"

namespace warpglass::life {

// The universe's shape, and where it lies on Golly's plane.
struct Grid {
    std::string topology;  // the parameter's value
    Size size;
    io::Place origin;  // of cell (0, 0)
};

Grid grid_of(const Settings& settings);

struct PatternFile final : Document {
    io::Pattern pattern;      // Its rule and grid have become assignments.
    bool keeps_zoom = false;  // The user chose one.

    void exchange_state(StateArchive& archive) override;

    // Fills an empty universe, and returns the pattern's corner in it. An unbounded grid moves to the pattern.
    // Throws InputError if the pattern is too large.
    int2 put(Universe& universe, Grid& grid, Progress& progress) const;
};

FileReader pattern_reader();

// Throws InputError if no file is open.
const PatternFile& pattern_file_in(const SceneContext& context);

std::string to_rle(const Universe& universe, const Grid& grid, std::int64_t generation, Progress& progress);

}  // namespace warpglass::life
