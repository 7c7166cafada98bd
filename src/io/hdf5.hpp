// HDF5, and so NetCDF-4: a dataset by its path, or a Gadget, SWIFT or AREPO snapshot as bodies.
#pragma once

#include "io/byte_source.hpp"
#include "io/dataset.hpp"

namespace warpglass::io {

// The start must have 4096 bytes, or all that there are.
bool is_hdf5(std::string_view start);

Dataset read_hdf5(ByteSource& source, const ReadOptions& options, Progress& progress);

}  // namespace warpglass::io
