#pragma once

#include <future>
#include <optional>
#include <string>
#include <vector>

#include "platform/process.hpp"

namespace warpglass::ui {

struct FileFilter {
    std::string title;
    std::vector<std::string> extensions;
};

struct FileQuestion {
    std::string title;
    bool is_for_saving = false;
    std::string suggestion;  // a folder, or a file to save as
    std::vector<FileFilter> filters;
};

// The desktop's own file dialog, through kdialog or zenity. The window goes on drawing while it is open.
class DesktopDialog {
public:
    // Throws std::system_error where there is neither.
    explicit DesktopDialog(const FileQuestion& question);
    ~DesktopDialog();
    DesktopDialog(const DesktopDialog&) = delete;
    DesktopDialog& operator=(const DesktopDialog&) = delete;

    // Nothing while it is open. Then, once, the path; an empty one if the user gave up.
    // Throws std::system_error if the program broke down.
    std::optional<std::string> take_answer();

private:
    platform::Child child_;
    std::future<std::string> output_;
};

}  // namespace warpglass::ui
