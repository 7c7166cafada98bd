// What `render` adds for the scene of arrays. The first two need a running program.
#pragma once

#include "app/json.hpp"
#include "engine/engine.hpp"

namespace warpglass {

// Until each name has an array. Names that stay silent for ten seconds are left out, with a notice. Throws InputError
// if no array comes within a minute, or before the program ends.
void await_arrays(Engine& engine);
// Takes the program's arrays for this long.
void follow_program(Engine& engine, double seconds);
Json describe_arrays(Engine& engine);
// For each tile, the names that are drawn in it.
Json describe_tiles(const Engine& engine);

}  // namespace warpglass
