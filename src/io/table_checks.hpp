// What the user must hear of a table of bodies that has been read.
#pragma once

#include "io/table_header.hpp"

namespace warpglass::io {

// Also gives masses to bodies that have none.
void note_missing_columns(Bodies& bodies, const TableHeader& header);
// For a table with no names. It also looks for a first column that only counts.
void note_assumed_order(Bodies& bodies);

// It is a spreadsheet's word for a row that sums up the others.
bool is_summary_label(std::string_view cell);
// Removes a last row that holds the sums of the others, and returns true if there was one.
bool drop_totals_row(Bodies& bodies);

// Texts, or whole numbers that are all different.
bool could_be_ids(const Bodies::Extra& column);

}  // namespace warpglass::io
