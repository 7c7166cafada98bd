#include "app/preferences.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "engine/engine.hpp"
#include "platform/file.hpp"
#include "platform/log.hpp"

namespace warpglass {
namespace {

constexpr int version = 1;
constexpr std::size_t max_bytes = 1 << 20;

std::filesystem::path preferences_path() {
    const std::filesystem::path folder = Preferences::folder();
    if (folder.empty()) throw Error("neither XDG_CONFIG_HOME nor HOME is set");
    return folder / "settings.json";
}

template <class Self, class Visit>
void for_each_field(Self& self, const Visit& visit) {
    visit("width", self.window.width);
    visit("height", self.window.height);
    visit("maximised", self.maximised);
    visit("panel", self.panel);
    visit("panel_width", self.panel_width);
    visit("collapsed", self.collapsed);
    visit("vsync", self.vsync);
    visit("always_redraw", self.always_redraw);
    visit("real_time", self.real_time);
    visit("linear_filter", self.linear_filter);
    visit("mode", self.mode);
    visit("backend", self.backend);
    visit("scene", self.scene);
    visit("settings", self.settings);
    visit("recent", self.recent);
}

}  // namespace

std::filesystem::path Preferences::folder() {
    const char* config = std::getenv("XDG_CONFIG_HOME");
    if (config != nullptr && *config == '/') return std::filesystem::path(config) / "warpglass";
    const char* home = std::getenv("HOME");
    return home != nullptr ? std::filesystem::path(home) / ".config/warpglass" : std::filesystem::path();
}

Preferences Preferences::load() {
    Preferences loaded;
    std::filesystem::path path;
    try {
        path = preferences_path();
        if (!std::filesystem::exists(path)) return loaded;
        const nlohmann::json json = nlohmann::json::parse(platform::read_file(path, max_bytes));
        if (json.at("version") != version) throw Error("another version of Warpglass wrote it");
        for_each_field(loaded, [&](const char* key, auto& field) { field = json.value(key, field); });
        constexpr int smallest_side = 320;
        for (int* side : {&loaded.window.width, &loaded.window.height}) {
            *side = std::clamp(*side, smallest_side, largest_picture_side);
        }
    } catch (const std::exception& error) {
        log_line(fmt::format("settings are neither read nor saved: {}: {}", path.string(), error.what()));
        loaded = {};
        loaded.may_save = false;
    }
    return loaded;
}

void Preferences::save() const {
    if (!may_save) return;
    try {
        nlohmann::json json{{"version", version}};
        for_each_field(*this, [&](const char* key, const auto& field) { json[key] = field; });
        const std::filesystem::path path = preferences_path();
        std::filesystem::create_directories(path.parent_path());
        platform::write_file(path, json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
    } catch (const std::exception& error) {
        log_line(fmt::format("settings are not saved: {}", error.what()));
    }
}

}  // namespace warpglass
