// What the lines above a table of bodies say of its columns.
#pragma once

#include <optional>

#include "io/bodies.hpp"

namespace warpglass::io {

// In the order in which they are tried: a comma may be a decimal mark between any of the others.
inline constexpr std::string_view table_separators = ";\t|, ";

inline constexpr int column_count = Bodies::columns.size();
inline constexpr std::string_view usual_columns = "mass,x,y,z,vx,vy,vz";

struct TableHeader {
    using Fields = std::span<const std::string_view>;
    static constexpr int absent = -1;

    std::array<int, column_count> field_of{0, 1, 2, 3, 4, 5, 6};
    std::size_t fields = column_count;
    std::vector<std::string> names;  // one for each field
    char separator = ' ';
    std::string units;  // as in Bodies
    std::string fault;  // It may turn out to be a title, so this is not thrown at once.
    std::string_view text;
    std::size_t line = 0;  // 0 if the table has no header

    bool is_sound() const { return line != 0 && fault.empty(); }
    bool has_other_columns() const;
    // True of "x, y, z in kpc", and not of "x y z vx vy vz", which leaves open where the mass is.
    bool could_be_prose() const;
    bool keeps_usual_places() const;
    // Tells a broken row from a subtitle, a ruler or a row of types.
    bool is_meant_as_body(Fields row) const;
    // Returns false unless the row is like "kg, m, m, m, m/s, m/s, m/s".
    bool take_units(Fields row);
};

// Nothing, unless it names three of the columns or more.
std::optional<TableHeader> header_of(TableHeader::Fields names);
std::optional<TableHeader> header_in(std::string_view line);

// From the text of the `columns` parameter. Throws InputError if they are not the columns of bodies.
TableHeader header_of_columns(std::string_view columns);

// The name in a line such as "Column 3: y (kpc)", if its number suits that index; else nothing.
std::optional<std::string_view> listed_name(std::string_view line, std::size_t index);

// Seven names of columns, such as `q1 q2 q3 p1 p2 p3 w`, that cannot be taken for the usual ones in the usual order.
bool has_strange_names(std::string_view line, bool in_comment);

// As in "mass (msun),x (au),..." or "mass (G=2.5),x,...", with no line end. The units are as in Bodies.
std::string header_line(std::string_view units, std::optional<double> g);

// The "0,1,2,3,4,5,6" that pandas writes over columns with no names.
bool counts_the_columns(TableHeader::Fields fields);

}  // namespace warpglass::io
