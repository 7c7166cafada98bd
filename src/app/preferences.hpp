#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "warpglass/compute/types.hpp"

namespace warpglass {

// How the window was left, kept in $XDG_CONFIG_HOME/warpglass/settings.json.
struct Preferences {
    // Empty if the user has none.
    static std::filesystem::path folder();
    // Neither throws: a failure is one line on standard error. A file that cannot be read is never written over.
    static Preferences load();
    void save() const;

    Size window{1440, 860};
    bool maximised = false;
    bool panel = true;
    float panel_width = 22;  // in em
    std::vector<std::string> collapsed;
    bool vsync = false;
    bool always_redraw = false;
    bool real_time = true;
    bool linear_filter = true;
    std::string mode = "auto";
    std::string backend;  // the one that the mode and the settings suited
    std::string scene;
    std::vector<std::string> settings;
    std::vector<std::string> recent;

    bool may_save = true;
};

}  // namespace warpglass
