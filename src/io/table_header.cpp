#include "io/table_header.hpp"

#include "io/fields.hpp"
#include "io/lines.hpp"
#include "io/physical_units.hpp"

namespace warpglass::io {
namespace {

constexpr int mass = 0, first_position = 1, first_velocity = 4;
constexpr int absent = TableHeader::absent;

std::string plain_word(std::string_view text) {
    std::string word;
    for (const char letter : text) {
        if (is_digit(letter) || (to_lower(letter) >= 'a' && to_lower(letter) <= 'z')) word += to_lower(letter);
    }
    return word;
}

std::string unit_spelt(std::string_view text) {
    std::string unit = plain_word(text);
    if (unit.size() > 2 && unit.ends_with('1') && !is_digit(unit.end()[-2])) unit.pop_back();  // km s^-1
    return usual_unit(unit);
}

using Units = std::array<std::string, column_count>;

// A unit is "?" where columns that are there give none, or disagree.
std::string joined_units(const Units& units, const TableHeader& header) {
    if (units == Units{}) return "";
    const auto of_vector = [&](int first) -> std::string {
        if (header.field_of[first] == absent) return "";
        const auto agrees = [&](int axis) {
            return units[first + axis].empty() || units[first + axis] == units[first];
        };
        return !units[first].empty() && agrees(1) && agrees(2) ? units[first] : "?";
    };
    return fmt::format("{} {} {}", units[mass], of_vector(first_position), of_vector(first_velocity));
}

// Without the "3:" or "(3)" before it.
std::string_view unnumbered(std::string_view name) {
    const std::string_view number = name.substr(0, name.find_first_not_of("0123456789()[]:.-_= \t"));
    return std::ranges::any_of(number, is_digit) ? name.substr(number.size()) : name;
}

struct Column {
    int index = absent;  // in Bodies::columns
    std::string unit{};
};

// What a name such as "Vel_X (km/s)", "mass_kg" or "2:x" stands for.
Column column_named(std::string_view field) {
    field = unnumbered(field);
    const std::size_t end = std::min(field.find_first_of("([/"), field.size());
    const std::string name = plain_word(field.substr(0, end));
    for (const std::string suffix :
         {"", "kg", "g", "msun", "m", "cm", "km", "au", "pc", "kpc", "ms", "cms", "kms", "auyr", "auday"}) {
        if (!name.ends_with(suffix)) continue;
        const std::string stem = name.substr(0, name.size() - suffix.size());
        const std::string_view rest = field.substr(end, field.find("G=", end) - end);
        const bool is_numbered = std::ranges::all_of(plain_word(rest), is_digit);  // "x(2)"
        const std::string unit = unit_spelt(suffix + std::string(is_numbered ? "" : rest));
        if (stem == "mass" || stem == "masses" || (stem == "m" && (suffix == "msun" || !suffix.starts_with('m'))))
            return {mass, unit};
        for (int axis = 0; axis < 3; ++axis) {
            const std::string letter(1, static_cast<char>('x' + axis));
            const auto is = [&](const char* word) { return stem == word + letter || stem == letter + word; };
            if (is("") || is("pos") || is("position") || is("r")) return {first_position + axis, unit};
            if (is("v") || is("vel") || is("velocity")) return {first_velocity + axis, unit};
        }
    }
    return {};
}

// Between blanks, what is in brackets belongs to the name before it.
std::vector<std::string_view> names_in(std::string_view line, char separator) {
    std::vector<std::string_view> words;
    split_fields(line, separator, words);
    if (separator != ' ') return words;
    std::vector<std::string_view> names;
    const auto is_open = [](std::string_view name) {
        return std::ranges::count(name, '(') + std::ranges::count(name, '[') >
               std::ranges::count(name, ')') + std::ranges::count(name, ']');
    };
    for (const std::string_view word : words) {
        const int column = column_named(word).index;
        const bool is_unit = word.find_first_of("([") == 0 && column == absent;
        if (!names.empty() && (is_unit || (is_open(names.back()) && column < first_position))) {
            names.back() = {names.back().data(), word.data() + word.size()};
        } else if (!is_unit) {
            names.push_back(word);
        }
    }
    if (!names.empty() && names.front().ends_with(':')) names.erase(names.begin());  // "Columns:"
    return names;
}

std::string missing_from(const TableHeader& header) {
    const auto has = [&](int column) { return header.field_of[column] != absent; };
    // Bodies may be flat or at rest, unless a column with an unknown name could be the one that is missing.
    const bool flat = !has(first_position + 2) && !has(first_velocity + 2);
    const bool at_rest =
        !has(first_velocity) && !has(first_velocity + 1) && !has(first_velocity + 2) && !header.has_other_columns();
    for (int column = first_position; column < column_count; ++column) {
        const bool is_z = column == first_position + 2 || column == first_velocity + 2;
        if (has(column) || (flat && is_z) || (at_rest && column >= first_velocity)) continue;
        return fmt::format("the header names no column '{}'", Bodies::columns[column]);
    }
    return "";
}

}  // namespace

bool TableHeader::has_other_columns() const {
    return fields + std::ranges::count(field_of, absent) > field_of.size();
}

bool TableHeader::could_be_prose() const {
    std::vector<int> named(field_of.begin(), field_of.end());
    std::erase(named, absent);
    if (!std::ranges::is_sorted(named)) return false;
    if (named.size() == column_count) return true;
    const bool only_positions =
        named.front() == field_of[first_position] && named.back() == field_of[first_position + 2];
    // Digits may well say where the columns are, as in "1-3: x y z".
    return only_positions && has_other_columns() && std::ranges::none_of(text, is_digit);
}

bool TableHeader::keeps_usual_places() const {
    int column = 0;
    return std::ranges::all_of(field_of, [&](int field) { return field == column++ || field == absent; });
}

bool TableHeader::is_meant_as_body(Fields row) const {
    if (separator == ' ' && row.size() != fields) return false;
    return std::ranges::any_of(field_of, [&](int field) {
        if (field == absent || field >= std::ssize(row)) return false;
        const std::string word = plain_word(row[field]);
        return word == "na" || word == "null" || word == "none" || (!word.empty() && is_digit(word.front()));
    });
}

bool TableHeader::take_units(Fields row) {
    const int last_needed = std::max(field_of[first_position + 1], field_of[first_velocity]);
    if (separator == ' ' ? row.size() != fields : std::ssize(row) <= last_needed) return false;
    Units found;
    for (int column = 0; column < column_count; ++column) {
        const int field = field_of[column];
        if (field == absent || field >= std::ssize(row)) continue;
        if (parse_field(row[field])) return false;
        found[column] = unit_spelt(row[field]);
    }
    const std::string& length = found[first_position];
    const std::string& next = found[first_position + 1];
    if (length.empty() || length == "na" || length == found[mass] || (!next.empty() && next != length)) return false;
    units = joined_units(found, *this);
    return true;
}

std::optional<TableHeader> header_of(TableHeader::Fields names) {
    TableHeader header;
    header.field_of.fill(absent);
    header.fields = names.size();
    Units units;
    int named = 0;
    for (std::size_t field = 0; field < names.size(); ++field) {
        header.names.push_back(names[field].empty() ? fmt::format("column{}", field + 1) : cell_text(names[field]));
        auto [column, unit] = column_named(names[field]);
        if (column == absent) continue;
        if (header.field_of[column] != absent)
            header.fault = fmt::format("the header names '{}' twice", Bodies::columns[column]);
        header.field_of[column] = static_cast<int>(field);
        units[column] = std::move(unit);
        ++named;
    }
    if (named < 3) return std::nullopt;
    if (header.fault.empty()) header.fault = missing_from(header);
    header.units = joined_units(units, header);
    return header;
}

std::optional<TableHeader> header_in(std::string_view line) {
    for (const char separator : table_separators) {
        std::optional<TableHeader> header = header_of(names_in(line, separator));
        if (!header) continue;
        header->separator = separator;
        return header;
    }
    return std::nullopt;
}

TableHeader header_of_columns(std::string_view columns) {
    const std::optional<TableHeader> header = header_in(columns);
    if (header && header->fault.empty()) return *header;
    throw InputError(fmt::format("columns cannot be {}: {}", excerpt(columns),
                                 header ? header->fault : "it must be like id,x,y,z,vx,vy,vz,mass, or auto"));
}

std::optional<std::string_view> listed_name(std::string_view line, std::size_t index) {
    line = trimmed(line);
    if (!take_word(line, "column")) take_word(line, "col");
    const std::string_view description = unnumbered(line);
    const std::string number = plain_word(line.substr(0, line.size() - description.size()));
    const std::vector<std::string_view> words = names_in(description, ' ');
    if (words.empty() || (number != std::to_string(index) && number != std::to_string(index + 1))) return std::nullopt;
    // As in "x velocity", "vx along x" and "particle mass".
    for (const std::string_view name : {description, words.front()}) {
        if (column_named(name).index != absent) return name;
    }
    return column_named(words.back()).index == mass ? words.back() : description;
}

bool has_strange_names(std::string_view line, bool in_comment) {
    if (line.find('=') != line.npos) return false;  // "N=1000 G=1"
    std::vector<std::string_view> names;
    for (const char separator : table_separators) {
        split_fields(line, separator, names);
        if (names.size() != column_count || counts_the_columns(names)) continue;
        int numbered = 0;
        bool in_place = false;
        bool misplaced = false;
        for (int field = 0; field < column_count; ++field) {
            const std::string_view name = names[field];
            const int column = column_named(name).index;
            numbered += std::ranges::any_of(name, is_digit) && !parse_field(name) ? 1 : 0;
            in_place |= column == field;
            misplaced |= column != field && column != absent;
        }
        // Between blanks, seven words may well be a title, unless all are as short as symbols.
        const bool are_symbols = std::ranges::all_of(names, [](std::string_view name) { return name.size() <= 4; });
        if (separator == ' ' && numbered < 3) return misplaced && (!in_comment || are_symbols);
        return misplaced || !in_place || plain_word(names[first_position]).starts_with('v');
    }
    return false;
}

std::string header_line(std::string_view units, std::optional<double> g) {
    std::array<std::string, 3> notes;  // for the mass, the position and the velocity
    for (std::string& note : notes) {
        const std::string_view unit = units.substr(0, units.find(' '));
        units.remove_prefix(std::min(unit.size() + 1, units.size()));
        if (unit != "?") note = unit;
    }
    notes[2] = speed_with_slash(notes[2]);
    if (g) notes[0] += fmt::format("{}G={}", notes[0].empty() ? "" : " ", *g);
    std::string line;
    for (int column = 0; column < column_count; ++column) {
        const std::string& note = notes[(column + 2) / 3];
        line += Bodies::columns[column];
        if (!note.empty()) line += fmt::format(" ({})", note);
        line += column + 1 < column_count ? "," : "";
    }
    return line;
}

bool counts_the_columns(TableHeader::Fields fields) {
    return std::ranges::equal(fields, std::array<std::string_view, column_count>{"0", "1", "2", "3", "4", "5", "6"});
}

}  // namespace warpglass::io
