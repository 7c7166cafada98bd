#include "io/table_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace warpglass::io {

void note_missing_columns(Bodies& bodies, const TableHeader& header) {
    const auto lacks = [&](int column) { return header.field_of[column] == TableHeader::absent; };
    if (lacks(0)) share_mass_equally(bodies);
    if (lacks(3) && header.has_other_columns())
        bodies.notices.emplace_back("no columns are named z and vz, so the bodies are taken to lie in a plane");
}

void note_assumed_order(Bodies& bodies) {
    const double first = bodies.row(0)[0];
    bool counts = bodies.count() >= 3 && first == std::floor(first);
    for (std::size_t index = 1; counts && index < bodies.count(); ++index)
        counts = bodies.row(index)[0] == first + static_cast<double>(index);
    bodies.notices.push_back(
        counts && bodies.extras.empty()
            ? "the first column only counts the rows, but is taken to be the mass: if it is not, set "
              "columns=id,x,y,z,vx,vy,vz"
            : fmt::format("nothing names the columns, so they are taken to be {}{}: set columns if they are not",
                          bodies.extras.empty() ? "" : bodies.extras.front().name + ",", usual_columns));
}

bool is_summary_label(std::string_view cell) {
    constexpr std::string_view labels[]{"total", "totals", "grand total", "sum", "sums", "mean", "average"};
    if (cell.ends_with(':')) cell.remove_suffix(1);
    return !cell.empty() && !is_digit(cell.back()) && std::ranges::count(labels, lower_case(cell)) > 0;
}

bool drop_totals_row(Bodies& bodies) {
    const std::size_t others = bodies.count() - 1;
    if (others < 2) return false;
    int telling = 0;
    for (int column = 0; column < column_count; ++column) {
        double sum = 0, scale = 0;
        for (std::size_t index = 0; index < others; ++index) {
            sum += bodies.row(index)[column];
            scale += std::abs(bodies.row(index)[column]);
        }
        // A spreadsheet rounds what it shows.
        if (std::abs(bodies.row(others)[column] - sum) > 1e-4 * scale) return false;
        telling += std::abs(sum) > 1e-3 * scale ? 1 : 0;
    }
    // A body at rest in the middle of a symmetric system has the sums of the others too, but they are zeros.
    if (telling < 3) return false;
    bodies.values.resize(others * column_count);
    for (Bodies::Extra& extra : bodies.extras) extra.texts.empty() ? extra.numbers.pop_back() : extra.texts.pop_back();
    return true;
}

bool could_be_ids(const Bodies::Extra& column) {
    std::vector<double> ids = column.numbers;
    if (!std::ranges::all_of(ids, [](double id) { return id == std::floor(id); })) return false;
    std::ranges::sort(ids);
    return std::ranges::adjacent_find(ids) == ids.end();
}

}  // namespace warpglass::io
