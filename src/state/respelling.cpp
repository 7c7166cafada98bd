#include "state/respelling.hpp"

#include <map>

#include "core/spellings.hpp"
#include "state/array_setting.hpp"

namespace warpglass {

std::vector<std::string> respelt(std::span<const std::string> assignments, const Settings* scene) {
    std::vector<std::string> own;
    std::map<std::optional<std::string>, std::vector<std::string>> keys_by_name;
    for (const std::string& assignment : assignments) {
        const ArraySetting given = ArraySetting::parse(assignment);
        if (scene != nullptr &&
            (!scene->has(own_key(given.key)) || (scene->has(given.key) && given.key != own_key(given.key)))) {
            own.push_back(assignment);
            continue;
        }
        keys_by_name[given.name].push_back(given.key);
        for (const auto& [key, text] : in_own_spelling(given.key, given.text))
            own.push_back(ArraySetting{given.name, key, text}.named_assignment());
    }

    // An array's ends come from the settings for all arrays and from its own. These go first, so that the user's win.
    std::vector<std::string> all;
    const std::vector<std::string> common_keys = keys_by_name[std::nullopt];
    for (auto& [name, keys] : keys_by_name) {
        keys.insert(keys.end(), common_keys.begin(), common_keys.end());
        const std::string window(window_for(keys));
        if (!window.empty() && (!name || window != window_for(common_keys)))
            all.push_back(ArraySetting{name, "window", window}.named_assignment());
    }
    all.insert(all.end(), own.begin(), own.end());
    return all;
}

}  // namespace warpglass
