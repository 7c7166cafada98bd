// PLY, in text or binary: points, or a mesh if it has faces.
#pragma once

#include "io/nrrd.hpp"

namespace warpglass::io {

bool is_ply(std::string_view bytes);

// Its arrays are what it can be coloured by. Polygons are split into triangles. The data files are textures.
Dataset read_ply(std::string_view bytes, const DataFileReader& read_data_file, const ReadOptions& options,
                 Progress& progress);

// Rows of two or three coordinates, of one value or three colours, and of three indices, all on the host. The last
// two may be empty.
std::string write_ply(const ArrayView& positions, const ArrayView& values, const ArrayView& faces, Progress& progress);

}  // namespace warpglass::io
