#pragma once

#include <filesystem>

namespace warpglass {

// The tests' source folder. The build puts a link to its saved states beside each test program.
inline std::filesystem::path test_data() {
    const std::filesystem::path beside = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    return std::filesystem::canonical(beside / "saved_states").parent_path();
}

}  // namespace warpglass
