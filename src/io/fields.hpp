// The fields of a table's line, as spreadsheets and scripts write them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass::io {

// No table is wider, and so a file with no line ends takes no memory. split_fields() stops one field past it.
inline constexpr std::size_t max_fields = 4096;

// It starts with '#', and is not a spreadsheet's error such as #N/A.
bool is_hash_comment(std::string_view text);

// A separator of ' ' stands for any run of blanks. Quotes and blanks round a field are dropped, and so are empty fields
// and a '#' comment at the line's end. None of the first `cells` fields starts such a comment.
void split_fields(std::string_view line, char separator, std::vector<std::string_view>& fields, std::size_t cells = 0);

// Text as a cell of a CSV file: quoted where need be, and never taken for a formula.
std::string csv_cell(std::string text);
// The text that such a cell stands for, once split_fields() has taken off its quotes.
std::string cell_text(std::string_view field);

struct FieldNumber {
    double value;
    char decimal_mark;  // '.', ',' or 0
};

// Takes either decimal mark, a leading '+', Fortran's D for E, and "nan" and "inf". No thousands separators.
std::optional<FieldNumber> parse_field(std::string_view field);

// "1,000" is either 1 or 1000, but "0,125" and "1,25" have a decimal mark for sure.
bool could_be_thousands(std::string_view number, char mark);

}  // namespace warpglass::io
