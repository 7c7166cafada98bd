// Migrates what release 0.2.0 and the one before it saved. docs/saved-state.md has their layouts.
#pragma once

#include "scenes/document.hpp"

namespace warpglass {

// The contents of a saved state, before any of it is checked against a scene.
struct SavedScene {
    std::string scene;
    std::vector<std::string> settings;
    SceneState blocks;
    bool has_document = false;
};

// Throws InputError if it is damaged.
void migrate_version_1(SavedScene& saved, Backend backend);

// The settings of a built-in scene, as settings.json holds them. Newer ones stay as they are.
std::vector<std::string> migrated_settings(const std::string& scene, const std::vector<std::string>& settings);

}  // namespace warpglass
