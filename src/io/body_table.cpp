// Rows of `mass x y z vx vy vz`, or of whatever columns a header names.
#include <charconv>

#include "core/in_pieces.hpp"
#include "io/bodies.hpp"
#include "io/fields.hpp"
#include "io/lines.hpp"
#include "io/table_header.hpp"

namespace warpglass::io {
namespace {

bool is_comment(std::string_view line) {
    return is_hash_comment(line) || line.starts_with('%') || line.starts_with('!') || line.starts_with("//");
}

// "1,000" is either 1 or 1000, but "0,125" and "1,25" have a decimal mark for sure.
bool could_be_thousands(std::string_view number, char mark) {
    number.remove_prefix(number.find_first_of("+-") == 0 ? 1 : 0);
    const std::size_t at = number.find(mark);
    return at >= 1 && at <= 3 && number.size() == at + 4 && number.front() != '0' &&
           std::ranges::all_of(number.substr(at + 1), is_digit);
}

class TableReader {
public:
    TableReader(std::string_view text, Progress& progress) : lines_(text, progress) {}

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
        do {
            if (is_comment(lines_.line())) note_comment();
            if (is_comment(lines_.line()) || lines_.line() == header_.text) continue;
            split_row(separator_);
            if (fields_.empty()) continue;
            if (bodies.count() == Bodies::max_bodies)
                lines_.refuse(fmt::format("there are more than the limit of {} bodies", Bodies::max_bodies));
            const std::array<double, column_count> row = read_row();
            bodies.values.insert(bodies.values.end(), row.begin(), row.end());
        } while (lines_.next());
        if (!doubt_of_thousands_.empty() && !is_mark_sure_) throw InputError(doubt_of_thousands_);
        bodies.units = header_.units;
        bodies.g = stated_number(header_.text, "G");
        bodies.notices = notices();
        return bodies;
    }

private:
    // A '#' inside the header's columns is a cell, such as a colour, and no comment.
    void split_row(char separator) {
        const bool has_cells = header_.is_sound() && header_.has_other_columns();
        split_fields(lines_.whole_line(), separator, fields_, has_cells ? header_.fields : 0);
    }

    // Takes what a line above the numbers says. Returns false if it is in fact a row, and so a broken one.
    bool take_preamble(std::string_view line) {
        const bool in_comment = is_comment(lines_.line());
        has_preamble_ |= !line.empty();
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
        if (!header_.fault.empty()) throw InputError(fmt::format("line {}: {}", header_.line, header_.fault));
        if (header_.line == 0 && strange_header_line_ != 0) {
            throw InputError(
                fmt::format("line {}: name the columns mass, x, y, z, vx, vy and vz", strange_header_line_));
        }
    }

    // "#2,1.5,..." may be a body with that name, or one that its owner has set aside.
    void note_comment() {
        if (row_in_comment_ != 0 || !header_.is_sound() || std::ranges::count(header_.field_of, 0) != 0) return;
        split_fields(lines_.line(), header_.separator, fields_, header_.fields);
        const auto is_number = [&](int field) { return field == TableHeader::absent || parse_field(fields_[field]); };
        if (fields_.size() == header_.fields && std::ranges::all_of(header_.field_of, is_number))
            row_in_comment_ = lines_.number();
    }

    std::vector<std::string> notices() const {
        constexpr int z = 3;
        std::vector<std::string> notices;
        if (header_.line == 0 && has_preamble_)
            notices.emplace_back("no line names the columns, so they are taken to be mass, x, y, z, vx, vy and vz");
        if (header_.field_of[z] == TableHeader::absent && header_.has_other_columns())
            notices.emplace_back("no columns are named z and vz, so the bodies are taken to lie in a plane");
        if (row_in_comment_ != 0) {
            notices.push_back(fmt::format(
                "line {} starts as a comment, so it is left out: if it is a body, put its first cell in quotes",
                row_in_comment_));
        }
        return notices;
    }

    // A broken first row must not pass for a title, since it is often the central body.
    bool is_row() {
        if (find_separator()) {
            if (header_.line == 0 && separator_ != ' ' && counts_the_columns(fields_)) return false;
            return header_.line != 0 || fields_.size() >= column_count || parse_field(fields_.front());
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
                header_.line == 0
                    ? fmt::format("the row has {} fields, but 'mass x y z vx vy vz' is 7; other tables need a header",
                                  fields_.size())
                    : fmt::format("the row has {} fields, but the header has {}", fields_.size(), header_.fields));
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
    std::vector<std::string_view> fields_;
    char separator_ = ' ';

    TableHeader header_;
    bool has_preamble_ = false;
    std::vector<std::string_view> listed_;  // names that are given one to a line
    std::size_t list_line_ = 0;
    std::size_t strange_header_line_ = 0;
    std::size_t row_in_comment_ = 0;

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

Bodies read_body_table(std::string_view text, Progress& progress) {
    if (text.empty()) throw InputError("line 1: the file is empty");
    return TableReader(text, progress).read();
}

std::string write_body_table(const Bodies& bodies, Progress& progress) {
    std::string text = header_line(bodies.units, bodies.g);
    constexpr std::size_t longest_field = 25;
    text.reserve(text.size() + longest_field * bodies.values.size());
    for_each_index(progress, bodies.values.size(), [&](std::size_t index) {
        char digits[32];  // the fewest that read back as the same double
        text.append(digits, std::to_chars(digits, std::end(digits), bodies.values[index]).ptr);
        text += (index + 1) % column_count == 0 ? '\n' : ',';
    });
    return text;
}

}  // namespace warpglass::io
