#include "show/parameters.hpp"

#include <numeric>
#include <utility>

#include "core/spellings.hpp"
#include "show/plain_text.hpp"

namespace warpglass::client {
namespace {

bool comes_from_bad_data(const ParameterRule& rule, std::string_view value) {
    const auto is_not_finite = [](std::string_view part) {
        return !(std::abs(parse_number<double>(trimmed(part)).value_or(0)) <= 1e307);
    };
    return !rule.accepts(value) && std::ranges::any_of(split(value, ','), is_not_finite);
}

// The fewest letters to add, drop or change.
std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 0; i < to.size(); ++i) {
            const std::size_t changed = diagonal + (to_lower(letter) == to_lower(to[i]) ? 0 : 1);
            diagonal = std::exchange(row[i + 1], std::min({changed, row[i] + 1, row[i + 1] + 1}));
        }
    }
    return row.back();
}

// Empty unless one of the names is near enough to have been meant.
std::string suggestion(std::string_view given, const std::vector<std::string_view>& names) {
    if (names.empty()) return "";
    const std::string_view nearest =
        std::ranges::min(names, {}, [&](std::string_view name) { return edit_distance(given, name); });
    const bool is_near = 2 * edit_distance(given, nearest) <= std::max(given.size(), nearest.size());
    return is_near ? "; did you mean '" + std::string(nearest) + "'?" : "";
}

std::string fault_in_key(std::string_view key, Kinds kinds) {
    std::vector<std::string_view> names;
    std::string elsewhere;
    for (const ParameterRule& rule : parameter_rules()) {
        if ((rule.kinds & kinds) != 0) names.push_back(rule.key);
        for (std::size_t kind = 0; kind < protocol::kind_names.size() && rule.key == own_key(key); ++kind) {
            if ((rule.kinds >> kind & 1) != 0)
                elsewhere.append(elsewhere.empty() ? "" : " or ").append(protocol::kind_names[kind]);
        }
    }
    if (!elsewhere.empty()) return "parameter '" + std::string(key) + "' is only for the kind " + elsewhere;
    for (const auto& [other, own] : other_spellings) {
        if (std::ranges::count(names, own) > 0) names.push_back(other);
    }
    // These are arguments of the call itself.
    names.insert(names.end(), {"name", "always", "stream", "values", "keep", "limit"});
    std::erase(names, key);
    const std::string hint = suggestion(key, names);
    return "there is no parameter '" + plain_text(key, 40) + "'" +
           (hint.empty() ? ": `warpglass list` gives those of each view" : hint);
}

std::string fault_in_check(std::string_view key, std::optional<std::string_view> value) {
    const double number = parse_number<double>(value.value_or("")).value_or(NAN);
    if (key == "limit") return number >= 0 ? "" : "limit must be a number on the host, from 0 up";
    const bool is_count = number >= 0 && number <= protocol::max_kept_calls && number == std::floor(number);
    return is_count ? "" : "keep must be a whole number on the host, from 0 to 4096";
}

}  // namespace

std::string fault_in_parameter(std::string_view key, std::optional<std::string_view> value, Kinds kinds) {
    if (is_for_the_client(key)) return fault_in_check(key, value);
    std::string valid;
    std::vector<std::string_view> words;
    for (const ParameterRule& rule : parameter_rules()) {
        if (rule.key != own_key(key) || (rule.kinds & kinds) == 0) continue;
        if (!value || rule.accepts(in_own_spelling(key, *value).front().second) || comes_from_bad_data(rule, *value))
            return "";
        valid.append(valid.empty() ? "" : ", or ").append(rule.valid_values());
        if (rule.type == ParameterRule::Type::text) std::ranges::copy(split(rule.words, ' '), back_inserter(words));
    }
    if (valid.empty()) return fault_in_key(key, kinds);
    return std::string(key) + " cannot be '" + plain_text(*value, 40) + "': it must be " + valid +
           suggestion(*value, words);
}

protocol::ParameterText text_for_viewer(const Parameters& parameters) {
    std::string text;
    const auto add = [&](std::string_view key, std::string_view value) {
        if (text.size() + key.size() + value.size() + 2 < protocol::max_parameter_bytes)
            text.append(key).append(1, '\0').append(value).append(1, '\0');
    };
    std::vector<std::string> keys;
    for (const auto& [given_key, value] : parameters) {
        const std::string_view key = own_key(given_key);
        const auto is_bad = [&, &value = value](const ParameterRule& rule) {
            return rule.key == key && comes_from_bad_data(rule, value);
        };
        if (is_for_the_client(key) || std::ranges::any_of(parameter_rules(), is_bad)) continue;
        keys.push_back(given_key);
        for (const auto& [own, text_of_own] : in_own_spelling(key, value)) add(own, text_of_own);
    }
    if (const std::string_view window = window_for(keys); !window.empty()) add("window", window);
    return {text};
}

}  // namespace warpglass::client
