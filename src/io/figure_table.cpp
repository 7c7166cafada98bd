#include "io/figure_table.hpp"

#include "io/fields.hpp"
#include "io/lines.hpp"
#include "io/table_header.hpp"

namespace warpglass::io {

bool is_figure_table(std::string_view start) {
    if (start.starts_with("\xef\xbb\xbf")) start.remove_prefix(3);
    const std::string_view header = start.substr(0, start.find_first_of("\r\n"));
    return header.size() > 5 && lower_case(header.substr(0, 4)) == "step" && header.find_first_of(",;\t") == 4 &&
           !header_in(header);
}

Dataset read_figure_table(std::string_view text, const ReadOptions& options, Progress& progress) {
    Lines lines(text, progress);
    lines.next();
    const char separator = lines.line().at(4);
    std::vector<std::string_view> names, fields;
    split_fields(lines.line(), separator, names);
    std::vector<std::vector<double>> columns(names.size());
    while (lines.next()) {
        split_fields(lines.line(), separator, fields);
        if (fields.size() > names.size())
            lines.refuse(fmt::format("the row has {} fields, but the header has {}", fields.size(), names.size()));
        for (std::size_t column = 0; column < names.size() && !fields.empty(); ++column) {
            const auto number = column < fields.size() ? parse_field(fields[column]) : std::nullopt;
            columns[column].push_back(number ? number->value : NAN);
        }
    }
    // The first column that changes is the one most likely to be wanted.
    std::vector<NamedArray> arrays;
    std::vector<std::size_t> indices;
    for (std::size_t column = 0; column < names.size(); ++column) {
        const std::vector<double>& values = columns[column];
        if (std::ranges::all_of(values, is_nan<double>)) continue;
        const bool changes = std::ranges::count(values, values.front()) < std::ssize(values);
        arrays.push_back({std::string(names[column]),
                          column == 0 ? -1.0 : changes && names[column] != "time" && names[column] != "generation"});
        indices.push_back(column);
    }
    Dataset dataset{.array = {}, .kind = ArrayKind::plot};
    const std::vector<double>& chosen = columns[indices[choose_array(dataset, arrays, options.array)]];
    dataset.array = packed(ArrayView::dense(chosen.data(), ElementType::float64, {std::ssize(chosen)}), progress);
    return dataset;
}

}  // namespace warpglass::io
