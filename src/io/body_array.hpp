// Bodies from the columns of an array. `columns` names them, as for a table. These throw InputError.
#pragma once

#include "io/npy.hpp"

namespace warpglass::io {

// The shape alone suggests bodies.
bool has_body_shape(const Dataset& dataset);

Bodies bodies_of_array(const Dataset& dataset, std::string_view columns, Progress& progress);
Bodies bodies_of_records(const NpyHeader& header, std::span<const std::byte> records, std::string_view columns,
                         Progress& progress);

}  // namespace warpglass::io
