#pragma once

#include "scenes/scene.hpp"

namespace warpglass {

inline const ExportFormat ply_format{".ply", "PLY"};

// Copies an array from the stream's device into `bytes`, and gives a view of that. No stride may be negative.
ArrayView download(const ArrayView& array, const Stream& stream, std::vector<std::byte>& bytes);

// The contents of a PLY file of points or a mesh, as a view was shown them.
std::string to_ply(const ViewData& data, const Stream& stream, Progress& progress);

}  // namespace warpglass
