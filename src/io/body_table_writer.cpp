#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/in_pieces.hpp"
#include "io/fields.hpp"
#include "io/table_header.hpp"

namespace warpglass::io {
namespace {

// With the fewest digits that read back as the same double.
void append_shortest(std::string& text, double value) {
    char digits[32];
    if (!std::isnan(value)) text.append(digits, std::to_chars(digits, std::end(digits), value).ptr);
}

// A row is one line.
std::string one_line_cell(std::string text) {
    std::ranges::replace_if(
        text, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
    return csv_cell(std::move(text));
}

}  // namespace

std::string write_body_table(const Bodies& bodies, Progress& progress) {
    constexpr std::size_t longest_field = 25;
    std::string text = header_line(bodies.units, bodies.g);
    for (const Bodies::Extra& extra : bodies.extras) text += ',' + one_line_cell(extra.name);
    text += '\n';
    text.reserve(text.size() + longest_field * bodies.count() * (column_count + bodies.extras.size()));
    for_each_index(progress, bodies.count(), [&](std::size_t index) {
        for (const double value : bodies.row(index)) {
            append_shortest(text, value);
            text += ',';
        }
        for (const Bodies::Extra& extra : bodies.extras) {
            extra.texts.empty() ? append_shortest(text, extra.numbers[index])
                                : void(text += one_line_cell(extra.texts[index]));
            text += ',';
        }
        text.back() = '\n';
    });
    return text;
}

}  // namespace warpglass::io
