#include "state/settings.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/input_error.hpp"

namespace warpglass {

Settings::Settings(std::span<const Parameter> parameters, Backend backend) : parameters_(parameters) {
    for (const Parameter& parameter : parameters) {
        const bool lighter = backend == Backend::cpu && !parameter.initial_cpu.empty();
        values_.push_back(parameter.parse(lighter ? parameter.initial_cpu : parameter.initial));
    }
}

std::size_t Settings::index_of(std::string_view key) const {
    for (std::size_t index = 0; index < parameters_.size(); ++index) {
        if (parameters_[index].key == key) return index;
    }
    std::vector<std::string> keys;
    for (const Parameter& parameter : parameters_) keys.push_back(parameter.key);
    throw InputError(fmt::format("unknown parameter '{}': this scene has {}", key, fmt::join(keys, ", ")));
}

bool Settings::has(std::string_view key) const {
    return std::ranges::count(parameters_, key, &Parameter::key) != 0;
}

int Settings::choice_index(std::string_view key) const {
    const std::vector<Choice>& choices = parameters_[index_of(key)].choices;
    return static_cast<int>(std::ranges::find(choices, text(key), &Choice::name) - choices.begin());
}

void Settings::set(std::string_view key, const std::string& text) {
    const std::size_t index = index_of(key);
    values_[index] = parameters_[index].parse(text);
    apply_implied(index);
    apply_settled(index);
}

void Settings::apply_settled(std::size_t index) {
    for (const auto& [key, value] : parameters_[index].settles) {
        if (text(key) == "auto") set(key, value);
    }
}

void Settings::apply_implied(std::size_t index) {
    const auto apply = [&](const std::vector<std::pair<std::string, std::string>>& implies) {
        for (const auto& [key, text] : implies) {
            const std::size_t implied = index_of(key);
            values_[implied] = parameters_[implied].parse(text);
        }
    };
    apply(parameters_[index].implies);
    for (const Choice& choice : parameters_[index].choices) {
        if (Value(choice.name) == values_[index]) apply(choice.implies);
    }
}

void Settings::assign(std::span<const std::string> key_equals_values) {
    std::vector<std::pair<std::size_t, Value>> explicit_values;
    for (const std::string& assignment : key_equals_values) {
        const std::size_t equals = assignment.find('=');
        if (equals == std::string::npos) throw InputError(fmt::format("'{}' is not KEY=VALUE", assignment));
        const std::string key = assignment.substr(0, equals);
        set(key, assignment.substr(equals + 1));
        explicit_values.emplace_back(index_of(key), value(key));
    }
    for (const auto& [index, typed] : explicit_values) apply_settled(index);
    // What the user typed outranks what a preset implies, whatever the order.
    for (const auto& [index, typed] : explicit_values) values_[index] = typed;
}

void Settings::assign_valid(std::span<const std::string> key_equals_values) {
    Settings trial = *this;
    std::vector<std::string> fitting(key_equals_values.begin(), key_equals_values.end());
    std::erase_if(fitting, [&](const std::string& assignment) {
        try {
            trial.assign({&assignment, 1});
            return false;
        } catch (const InputError&) {
            return true;
        }
    });
    assign(fitting);
}

std::vector<std::string> Settings::assignments() const {
    std::vector<std::string> all;
    for (const Parameter& parameter : parameters_) all.push_back(parameter.key + "=" + to_text(value(parameter.key)));
    return all;
}

std::vector<std::string> Settings::changes_from(const Settings& other) const {
    std::vector<std::string> changes;
    for (std::size_t index = 0; index < parameters_.size(); ++index) {
        const std::string& key = parameters_[index].key;
        const bool is_in_step = index < other.parameters_.size() && other.parameters_[index].key == key;
        if (is_in_step ? other.values_[index] == values_[index] : other.has(key) && other.value(key) == values_[index])
            continue;
        changes.push_back(key + "=" + to_text(values_[index]));
    }
    return changes;
}

const Parameter* Settings::restarts_from(const Settings& other) const {
    for (std::size_t index = 0; index < parameters_.size(); ++index) {
        const bool changed = values_[index] != other.values_[index];
        if (changed && parameters_[index].restarts_scene()) return &parameters_[index];
    }
    return nullptr;
}

}  // namespace warpglass
