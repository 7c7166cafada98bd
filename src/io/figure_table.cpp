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
    std::vector<std::string_view> fields;
    std::vector<std::vector<double>> columns(names.size());
    while (lines.next()) {
        split_fields(lines.line(), separator, fields);
        if (fields.size() > names.size())
            lines.refuse(fmt::format("the row has {} fields, but the header has {}", fields.size(), names.size()));
        // A row with no step is empty, or holds units or totals.
        if (step_column >= fields.size() || !parse_field(fields[step_column])) continue;
        for (std::size_t column = 0; column < names.size(); ++column) {
            const auto number = column < fields.size() ? parse_field(fields[column]) : std::nullopt;
            columns[column].push_back(number ? number->value : NAN);
        }
    }
    // The first column that changes is the one most likely to be wanted.
    std::vector<NamedArray> arrays;
    std::vector<std::size_t> indices;
    for (std::size_t column = 0; column < names.size(); ++column) {
        const std::vector<double>& values = columns[column];
        if (std::ranges::all_of(values, [](double value) { return std::isnan(value); })) continue;
        const bool changes = std::ranges::count(values, values.front()) < std::ssize(values);
        const std::string name = lower_case(names[column]);
        arrays.push_back({std::string(names[column]),
                          column == step_column ? -1.0 : changes && name != "time" && name != "generation"});
        indices.push_back(column);
    }
    Dataset dataset{.array = {}, .kind = ArrayKind::plot};
    const std::vector<double>& chosen = columns[indices[choose_array(dataset, arrays, options.array)]];
    dataset.array = packed(ArrayView::dense(chosen.data(), ElementType::float64, {std::ssize(chosen)}), progress);
    if (const std::vector<double>& steps = columns[step_column];
        steps.back() - steps.front() + 1 != static_cast<double>(steps.size()))
        dataset.notices.push_back(
            fmt::format("the axis counts the table's rows, which run from step {} to {}", steps.front(), steps.back()));
    return dataset;
}

}  // namespace warpglass::io
