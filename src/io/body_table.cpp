// Rows of `mass x y z vx vy vz`, or of whatever columns a header names.
#include <cmath>
#include <utility>

#include "io/bodies.hpp"
#include "io/fields.hpp"
#include "io/lines.hpp"
#include "io/table_checks.hpp"

namespace warpglass::io {
namespace {

constexpr const char* no_mass = "the header names no column 'mass'";

bool is_comment(std::string_view line) {
    return is_hash_comment(line) || line.starts_with('%') || line.starts_with('!') || line.starts_with("//");
}

// A column holds numbers until a cell does not. Digits that a double would change, as in 007, are text too.
void add_cell(Bodies::Extra& column, std::string_view cell) {
    const bool is_code =
        std::ranges::all_of(cell, is_digit) && (cell.size() > 15 || (cell.size() > 1 && cell[0] == '0'));
    const std::optional<FieldNumber> number = is_code ? std::nullopt : parse_field(cell);
    if (column.texts.empty() && (number || cell.empty())) return column.numbers.push_back(number ? number->value : NAN);
    for (const double earlier : std::exchange(column.numbers, {}))
        column.texts.push_back(std::isnan(earlier) ? "" : fmt::to_string(earlier));
    column.texts.push_back(cell_text(cell));
}

// Courses hand out a count, a radius, and then rows of `x y vx vy mass picture` in SI units. Gives that count, or 0.
std::size_t count_of_course_layout(std::string_view text) {
    Lines lines(text.substr(0, 4096), unwatched());
    std::array<std::vector<std::string_view>, 3> rows;
    for (std::vector<std::string_view>& fields : rows) {
        while (fields.empty() && lines.next()) split_fields(lines.line(), ' ', fields);
    }
    const auto& [count, radius, body] = rows;
    const bool fits = count.size() == 1 && radius.size() == 1 && parse_field(radius[0]) &&
                      (body.size() == 5 || (body.size() == 6 && !parse_field(body[5])));
    return fits ? parse_number<std::size_t>(count[0]).value_or(0) : 0;
}

class TableReader {
public:
    TableReader(std::string_view text, Progress& progress, std::string_view columns = {})
        : lines_(text, progress), columns_(columns), stated_count_(count_of_course_layout(text)) {}

    // Passes over titles and comments, noting a header among them. Stops on the first row.
    bool find_rows() {
        constexpr std::size_t max_titles = 100;
        constexpr std::size_t longest_header = 1 << 16;
        for (std::size_t titles = 0; titles <= max_titles && lines_.next();) {
            std::string_view line = lines_.line();
            if (!is_comment(line) && is_row()) return true;
            if (!is_comment(line) && !line.empty()) ++titles;
            line.remove_prefix(std::min(line.find_first_not_of("#%!/"), line.size()));
            const bool has_tabs_first = !is_comment(lines_.line()) && lines_.whole_line().starts_with('\t');
            if (!take_preamble((has_tabs_first ? lines_.whole_line() : line).substr(0, longest_header))) return true;
        }
        return false;
    }

    bool looks_like_bodies() const { return header_.is_sound() || fields_.size() > 3; }

    Bodies read() {
        if (!find_rows()) lines_.refuse("found no rows of 'mass x y z vx vy vz'");
        settle_header();
        Bodies bodies;
        std::vector<std::size_t> extra_fields;
        for (std::size_t field = 0; field < header_.names.size(); ++field) {
            if (std::ranges::count(header_.field_of, static_cast<int>(field)) > 0) continue;
            extra_fields.push_back(field);
            bodies.extras.push_back({header_.names[field]});
        }
        do {
            if (!is_at_body(bodies)) continue;
            const std::array<double, column_count> row = read_row();
            bodies.values.insert(bodies.values.end(), row.begin(), row.end());
            if (fields_.size() > max_fields)
                lines_.refuse(fmt::format("the row has more than the limit of {} columns", max_fields));
            for (std::size_t i = 0; i < extra_fields.size(); ++i)
                add_cell(bodies.extras[i], extra_fields[i] < fields_.size() ? fields_[extra_fields[i]] : "");
        } while ((stated_count_ == 0 || bodies.count() < stated_count_) && lines_.next());
        if (!doubt_of_thousands_.empty() && !is_mark_sure_) throw InputError(doubt_of_thousands_);
        if (bodies.count() == 0) lines_.refuse("found no rows of 'mass x y z vx vy vz'");
        if (stated_count_ != 0) require_stated_count(bodies);
        bodies.units = header_.units;
        bodies.g = stated_number(header_.text, "G");
        add_notices(bodies);
        return bodies;
    }

private:
    // Splits the line, if it is a body's.
    bool is_at_body(const Bodies& bodies) {
        if (is_comment(lines_.line())) note_comment();
        if (is_comment(lines_.line()) || lines_.line() == header_.text) return false;
        split_row(separator_);
        if (bodies.count() > 0 && std::ranges::any_of(fields_, is_summary_label)) {
            summary_line_ = lines_.number();
            return false;
        }
        if (!fields_.empty() && bodies.count() == Bodies::max_bodies)
            lines_.refuse(fmt::format("there are more than the limit of {} bodies", Bodies::max_bodies));
        return !fields_.empty();
    }

    // Remarks may follow the last body, but no further body may.
    void require_stated_count(const Bodies& bodies) {
        for (fields_.clear(); fields_.empty() && lines_.next();) split_row(' ');
        const bool has_more = fields_.size() == header_.fields && parse_field(fields_[0]) && parse_field(fields_[1]);
        if (has_more || bodies.count() < stated_count_)
            lines_.refuse(fmt::format("the first line counts {} bodies, but there are {}", stated_count_,
                                      has_more ? "more" : "fewer"));
    }

    // A '#' inside the header's columns is a cell, such as a colour, and no comment.
    void split_row(char separator) {
        const bool has_cells = header_.fault.empty() && header_.has_other_columns();
        split_fields(lines_.whole_line(), separator, fields_, has_cells ? header_.fields : 0);
    }

    // Takes what a line above the numbers says. Returns false if it is in fact a row, and so a broken one.
    bool take_preamble(std::string_view line) {
        const bool in_comment = is_comment(lines_.line());
        if (in_comment) note_comment();
        split_fields(line, header_.separator, fields_);
        if (header_.is_sound() && header_.take_units(fields_)) return true;
        if (std::optional<TableHeader> header = header_in(line)) {
            consider(std::move(*header));
        } else if (!in_comment && has_plain_header() && header_.is_meant_as_body(fields_)) {
            separator_ = header_.separator;
            return false;
        } else if (const auto name = listed_name(line, listed_.size())) {
            listed_.push_back(*name);
            list_line_ = lines_.number();
        } else if (has_strange_names(line, in_comment)) {
            strange_header_line_ = lines_.number();
        }
        return true;
    }

    bool has_plain_header() const { return header_.is_sound() && !is_comment(header_.text); }

    // A remark such as "# x y z in kpc" does not undo a sound header, unless it has fewer words and so looks more like
    // one.
    void consider(TableHeader header) {
        header.text = lines_.line();
        header.line = lines_.number();
        // A remark may well name the positions alone.
        if (header.fault.empty() && header.field_of[0] == TableHeader::absent &&
            (is_comment(header.text) || has_plain_header()))
            header.fault = no_mass;
        if (has_plain_header() && !header.fault.empty()) return;  // such as the units "m m m"
        if (header_.is_sound() && is_comment(header.text)) {
            if (!header.fault.empty() || header.fields > header_.fields) return;
            if (header.fields == header_.fields && header.field_of != header_.field_of)
                header.fault = fmt::format("the header on line {} gives the columns another order", header_.line);
        }
        header_ = std::move(header);
    }

    // With the first row at hand.
    void settle_header() {
        const bool may_be_remark = is_comment(header_.text) || !header_.fault.empty();
        if (may_be_remark && header_.fields != fields_.size() && header_.could_be_prose()) header_ = {};
        if (std::optional<TableHeader> list = header_of(listed_);
            list && header_.line == 0 && list->fields == fields_.size() &&
            (list->fault.empty() || !list->keeps_usual_places())) {
            header_ = std::move(*list);
            header_.line = list_line_;
        }
        if (header_.fault == no_mass && header_.fields == fields_.size()) header_.fault.clear();
        if (!columns_.empty()) return use_columns();
        if (!header_.fault.empty())
            throw InputError(
                fmt::format("line {}: {}; rename the columns, or set columns", header_.line, header_.fault));
        if (header_.line != 0) return;
        if (strange_header_line_ != 0) {
            throw InputError(
                fmt::format("line {}: name the columns mass, x, y, z, vx, vy and vz, there or by setting columns",
                            strange_header_line_));
        }
        if (stated_count_ != 0) {
            header_ = header_of_columns(fields_.size() == 5 ? "x,y,vx,vy,mass" : "x,y,vx,vy,mass,label");
            header_.units = "kg m ms";
        } else if (fields_.size() == column_count + 1 && parse_field(fields_.back())) {
            header_ =
                header_of_columns(fmt::format("{},{}", parse_field(fields_.front()) ? "id" : "name", usual_columns));
        }
    }

    void use_columns() {
        TableHeader given = header_of_columns(columns_);
        if (header_.is_sound() && header_.field_of != given.field_of) overruled_line_ = header_.line;
        if (header_.is_sound() && given.units.empty() && overruled_line_ == 0) given.units = header_.units;
        given.text = header_.text;
        header_ = std::move(given);
    }

    // "#2,1.5,..." may be a body with that name, or one that its owner has set aside.
    void note_comment() {
        if (row_in_comment_ != 0 || !header_.is_sound() || std::ranges::count(header_.field_of, 0) != 0) return;
        split_fields(lines_.line(), header_.separator, fields_, header_.fields);
        const auto is_number = [&](int field) { return field == TableHeader::absent || parse_field(fields_[field]); };
        if (fields_.size() == header_.fields && std::ranges::all_of(header_.field_of, is_number))
            row_in_comment_ = lines_.number();
    }

    void add_notices(Bodies& bodies) const {
        std::vector<std::string>& notices = bodies.notices;
        if (summary_line_ != 0)
            notices.push_back(fmt::format("line {} sums up the others, so it is left out", summary_line_));
        if (drop_totals_row(bodies))
            notices.emplace_back("the last row holds the sums of the others, so it is left out");
        if (overruled_line_ != 0)
            notices.push_back(
                fmt::format("columns overrules the header on line {}, which gives another order", overruled_line_));
        const bool is_assumed = header_.line == 0 && columns_.empty();
        if (is_assumed && stated_count_ != 0) {
            notices.emplace_back(
                "after a count and a radius, the columns are taken to be x,y,vx,vy,mass: set columns if they are not");
        } else {
            if (is_assumed && !bodies.extras.empty() && !could_be_ids(bodies.extras.front()))
                throw InputError(
                    "the rows have 8 fields, and the first is no name or id: add a header, or set columns");
            is_assumed ? note_assumed_order(bodies) : note_missing_columns(bodies, header_);
        }
        if (row_in_comment_ != 0) {
            notices.push_back(fmt::format(
                "line {} starts as a comment, so it is left out: if it is a body, put its first cell in quotes",
                row_in_comment_));
        }
    }

    // A broken first row must not pass for a title, since it is often the central body.
    bool is_row() {
        if (find_separator()) {
            if (header_.line == 0 && separator_ != ' ' && counts_the_columns(fields_)) return false;
            return header_.line != 0 || !columns_.empty() || fields_.size() >= column_count ||
                   parse_field(fields_.front());
        }
        const std::string_view line = lines_.line();
        const std::size_t end = std::min(line.find_first_of(table_separators), line.size());
        if (!parse_field(line.substr(0, end))) return false;
        separator_ = end < line.size() ? line[end] : ' ';
        split_fields(line, separator_, fields_);
        if (has_plain_header()) return true;
        if (separator_ != ' ') return std::ranges::count(line, separator_) >= column_count - 1;
        return fields_.size() == column_count && parse_field(fields_[1]);
    }

    // A row is two numbers or more, or three among other fields, which make up half of it at most unless a header
    // names them. A lone number is a count of the bodies. Of the separators the one that leaves the fewest other fields
    // wins.
    bool find_separator() {
        std::size_t fewest_others = SIZE_MAX;
        for (const char separator : table_separators) {
            split_row(separator);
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
        split_row(separator_);
        return fewest_others != SIZE_MAX;
    }

    std::array<double, column_count> read_row() {
        const auto needed = static_cast<std::size_t>(std::ranges::max(header_.field_of)) + 1;
        // Between blanks a field cannot be empty, so one that is left out would shift the rest.
        if (fields_.size() == 1) lines_.refuse("the row has only one field; if that counts the bodies, remove it");
        if (fields_.size() > header_.fields || fields_.size() < (separator_ == ' ' ? header_.fields : needed)) {
            lines_.refuse(
                fmt::format("the row has {} fields, but {}", fields_.size(),
                            header_.line != 0   ? fmt::format("the header has {}", header_.fields)
                            : !columns_.empty() ? fmt::format("columns names {}", header_.fields)
                            : header_.names.empty()
                                ? "'mass x y z vx vy vz' is 7; other tables need a header, or the setting columns"
                                : fmt::format("the first has {}", header_.fields)));
        }
        std::array<double, column_count> row{};
        for (int column = 0; column < column_count; ++column) {
            if (header_.field_of[column] != TableHeader::absent)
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
        // Semicolons go with decimal commas, and the other separators with points.
        if (!is_mark_sure_ && number->decimal_mark == (separator_ == ';' ? '.' : ',')) {
            is_mark_sure_ = !could_be_thousands(field, decimal_mark_);
            if (doubt_of_thousands_.empty()) {
                doubt_of_thousands_ = fmt::format(
                    "line {}: {} is {}, where '{}' could mark decimals or thousands: remove any thousands separators",
                    lines_.number(), Bodies::columns[column], excerpt(field), decimal_mark_);
            }
        }
        return number->value;
    }

    Lines lines_;
    std::string_view columns_;
    std::size_t stated_count_;  // 0 unless the table has the layout of a course
    std::vector<std::string_view> fields_;
    char separator_ = ' ';

    TableHeader header_;
    std::vector<std::string_view> listed_;  // names that are given one to a line
    std::size_t list_line_ = 0;
    std::size_t strange_header_line_ = 0;
    std::size_t row_in_comment_ = 0;
    std::size_t summary_line_ = 0;
    std::size_t overruled_line_ = 0;

    char decimal_mark_ = 0;
    bool is_mark_sure_ = false;
    std::string doubt_of_thousands_;
};

}  // namespace

bool is_body_table(std::string_view bytes) {
    if (bytes.find('\0') != bytes.npos) return false;
    try {
        TableReader reader(bytes, unwatched());
        return reader.find_rows() && reader.looks_like_bodies();
    } catch (const InputError&) {
        return false;
    }
}

Bodies read_body_table(std::string_view text, Progress& progress, std::string_view columns) {
    if (text.empty()) throw InputError("line 1: the file is empty");
    return TableReader(text, progress, columns).read();
}

}  // namespace warpglass::io
