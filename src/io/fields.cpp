#include "io/fields.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace warpglass::io {
namespace {

constexpr const char* formula_starts = "=+-@\t\r";

}  // namespace

bool is_hash_comment(std::string_view text) {
    constexpr std::string_view errors[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
    return text.starts_with('#') &&
           std::ranges::none_of(errors, [&](std::string_view error) { return text.starts_with(error); });
}

void split_fields(std::string_view line, char separator, std::vector<std::string_view>& fields, std::size_t cells) {
    fields.clear();
    for (std::size_t at = 0; at < line.size() && fields.size() <= max_fields; ++at) {
        while (at < line.size() && is_blank(line[at]) && (line[at] != separator || separator == ' ')) ++at;
        if (at == line.size() || (fields.size() >= cells && is_hash_comment(line.substr(at)))) break;
        const std::size_t start = at;
        if (line[at] == '"') {
            // Inside quotes, a quote is doubled.
            while (at < line.size() && line[at] == '"') at = std::min(line.find('"', at + 1), line.size() - 1) + 1;
        }
        while (at < line.size() && (separator == ' ' ? !is_blank(line[at]) : line[at] != separator)) ++at;
        std::string_view field = trimmed(line.substr(start, at - start));
        if (field.size() >= 2 && field.front() == '"' && field.back() == '"')
            field = trimmed(field.substr(1, field.size() - 2));
        fields.push_back(field);
    }
    while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

std::string csv_cell(std::string text) {
    if (text.find_first_of(formula_starts) == 0) text.insert(0, "'");
    if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
    std::string quoted = "\"";
    for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + '"';
}

std::string cell_text(std::string_view field) {
    if (field.starts_with('\'') && field.find_first_of(formula_starts) == 1) field.remove_prefix(1);
    std::string text;
    for (std::size_t at = 0; at < field.size(); at += field.substr(at).starts_with("\"\"") ? 2 : 1) text += field[at];
    return text;
}

std::optional<FieldNumber> parse_field(std::string_view field) {
    if (const auto value = parse_number<double>(field))
        return FieldNumber{*value, field.find('.') == field.npos ? '\0' : '.'};

    constexpr std::string_view minus_sign = "\u2212";
    std::array<char, 64> plain;
    std::size_t length = 0;
    if (field.starts_with(minus_sign)) {
        field.remove_prefix(minus_sign.size());
        plain[length++] = '-';
    } else if (field.starts_with('+')) {
        field.remove_prefix(1);
    }
    if (field.size() >= plain.size()) return std::nullopt;
    char mark = 0;
    for (const char letter : field) {
        if (letter == '.' || letter == ',') mark = letter;
        plain[length++] = letter == ',' ? '.' : (to_lower(letter) == 'd' ? 'e' : letter);
    }
    const auto value = parse_number<double>({plain.data(), length});
    if (!value) return std::nullopt;
    return FieldNumber{*value, mark};
}

bool could_be_thousands(std::string_view number, char mark) {
    number.remove_prefix(number.find_first_of("+-") == 0 ? 1 : 0);
    const std::size_t at = number.find(mark);
    return at >= 1 && at <= 3 && number.size() == at + 4 && number.front() != '0' &&
           std::ranges::all_of(number.substr(at + 1), is_digit);
}

}  // namespace warpglass::io
