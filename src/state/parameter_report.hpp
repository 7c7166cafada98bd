#pragma once

#include <map>
#include <optional>

#include "state/parameter.hpp"

namespace warpglass {

// What a running scene says of its parameters, so that the panel follows the mouse and the data.
class ParameterReport {
public:
    struct Entry {
        std::optional<Value> value;                     // in effect now, where that is not what was set
        std::optional<std::pair<double, double>> span;  // of its slider
        std::size_t max_choices = SIZE_MAX;             // Those past this many do nothing for these data.
        std::vector<std::string> suggestions;           // for text, after its own choices
        bool is_hidden = false;                         // It does nothing for these data.
    };

    void value(const std::string& key, Value value) { entries_[key].value = std::move(value); }
    void span(const std::string& key, double min, double max) { entries_[key].span = {min, max}; }
    void limit_choices(const std::string& key, std::size_t count) { entries_[key].max_choices = count; }
    void suggest(const std::string& key, std::string text) { entries_[key].suggestions.push_back(std::move(text)); }
    void hide(const std::string& key, bool is_hidden = true) { entries_[key].is_hidden |= is_hidden; }

    Entry operator[](const std::string& key) const {
        const auto found = entries_.find(key);
        return found == entries_.end() ? Entry{} : found->second;
    }

    // Where the camera is, as all the numbers that `camera` takes.
    std::vector<double> pose;

private:
    std::map<std::string, Entry> entries_;
};

}  // namespace warpglass
