#pragma once

#include <optional>
#include <string>

#include "core/input_error.hpp"

namespace warpglass {

// A setting for the array of one name, or for every array that has the key.
struct ArraySetting {
    std::optional<std::string> name;
    std::string key;
    std::string text;
    bool is_optional = false;  // It is dropped if no array takes it.

    // From NAME/KEY=VALUE or KEY=VALUE. Throws InputError.
    static ArraySetting parse(const std::string& assignment) {
        const std::size_t equals = assignment.find('=');
        if (equals == std::string::npos) throw InputError("'" + assignment + "' is not KEY=VALUE");
        ArraySetting setting{std::nullopt, assignment.substr(0, equals), assignment.substr(equals + 1)};
        if (const std::size_t slash = setting.key.rfind('/'); slash != std::string::npos) {
            setting.name = setting.key.substr(0, slash);
            setting.key.erase(0, slash + 1);
        }
        return setting;
    }

    bool is_for(const std::string& array) const { return name.value_or(array) == array; }
    std::string assignment() const { return key + "=" + text; }
    std::string named_assignment() const { return (name ? *name + "/" : "") + assignment(); }
};

}  // namespace warpglass
