#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace warpglass::ui {

// The folders and files that a half-typed path could lead to, for a desktop with no file dialog of its own.
class FolderList {
public:
    // Lists files with these extensions. Returns the path that was clicked; a folder's ends in a slash.
    std::optional<std::string> draw(const std::string& typed_path, const std::vector<std::string>& extensions);
    void forget() { folder_.reset(); }

private:
    void read(const std::filesystem::path& folder, const std::vector<std::string>& extensions);

    std::optional<std::filesystem::path> folder_;
    std::vector<std::string> names_;  // folders first
};

}  // namespace warpglass::ui
