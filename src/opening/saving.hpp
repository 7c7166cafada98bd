// What a running scene can be saved as, and the way back from a saved state.
#pragma once

#include "opening/opening.hpp"

namespace warpglass {

inline const ExportFormat saved_state_format{".wgs", "Saved state"};

// Throws InputError unless the extension is that or one of the scene's exports, and the folder takes the file.
void require_saveable(const Engine& engine, const std::filesystem::path& path);

// The extension picks the format. An existing file is replaced only by a whole new one, so Cancelled leaves it too.
void save(Engine& engine, const std::filesystem::path& path, Progress& progress = unwatched());

// From the blocks of a .wgs file. Throws InputError.
Opened unpack_state(SceneState blocks, std::span<const SceneInfo> scenes, Backend backend);

}  // namespace warpglass
