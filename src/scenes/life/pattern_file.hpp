// Pattern files, into a universe and out of it.
#pragma once

#include "scenes/life/world.hpp"
#include "scenes/scene.hpp"

namespace warpglass::life {

struct PatternFile final : Document {
    io::Pattern pattern;      // Its rule and grid have become assignments.
    bool keeps_zoom = false;  // The user chose one.

    void exchange_state(StateArchive& archive) override;

    // Fills an empty world, and returns the pattern's box in it. Throws InputError if the pattern is too large.
    Box put(World& world, Progress& progress) const;
};

FileReader pattern_reader();

// Throws InputError if no file is open.
const PatternFile& pattern_file_in(const SceneContext& context);

// Leaves out any cell in a state that the grid lacks.
void put_runs(const io::Pattern& pattern, int2 corner, CellGrid& grid, Progress& progress);
// With no rule. Throws InputError if it is too large for a file.
io::Pattern pattern_of(const CellGrid& grid, io::Place origin, Progress& progress);
std::string to_rle(const World& world, Progress& progress);

}  // namespace warpglass::life
