#pragma once

#include "core/progress.hpp"
#include "kernels/volume/grid.hpp"

namespace warpglass::volume {

// A water lily in a cube of this many voxels a side. Levels rise along the petals, and are highest in the stamens.
Array<Level> grow_lily(const Stream& stream, int resolution, std::uint64_t seed, Progress& progress = unwatched());

}  // namespace warpglass::volume
