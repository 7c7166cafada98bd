// NetCDF, classic or on HDF5, with the CF conventions.
#pragma once

#include "io/byte_source.hpp"
#include "io/dataset.hpp"

namespace warpglass::io {

bool is_classic_netcdf(std::string_view start);

// An array is a variable, by its path.
Dataset read_netcdf(ByteSource& source, const ReadOptions& options, Progress& progress);

}  // namespace warpglass::io
