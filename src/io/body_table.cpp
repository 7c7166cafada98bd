// Rows of `mass x y z vx vy vz`, or of whatever columns a header names.
#include <charconv>

#include "io/bodies.hpp"
#include "io/fields.hpp"
#include "io/lines.hpp"

namespace warpglass::io {
namespace {

// In the order in which they are tried: a comma may be a decimal mark between any of the others.
constexpr std::string_view separators = ";\t|, ";
constexpr int column_count = Bodies::columns.size();
constexpr int mass = 0, first_position = 1, first_velocity = 4;
constexpr int absent = -1;

// Which of Bodies::columns a name such as "Vel_X (km/s)" or "mass_kg" stands for.
int column_named(std::string_view field) {
    std::string name;
    for (const char letter : field.substr(0, field.find_first_of("([/"))) {
        if (to_lower(letter) >= 'a' && to_lower(letter) <= 'z') name += to_lower(letter);
        if (is_digit(letter)) name += letter;
    }
    for (const char* unit : {"", "kg", "g", "msun", "m", "cm", "km", "au", "pc", "kpc", "ms", "kms"}) {
        if (!name.ends_with(unit)) continue;
        const std::string stem = name.substr(0, name.size() - std::string_view(unit).size());
        if (stem == "mass" || stem == "masses" || (stem == "m" && *unit != 'm')) return mass;
        for (int axis = 0; axis < 3; ++axis) {
            const std::string letter(1, static_cast<char>('x' + axis));
            const auto is = [&](const char* word) { return stem == word + letter || stem == letter + word; };
            if (is("") || is("pos") || is("position") || is("r")) return first_position + axis;
            if (is("v") || is("vel") || is("velocity")) return first_velocity + axis;
        }
    }
    return absent;
}

struct Header {
    std::array<int, column_count> field_of{0, 1, 2, 3, 4, 5, 6};
    std::size_t fields = column_count;
    std::string fault;  // It may turn out to be a title, so this is not thrown at once.
    std::string_view text;
    std::size_t line = 0;
};

std::string missing_from(const Header& header) {
    const auto has = [&](int column) { return header.field_of[column] != absent; };
    const auto named = static_cast<std::size_t>(column_count - std::ranges::count(header.field_of, absent));
    // Bodies may be flat or at rest, unless a column with an unknown name could be the one that is missing.
    const bool flat = !has(first_position + 2) && !has(first_velocity + 2);
    const bool at_rest =
        !has(first_velocity) && !has(first_velocity + 1) && !has(first_velocity + 2) && named == header.fields;
    for (int column = 0; column < column_count; ++column) {
        const bool is_z = column == first_position + 2 || column == first_velocity + 2;
        if (has(column) || (flat && is_z) || (at_rest && column >= first_velocity)) continue;
        return fmt::format("the header names no column '{}'", Bodies::columns[column]);
    }
    return "";
}

std::optional<Header> header_in(std::string_view line) {
    std::vector<std::string_view> fields;
    for (const char separator : separators) {
        split_fields(line, separator, fields);
        if (separator == ' ' && !fields.empty() && fields.front().ends_with(':'))
            fields.erase(fields.begin());  // "Columns:"
        if (separator == ' ')
            std::erase_if(fields, [](std::string_view unit) { return unit.find_first_of("([") == 0; });
        Header header;
        header.field_of.fill(absent);
        header.fields = fields.size();
        int named = 0;
        for (std::size_t field = 0; field < fields.size(); ++field) {
            const int column = column_named(fields[field]);
            if (column == absent) continue;
            if (header.field_of[column] != absent)
                header.fault = fmt::format("the header names '{}' twice", Bodies::columns[column]);
            header.field_of[column] = static_cast<int>(field);
            ++named;
        }
        if (named < 3) continue;
        if (header.fault.empty()) header.fault = missing_from(header);
        return header;
    }
    return std::nullopt;
}

bool has_usual_order(const Header& header) {
    return std::ranges::is_sorted(header.field_of) && header.field_of.front() != absent;
}

// Seven names of columns, such as `q1 q2 q3 p1 p2 p3 w`, that cannot be taken for the usual ones in the usual order.
bool has_strange_names(std::string_view line, bool in_comment) {
    std::vector<std::string_view> names;
    for (const char separator : separators) {
        split_fields(line, separator, names);
        if (names.size() != column_count) continue;
        int numbered = 0;
        bool in_place = false;
        bool misplaced = false;
        for (int field = 0; field < column_count; ++field) {
            const std::string_view name = names[field];
            const int column = column_named(name);
            numbered += !name.empty() && is_digit(name.back()) && !parse_field(name) ? 1 : 0;
            in_place |= column == field;
            misplaced |= column != field && column != absent;
        }
        // Between blanks, seven words may well be a title.
        if (separator == ' ' && numbered < 3) return misplaced && !in_comment;
        return misplaced || !in_place;
    }
    return false;
}

bool is_comment(std::string_view line) {
    return is_hash_comment(line) || line.starts_with('%') || line.starts_with('!') || line.starts_with("//");
}

class TableReader {
public:
    TableReader(std::string_view text, Progress& progress) : lines_(text, progress) {}

    // Passes over titles and comments, noting a header among them. Stops on the first row of numbers.
    bool find_rows() {
        constexpr std::size_t most_titles = 100;
        constexpr std::size_t longest_header = 1 << 16;
        for (std::size_t titles = 0; titles <= most_titles && lines_.next();) {
            std::string_view line = lines_.line();
            if (!is_comment(line) && is_row()) return true;
            if (!is_comment(line) && !line.empty()) ++titles;
            line.remove_prefix(std::min(line.find_first_not_of("#%!/"), line.size()));
            const bool has_tabs_first = !is_comment(lines_.line()) && lines_.whole_line().starts_with('\t');
            line = (has_tabs_first ? lines_.whole_line() : line).substr(0, longest_header);
            if (std::optional<Header> header = header_in(line)) {
                consider(std::move(*header));
            } else if (has_strange_names(line, is_comment(lines_.line()))) {
                strange_header_line_ = lines_.number();
            }
        }
        return false;
    }

    std::size_t fields() const { return fields_.size(); }

    Bodies read() {
        if (!find_rows()) lines_.refuse("found no rows of 'mass x y z vx vy vz'");
        if (is_comment(header_.text) && header_.fields != fields_.size() && has_usual_order(header_))
            header_ = {};  // mere prose
        if (!header_.fault.empty()) throw InputError(fmt::format("line {}: {}", header_.line, header_.fault));
        if (header_.line == 0 && strange_header_line_ != 0) {
            throw InputError(
                fmt::format("line {}: name the columns mass, x, y, z, vx, vy and vz", strange_header_line_));
        }
        Bodies bodies;
        do {
            if (is_comment(lines_.line()) || lines_.line() == header_.text) continue;
            split_fields(lines_.whole_line(), separator_, fields_);
            if (fields_.empty()) continue;
            if (bodies.count() == Bodies::most_bodies)
                lines_.refuse(fmt::format("there are more than the limit of {} bodies", Bodies::most_bodies));
            const std::array<double, column_count> row = read_row();
            bodies.values.insert(bodies.values.end(), row.begin(), row.end());
        } while (lines_.next());
        return bodies;
    }

private:
    bool has_sound_header() const { return header_.line != 0 && header_.fault.empty(); }

    // A remark such as "# x y z in kpc" does not undo a sound header, unless it has fewer words and so looks more like
    // one.
    void consider(Header header) {
        header.text = lines_.line();
        header.line = lines_.number();
        if (has_sound_header() && is_comment(header.text)) {
            if (!header.fault.empty() || header.fields > header_.fields) return;
            if (header.fields == header_.fields && header.field_of != header_.field_of)
                header.fault = fmt::format("the header on line {} gives the columns another order", header_.line);
        }
        header_ = std::move(header);
    }

    // A broken first row must not pass for a title, since it is often the central body.
    bool is_row() {
        if (find_separator())
            return header_.line != 0 || fields_.size() >= column_count || parse_field(fields_.front());
        const std::string_view line = lines_.line();
        const std::size_t end = std::min(line.find_first_of(separators), line.size());
        if (!parse_field(line.substr(0, end))) return false;
        separator_ = end < line.size() ? line[end] : ' ';
        split_fields(line, separator_, fields_);
        if (has_sound_header() && !is_comment(header_.text)) return true;
        if (separator_ != ' ') return std::ranges::count(line, separator_) >= column_count - 1;
        return fields_.size() == column_count && parse_field(fields_[1]);
    }

    // A row is two numbers or more, or three among other fields, which make up half of it at most unless a header
    // names them. A lone number is a count of the bodies. Of the separators the one that leaves the fewest other fields
    // wins.
    bool find_separator() {
        std::size_t fewest_others = SIZE_MAX;
        for (const char separator : separators) {
            split_fields(lines_.whole_line(), separator, fields_);
            std::size_t numbers = 0;
            std::size_t others = 0;
            for (const std::string_view field : fields_) {
                if (!field.empty()) ++(parse_field(field) ? numbers : others);
            }
            if (numbers < (others == 0 ? 2 : 3) || (others > numbers && header_.line == 0) || others >= fewest_others)
                continue;
            fewest_others = others;
            separator_ = separator;
        }
        split_fields(lines_.whole_line(), separator_, fields_);
        return fewest_others != SIZE_MAX;
    }

    std::array<double, column_count> read_row() {
        const auto needed = static_cast<std::size_t>(std::ranges::max(header_.field_of)) + 1;
        // Between blanks a field cannot be empty, so one that is left out would shift the rest.
        if (fields_.size() == 1) lines_.refuse("the row has only one field; if that counts the bodies, remove it");
        if (fields_.size() > header_.fields || fields_.size() < (separator_ == ' ' ? header_.fields : needed)) {
            lines_.refuse(
                header_.line == 0
                    ? fmt::format("the row has {} fields, but 'mass x y z vx vy vz' is 7; other tables need a header",
                                  fields_.size())
                    : fmt::format("the row has {} fields, but the header has {}", fields_.size(), header_.fields));
        }
        std::array<double, column_count> row{};
        for (int column = 0; column < column_count; ++column) {
            if (header_.field_of[column] != absent)
                row[column] = read_number(fields_[header_.field_of[column]], column);
        }
        if (const std::string fault = fault_of(row); !fault.empty()) lines_.refuse(fault);
        return row;
    }

    double read_number(std::string_view field, int column) {
        const std::optional<FieldNumber> number = parse_field(field);
        if (field.empty()) lines_.refuse(fmt::format("{} is empty", Bodies::columns[column]));
        if (!number)
            lines_.refuse(fmt::format("{} is {}, which is not a number", Bodies::columns[column], excerpt(field)));
        if (decimal_mark_ == 0) decimal_mark_ = number->decimal_mark;
        if (number->decimal_mark != 0 && number->decimal_mark != decimal_mark_) {
            lines_.refuse(fmt::format(
                "{} is {}, but earlier numbers have '{}' as their decimal mark: remove any thousands separators",
                Bodies::columns[column], excerpt(field), decimal_mark_));
        }
        return number->value;
    }

    Lines lines_;
    Header header_;
    std::size_t strange_header_line_ = 0;
    char separator_ = ' ';
    char decimal_mark_ = 0;
    std::vector<std::string_view> fields_;
};

}  // namespace

bool is_body_table(std::string_view bytes) {
    if (bytes.find('\0') != bytes.npos) return false;
    try {
        Progress unwatched;
        TableReader reader(bytes, unwatched);
        return reader.find_rows() && reader.fields() > 3;
    } catch (const InputError&) {
        return false;
    }
}

Bodies read_body_table(std::string_view text, Progress& progress) {
    if (text.empty()) throw InputError("line 1: the file is empty");
    return TableReader(text, progress).read();
}

std::string write_body_table(const Bodies& bodies) {
    std::string text = "mass,x,y,z,vx,vy,vz\n";
    for (std::size_t index = 0; index < bodies.values.size(); ++index) {
        char digits[32];  // the fewest that read back as the same double
        text.append(digits, std::to_chars(digits, std::end(digits), bodies.values[index]).ptr);
        text += (index + 1) % column_count == 0 ? '\n' : ',';
    }
    return text;
}

}  // namespace warpglass::io
