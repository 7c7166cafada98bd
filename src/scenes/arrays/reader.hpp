#pragma once

#include "scenes/document.hpp"

namespace warpglass {

// Makes a document of one array, from a dataset of any format.
FileReader array_reader();

}  // namespace warpglass
