#pragma once

#include <array>

#include "ui/desktop_dialog.hpp"
#include "ui/folder_list.hpp"
#include "ui/panels.hpp"

namespace warpglass::ui {

// Asks for paths, and shows what becomes of a file: why it did not open, or that it holds code.
class FileDialogs {
public:
    FileDialogs(AppController& app, DeferredActions& later) : app_(app), later_(later) {}

    void ask_to_open();
    // The path field, with a choice of scene and settings, even where the desktop has a dialog.
    void ask_to_open_with_options();
    void ask_to_save(const ExportFormat& format, std::function<void()> on_saved = {});
    void ask_to_save_report(const char* extension);
    void ask_to_save_figures();
    void ask_for_new_kernel(const Starter& starter);
    bool is_open() const { return desktop_ || show_fields_ || app_.files.untrusted(); }
    void dismiss();

    void draw(Area scene_area);

    // False leaves a failure for the caller to take.
    bool shows_failures = true;

private:
    using Field = std::array<char, 4096>;

    void set_question(FileQuestion question, std::function<void(const std::string&)> save);
    void ask(FileQuestion question, std::function<void(const std::string&)> save);
    void show_fields();
    void hear_desktop();
    void accept(std::string path, bool may_replace);
    void draw_fields(Area scene_area);
    void draw_open_options();
    void draw_code_error(Area scene_area) const;
    void draw_trust(Area scene_area, const Opened& opened);

    AppController& app_;
    DeferredActions& later_;
    FileQuestion question_;
    std::function<void(const std::string&)> save_;  // empty when the question is what to open
    std::optional<DesktopDialog> desktop_;

    bool show_fields_ = false;
    bool focus_path_ = false;
    Field path_{};
    FolderList folder_list_;
    Field assignments_{};
    const SceneInfo* scene_ = nullptr;
    std::optional<std::string> pasted_;  // stands in for the path's contents
    std::string problem_;
    std::string to_replace_;
};

}  // namespace warpglass::ui
