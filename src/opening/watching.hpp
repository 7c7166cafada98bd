// A running program as the engine's scene.
#pragma once

#include "opening/opening.hpp"
#include "scenes/arrays/scene.hpp"

namespace warpglass {

// Throws InputError for a wrong setting, or if that process is not one of the user's programs that show arrays.
Opened open_program(int pid, const std::vector<std::string>& assignments, Backend backend, bool is_guest = false);

// The same for the next run of the engine's program, with the layout that the last one has now.
Opened open_next_run(int pid, Engine& engine);

// Null unless the engine's arrays come from one.
ProgramSource* watched_program(const Engine& engine);

}  // namespace warpglass
