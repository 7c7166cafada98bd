// NumPy's .npz: a zip archive of .npy files.
#pragma once

#include "io/byte_source.hpp"
#include "io/dataset.hpp"

namespace warpglass::io {

bool is_zip(std::string_view bytes);

// Unpacks only the array that is chosen.
Dataset read_npz(ByteSource& source, const ReadOptions& options, Progress& progress);

}  // namespace warpglass::io
