// HDF5: a dataset by its path, a MATLAB 7.3 array, or a Gadget, SWIFT or AREPO snapshot as bodies.
#pragma once

#include "io/byte_source.hpp"
#include "io/dataset.hpp"

namespace warpglass::io {

// The start must have 4096 bytes, or all that there are.
bool is_hdf5(std::string_view start);

// A NetCDF-4 file goes on to its own reader.
Dataset read_hdf5(ByteSource& source, const ReadOptions& options, Progress& progress);

}  // namespace warpglass::io
