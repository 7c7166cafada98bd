#include "kernels/life/rule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <optional>

#include "core/input_error.hpp"

namespace warpglass::life {
namespace {

// Takes the parts of a rule off the front of its lower-case text.
struct Reader {
    std::string_view rest;

    bool take(char letter) {
        if (!rest.starts_with(letter)) return false;
        rest.remove_prefix(1);
        return true;
    }

    std::optional<int> take_digit(char highest) {
        if (rest.empty() || rest.front() < '0' || rest.front() > highest) return std::nullopt;
        const int digit = rest.front() - '0';
        rest.remove_prefix(1);
        return digit;
    }

    std::uint16_t take_neighbour_counts() {
        std::uint16_t counts = 0;
        while (const auto count = take_digit('8')) counts |= 1U << *count;
        return counts;
    }

    int take_state_count() {
        int states = 0;
        while (const auto digit = take_digit('9')) states = std::min(states * 10 + *digit, Rule::max_states + 1);
        return states;
    }

    // The second half of a lettered rule, which may be left out, as may the slash before it.
    std::uint16_t take_second_half(char letter) {
        Reader ahead = *this;
        ahead.take('/');
        if (!ahead.take(letter)) return 0;
        *this = ahead;
        return take_neighbour_counts();
    }
};

std::optional<Rule> read_rule(Reader reader) {
    Rule rule;
    if (reader.take('b')) {
        rule.birth = reader.take_neighbour_counts();
        rule.survival = reader.take_second_half('s');
    } else if (reader.take('s')) {
        rule.survival = reader.take_neighbour_counts();
        rule.birth = reader.take_second_half('b');
    } else {
        rule.survival = reader.take_neighbour_counts();
        if (!reader.take('/')) return std::nullopt;
        rule.birth = reader.take_neighbour_counts();
    }
    if (reader.take('/')) {
        reader.take('c');
        rule.states = reader.take_state_count();
    }
    if (!reader.rest.empty()) return std::nullopt;
    return rule;
}

std::string digits(std::uint16_t counts) {
    std::string text;
    for (char count = 0; count <= 8; ++count) {
        if (((counts >> count) & 1) != 0) text += static_cast<char>('0' + count);
    }
    return text;
}

}  // namespace

Rule parse_rule(std::string_view text) {
    std::string plain;
    for (const unsigned char letter : text) {
        if (std::isspace(letter) == 0) plain += static_cast<char>(std::tolower(letter));
    }
    if (plain == "life") return {};

    const auto rule = read_rule({plain});
    if (!rule) {
        throw InputError(fmt::format(
            "rule '{}' is not supported: use birth and survival counts from 0 to 8, such as B3/S23, or a Generations "
            "rule, such as /2/3",
            text));
    }
    if (rule->states < 2 || rule->states > Rule::max_states) {
        throw InputError(fmt::format("rule '{}' must have from 2 to {} states", text, Rule::max_states));
    }
    return *rule;
}

std::string to_string(const Rule& rule) {
    if (rule.states == 2) return fmt::format("B{}/S{}", digits(rule.birth), digits(rule.survival));
    return fmt::format("{}/{}/{}", digits(rule.survival), digits(rule.birth), rule.states);
}

}  // namespace warpglass::life
