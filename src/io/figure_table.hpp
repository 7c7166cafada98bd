// A scene's figures over time, as a CSV file whose first column is `step`.
#pragma once

#include "io/dataset.hpp"

namespace warpglass::io {

bool is_figure_table(std::string_view start);

// Each column of numbers is an array.
Dataset read_figure_table(std::string_view text, const ReadOptions& options, Progress& progress);

}  // namespace warpglass::io
