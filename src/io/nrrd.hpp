// NRRD: a text header, with its data after a blank line or in a file of their own.
#pragma once

#include <functional>
#include <string>

#include "io/dataset.hpp"

namespace warpglass::io {

bool is_nrrd(std::string_view bytes);

// Gives the contents of a header's `data file`, or throws InputError.
using DataFileReader = std::function<std::string(const std::string& name)>;

Dataset read_nrrd(std::string_view bytes, const DataFileReader& read_data_file, Progress& progress);

}  // namespace warpglass::io
