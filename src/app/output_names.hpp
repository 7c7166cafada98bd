// Keeps the files that `render` writes from replacing each other, or what it reads.
#pragma once

#include "app/options.hpp"
#include "engine/engine.hpp"

namespace warpglass {

// Throws InputError if two options would write one file, or if numbered saves would mix with an earlier run's.
void require_separate_outputs(const Options& options);

// Throws InputError if an output would replace a file that the scene is read from. A saved state may, since that is
// how one is brought up to date.
void require_inputs_kept(const Options& options, const Engine& engine);

}  // namespace warpglass
