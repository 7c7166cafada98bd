// NRRD: a text header, with its data after a blank line or in a file of their own.
#pragma once

#include <functional>
#include <string>

#include "io/dataset.hpp"

namespace warpglass::io {

bool is_nrrd(std::string_view bytes);

// Throws InputError if a file that starts so is broken, or past a limit.
void check_nrrd_limits(std::string_view start);

// Gives the contents of a header's `data file`, or throws InputError.
using DataFileReader = std::function<std::string(const std::string& name)>;

Dataset read_nrrd(std::string_view bytes, const DataFileReader& read_data_file, Progress& progress);

}  // namespace warpglass::io
