#include "io/figure_table.hpp"

#include "io/fields.hpp"
#include "io/lines.hpp"
#include "io/table_header.hpp"

namespace warpglass::io {

namespace {

struct FigureHeader {
    char separator;
    std::size_t step_column;
    std::vector<std::string_view> names;
};

// Passes over titles, and stops on the line of names, one of which is `step`.
std::optional<FigureHeader> find_figure_header(Lines& lines) {
    constexpr std::size_t max_titles = 20;
    const auto is_number = [](std::string_view field) { return parse_field(field).has_value(); };
    std::vector<std::string_view> names;
    while (lines.next() && lines.number() <= max_titles) {
        for (const char separator : {',', ';', '\t'}) {
            split_fields(lines.line(), separator, names);
            const auto step = std::ranges::find(names, "step", lower_case);
            if (step != names.end() && names.size() > 1 && std::ranges::none_of(names, is_number))
                return FigureHeader{separator, static_cast<std::size_t>(step - names.begin()), names};
        }
    }
    return std::nullopt;
}

// Digits in groups, as in 1,234.5 or 1 234.
bool has_digit_groups(std::string_view field) {
    return std::ranges::count_if(field, is_digit) > 3 &&
           field.find_first_not_of("0123456789+-.,' \u00a0\u202f\u2019") == field.npos &&
           field.find('-', 1) == field.npos;
}

struct FigureColumn {
    std::vector<double> values;  // An empty cell is a gap.
    std::string fault;           // that keeps it from being read
    std::string first_text;      // the first cell that is no number, with its line
    // For a point and for a comma, the first cell in which that could mark thousands.
    std::array<std::string, 2> doubts;
};

class FigureColumns {
public:
    explicit FigureColumns(std::size_t count) : all(count) {}

    void add(FigureColumn& column, std::string_view field, std::size_t line) {
        const auto cell = [&] { return fmt::format("line {} has {}", line, excerpt(field)); };
        const std::optional<FieldNumber> number = parse_field(field);
        column.values.push_back(number ? number->value : field.empty() ? bits_as<double>(gap_double_bits) : NAN);
        if (!number && column.fault.empty() && has_digit_groups(field))
            column.fault = cell() + ": remove the thousands separators";
        if (!number && column.first_text.empty() && !field.empty()) column.first_text = cell();
        if (!number || number->decimal_mark == 0) return;
        const int mark = number->decimal_mark == ',' ? 1 : 0;
        if (!could_be_thousands(field, number->decimal_mark)) {
            is_decimal_[mark] = true;
        } else if (column.doubts[mark].empty()) {
            column.doubts[mark] = cell();
        }
    }

    // Semicolons go with decimal commas, and the other separators with points, unless a cell shows otherwise.
    void judge_marks(char separator) {
        for (const int mark : {0, 1}) {
            if (is_decimal_[mark] || (mark == (separator == ';' ? 1 : 0) && !is_decimal_[1 - mark])) continue;
            for (FigureColumn& column : all) {
                if (column.fault.empty() && !column.doubts[mark].empty())
                    column.fault =
                        fmt::format("{}, where '{}' could mark decimals or thousands: remove any thousands separators",
                                    column.doubts[mark], ".,"[mark]);
            }
        }
    }

    std::vector<FigureColumn> all;

private:
    std::array<bool, 2> is_decimal_{};
};

std::vector<FigureColumn> read_figure_rows(Lines& lines, const FigureHeader& header) {
    const auto& [separator, step_column, names] = header;
    if (names.size() > max_fields)
        lines.refuse(fmt::format("the header has more than the limit of {} columns", max_fields));
    std::vector<std::string_view> fields;
    FigureColumns columns(names.size());
    while (lines.next()) {
        split_fields(lines.line(), separator, fields);
        if (fields.size() > names.size())
            lines.refuse(fmt::format("the row has {} fields, but the header has {}", fields.size(), names.size()));
        // A row with no step is empty, or holds units or totals.
        if (step_column >= fields.size() ||
            (!parse_field(fields[step_column]) && !has_digit_groups(fields[step_column])))
            continue;
        for (std::size_t column = 0; column < names.size(); ++column)
            columns.add(columns.all[column], column < fields.size() ? fields[column] : "", lines.number());
    }
    columns.judge_marks(separator);
    if (const std::string& fault = columns.all[step_column].fault; !fault.empty())
        throw InputError("its steps cannot be read: " + fault);
    return std::move(columns.all);
}

}  // namespace

bool is_figure_table(std::string_view start) {
    if (start.find('\0') != start.npos) return false;
    // Bodies may have a column of steps too.
    for (Lines lines(start, unwatched()); lines.next();) {
        if (header_in(lines.line())) return false;
    }
    Lines lines(start, unwatched());
    return find_figure_header(lines).has_value();
}

Dataset read_figure_table(std::string_view text, const ReadOptions& options, Progress& progress) {
    Lines lines(text, progress);
    const std::optional<FigureHeader> header = find_figure_header(lines);
    if (!header) throw InputError("it has no column named step");
    const auto& [separator, step_column, names] = *header;
    const std::vector<FigureColumn> columns = read_figure_rows(lines, *header);
    // The first column that changes is the one most likely to be wanted.
    std::vector<NamedArray> arrays;
    std::vector<LeftOut> left_out;
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < names.size(); ++index) {
        const auto& [values, fault, first_text, doubts] = columns[index];
        const auto first = std::ranges::find_if_not(values, is_nan<double>);
        if (!fault.empty() || (first == values.end() && !first_text.empty()))
            left_out.push_back(
                {std::string(names[index]), fault.empty() ? first_text + ", which is no number" : fault});
        if (!fault.empty() || first == values.end()) continue;
        const bool changes = std::ranges::count(values, *first) < std::ssize(values);
        const std::string name = lower_case(names[index]);
        arrays.push_back({std::string(names[index]),
                          index == step_column ? -1.0 : changes && name != "time" && name != "generation"});
        indices.push_back(index);
    }
    // The steps alone are not what the table is opened for.
    if (arrays.size() == 1 && !left_out.empty() && !options.names_an_array()) arrays.clear();
    Dataset dataset{.array = {}, .kind = ArrayKind::plot};
    const FigureColumn& chosen = columns[indices[choose_array(dataset, arrays, options.array, left_out)]];
    if (!chosen.first_text.empty())
        dataset.notices.push_back(chosen.first_text + ", which is no number and counts as NaN");
    dataset.label = label_with_units(dataset.name, "");

    const std::vector<double>& steps = columns[step_column].values;
    std::vector<double> values = chosen.values;
    if (are_steps(steps)) {
        // A figure stands at the steps where it was measured.
        for (std::size_t row = 0; row < steps.size(); ++row) {
            if (!is_gap(values[row])) dataset.steps.push_back(steps[row]);
        }
        std::erase_if(values, [](double value) { return is_gap(value); });
        dataset.x_label = "step";
    } else if (steps.size() > 1) {
        dataset.notices.push_back(
            fmt::format("its steps, from {} to {}, are not whole numbers in order, so the axis counts rows",
                        steps.front(), steps.back()));
    }
    dataset.array = packed(ArrayView::dense(values.data(), ElementType::float64, {std::ssize(values)}), progress);
    return dataset;
}

}  // namespace warpglass::io
