#include "ui/folder_list.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "platform/file.hpp"
#include "ui/theme.hpp"

namespace warpglass::ui {

namespace fs = std::filesystem;

void FolderList::read(const fs::path& folder, const std::vector<std::string>& extensions) {
    folder_ = folder;
    names_.clear();
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        const fs::path name = entry->path().filename();
        if (name.string().starts_with('.')) continue;
        const std::string extension =
            platform::extension_of(platform::extension_of(name) == ".gz" ? name.stem() : name);
        if (std::error_code ignored; entry->is_directory(ignored)) {
            names_.push_back(name / "");
        } else if (std::ranges::count(extensions, extension) > 0) {
            names_.push_back(name);
        }
    }
    std::ranges::sort(names_, {},
                      [](const std::string& name) { return std::pair(!name.ends_with('/'), lower_case(name)); });
    names_.insert(names_.begin(), "../");
}

std::optional<std::string> FolderList::draw(const std::string& typed_path, const std::vector<std::string>& extensions) {
    std::error_code ignored;
    const fs::path typed = fs::current_path(ignored) / typed_path;
    if (folder_ != typed.parent_path()) read(typed.parent_path(), extensions);

    std::optional<std::string> clicked;
    ImGui::BeginChild("files", {0, em(15)}, true);
    ImGuiListClipper rows;
    rows.Begin(static_cast<int>(names_.size()));
    while (rows.Step()) {
        for (int row = rows.DisplayStart; row < rows.DisplayEnd; ++row) {
            const std::string& name = names_[row];
            if (plain_item(name, name == typed.filename(), name.ends_with('/') ? colours::muted : colours::text))
                clicked = (*folder_ / name).lexically_normal();
        }
    }
    ImGui::EndChild();
    return clicked;
}

}  // namespace warpglass::ui
