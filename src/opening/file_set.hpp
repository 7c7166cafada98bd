#pragma once

#include "opening/reading.hpp"

namespace warpglass {

// Reads all the files of a request into one document, which can read them again at any place in their sequences.
// Several files, or all arrays of one, go to the scene of arrays. Throws InputError, with a file's name.
ReadFile read_files(std::span<const SceneInfo> scenes, const Request& request, Device device, Progress& progress);

}  // namespace warpglass
