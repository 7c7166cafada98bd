#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "state/parameter.hpp"
#include "warpglass/compute/device.hpp"

namespace warpglass {

// A valid value for each of a scene's parameters.
class Settings {
public:
    // The parameters must outlive this.
    Settings(std::span<const Parameter> parameters, Backend backend);

    // These throw InputError for an unknown key or a wrong value.
    void set(std::string_view key, const std::string& text);
    void assign(std::span<const std::string> key_equals_values);
    // Passes over those whose parameter has gone, or whose value no longer fits.
    void assign_valid(std::span<const std::string> key_equals_values);
    // For a value that a scene has reported. It implies nothing.
    void adopt(std::string_view key, Value value) { values_[index_of(key)] = std::move(value); }

    const Parameter& parameter(std::string_view key) const { return parameters_[index_of(key)]; }
    bool has(std::string_view key) const;
    std::span<const Parameter> parameters() const { return parameters_; }
    const Value& value(std::string_view key) const { return values_[index_of(key)]; }
    template <class T>
    T operator[](Key<T> key) const {
        if constexpr (std::is_enum_v<T>) {
            return static_cast<T>(choice_index(key.name));
        } else if constexpr (std::is_same_v<T, std::optional<double>>) {
            const double* number = std::get_if<double>(&value(key.name));
            return number != nullptr ? T(*number) : std::nullopt;
        } else {
            using Number = std::conditional_t<std::is_floating_point_v<T>, double, std::int64_t>;
            using Held = std::conditional_t<std::is_arithmetic_v<T> && !std::is_same_v<T, bool>, Number, T>;
            return static_cast<T>(std::get<Held>(value(key.name)));
        }
    }
    int integer(std::string_view key) const { return static_cast<int>(std::get<std::int64_t>(value(key))); }
    double real(std::string_view key) const { return std::get<double>(value(key)); }
    // The place of a choice in its parameter's list, as an enum in the same order.
    template <class Enum>
    Enum choice(std::string_view key) const {
        return static_cast<Enum>(choice_index(key));
    }
    bool toggle(std::string_view key) const { return std::get<bool>(value(key)); }
    const std::string& text(std::string_view key) const { return std::get<std::string>(value(key)); }

    // Each value as KEY=VALUE.
    std::vector<std::string> assignments() const;
    // Those that the other lacks, or has with another value.
    std::vector<std::string> changes_from(const Settings& other) const;
    // The first parameter for which going from the other settings to these needs a new scene, or null.
    const Parameter* restarts_from(const Settings& other) const;

private:
    std::size_t index_of(std::string_view key) const;
    int choice_index(std::string_view key) const;
    void apply_implied(std::size_t index);
    void apply_settled(std::size_t index);

    std::span<const Parameter> parameters_;
    std::vector<Value> values_;
};

}  // namespace warpglass
