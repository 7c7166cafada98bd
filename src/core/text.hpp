// Words and numbers in ASCII text, whatever the locale.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass {

constexpr bool is_blank(char letter) {
    return letter == ' ' || letter == '\t';
}

constexpr bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

constexpr char to_lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

inline std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) letter = to_lower(letter);
    return lower;
}

// Nothing, unless all of the text is one number that fits the type.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
    Number number{};
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && stop == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

constexpr std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

// "1, 2.5,-3" as finite numbers; nothing if any part of the text is not one.
inline std::optional<std::vector<double>> parse_number_list(std::string_view text) {
    std::vector<double> numbers;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(',', start), text.size());
        const std::optional<double> number = parse_number<double>(trimmed(text.substr(start, end - start)));
        if (!number || !std::isfinite(*number)) return std::nullopt;
        numbers.push_back(*number);
        start = end + 1;
    }
    return numbers;
}

// Takes a lower-case word, and the blanks after it, off the front of a text that has it in any case.
constexpr bool take_word(std::string_view& text, std::string_view word) {
    if (text.size() < word.size()) return false;
    for (std::size_t i = 0; i < word.size(); ++i) {
        if (to_lower(text[i]) != word[i]) return false;
    }
    text = trimmed(text.substr(word.size()));
    return true;
}

// A piece of a file, made short and printable for a message.
inline std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 40;
    std::string shown(text.substr(0, longest));
    for (char& letter : shown) letter = letter >= ' ' && letter <= '~' ? letter : '?';
    return "'" + shown + (text.size() > longest ? "...'" : "'");
}

}  // namespace warpglass
