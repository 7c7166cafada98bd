// NIfTI-1 and NIfTI-2, in one file or as a header beside an .img.
#pragma once

#include "io/nrrd.hpp"

namespace warpglass::io {

bool is_nifti(std::string_view bytes);

// Throws InputError if a file that starts so is broken, or past a limit.
void check_nifti_limits(std::string_view start);

// The reader of the data file is given an empty name.
Dataset read_nifti(std::string_view bytes, const DataFileReader& read_data_file, Progress& progress);

}  // namespace warpglass::io
