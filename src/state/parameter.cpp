#include "state/parameter.hpp"

#include <fmt/ranges.h>
#include <strings.h>

#include <algorithm>
#include <cmath>

#include "core/input_error.hpp"
#include "core/text.hpp"

namespace warpglass {
namespace {

bool same_word(const std::string& a, const std::string& b) {
    return strcasecmp(a.c_str(), b.c_str()) == 0;
}

std::string text_of(const auto& held) {
    return fmt::format("{}", held);
}

std::string text_of(const std::array<std::int64_t, 3>& sides) {
    return fmt::format("{}", fmt::join(sides, "x"));
}

std::string text_of(const std::array<double, 3>& place) {
    return fmt::format("{}", fmt::join(place, ", "));
}

std::pair<double, double> valid_range(const Parameter& parameter) {
    const double reach = 1e307;  // The difference of two such values is still finite.
    if (!parameter.open_ended) return {parameter.min, parameter.max};
    return {std::min(parameter.min, -reach), std::max(parameter.max, reach)};
}

}  // namespace

std::string to_text(const Value& value) {
    return std::visit([](const auto& held) { return text_of(held); }, value);
}

std::optional<double> to_number(const Value& value) {
    if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<double>(*whole);
    const auto* real = std::get_if<double>(&value);
    return real != nullptr ? std::optional(*real) : std::nullopt;
}

std::string Parameter::valid_values() const {
    const auto [min, max] = valid_range(*this);
    switch (kind) {
        case Kind::integer: return fmt::format("{:.0f} to {:.0f}", min, max);
        case Kind::real:
            return fmt::format("{:g} to {:g}{}", min, max, choices.empty() ? "" : ", or " + choices[0].name);
        case Kind::toggle: return "true, false";
        case Kind::pose:
        case Kind::text: return "text";
        case Kind::transfer:
        case Kind::choice: break;
    }
    std::string names;
    for (const Choice& choice : choices) names += (names.empty() ? "" : ", ") + choice.name;
    return kind == Kind::transfer ? names + ", or POSITION:RRGGBB:OPACITY,..." : names;
}

Value Parameter::parse(const std::string& text) const {
    const char* expected = "one of";
    switch (kind) {
        case Kind::transfer:
        case Kind::pose:
        case Kind::text: return normalise != nullptr ? normalise(text) : text;
        case Kind::integer:
        case Kind::real: {
            expected = kind == Kind::integer ? "a whole number from" : "a number from";
            if (!choices.empty() && same_word(text, choices[0].name)) return choices[0].name;
            const double number = parse_number<double>(text).value_or(NAN);
            if (const auto [min, max] = valid_range(*this); !(number >= min && number <= max)) break;
            if (kind == Kind::real) return number;
            if (number == std::floor(number)) return static_cast<std::int64_t>(number);
            break;
        }
        case Kind::toggle:
            if (same_word(text, "true") || same_word(text, "on") || text == "1") return true;
            if (same_word(text, "false") || same_word(text, "off") || text == "0") return false;
            break;
        case Kind::choice:
            for (const Choice& choice : choices) {
                if (same_word(text, choice.name)) return choice.name;
            }
            break;
    }
    throw InputError(fmt::format("{} cannot be '{}': it must be {} {}", key, text, expected, valid_values()));
}

}  // namespace warpglass
