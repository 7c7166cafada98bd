#include "ui/file_dialogs.hpp"

#include <fmt/ranges.h>

#include <cstdlib>
#include <iterator>
#include <sstream>

#include "core/input_error.hpp"
#include "platform/file.hpp"
#include "platform/log.hpp"

namespace warpglass::ui {
namespace {

namespace fs = std::filesystem;

void fill(std::span<char> field, const std::string& text) {
    field[text.copy(field.data(), field.size() - 1)] = '\0';
}

std::string with_home_expanded(const std::string& path) {
    const char* home = std::getenv("HOME");
    return path.starts_with("~/") && home != nullptr ? home + path.substr(1) : path;
}

fs::path last_folder(const FileLoader& files) {
    std::error_code ignored;
    return files.recent.empty() ? fs::current_path(ignored) : fs::path(files.recent.front()).parent_path();
}

// Beside the latest file whose folder would take it and keep it, or else in the working folder.
fs::path suggested_path(const FileLoader& files, const fs::path& name) {
    for (const std::string& file : files.recent) {
        try {
            const fs::path path = fs::path(file).replace_filename(name);
            platform::require_writable(path);
            return path;
        } catch (const InputError&) {
            continue;
        }
    }
    std::error_code ignored;
    return fs::current_path(ignored) / name;
}

FileQuestion open_question(AppController& app) {
    std::vector<FileFilter> filters{{"All that Warpglass opens", {".wgs"}}, {"Saved states", {".wgs"}}};
    for (const SceneInfo& scene : app.scenes()) {
        if (!scene.reader) continue;
        filters.push_back({scene.reader->kind, scene.reader->extensions});
        std::ranges::copy(scene.reader->extensions, std::back_inserter(filters.front().extensions));
    }
    filters.push_back({"Any file", {""}});
    return {"Open", false, last_folder(app.files) / "", filters};
}

FileQuestion save_question(const FileLoader& files, const char* title, std::string_view stem,
                           const ExportFormat& format) {
    const fs::path name = platform::fresh_path(stem, format.extension).filename();
    return {title, true, suggested_path(files, name), {{format.title, {format.extension}}}};
}

void label(const char* words) {
    ImGui::AlignTextToFramePadding();
    text(words, colours::muted);
    ImGui::SameLine(em(5.5F));
    ImGui::SetNextItemWidth(-FLT_MIN);
}

}  // namespace

void FileDialogs::set_question(FileQuestion question, std::function<void(const std::string&)> save) {
    dismiss();
    question_ = std::move(question);
    save_ = std::move(save);
    fill(path_, question_.suggestion);
}

void FileDialogs::ask(FileQuestion question, std::function<void(const std::string&)> save) {
    set_question(std::move(question), std::move(save));
    if (!app_.is_on_desktop) return show_fields();
    try {
        desktop_.emplace(question_);
    } catch (const std::system_error&) {
        show_fields();
    }
}

void FileDialogs::ask_to_open() {
    ask(open_question(app_), {});
}

void FileDialogs::ask_to_open_with_options() {
    set_question(open_question(app_), {});
    show_fields();
}

void FileDialogs::ask_to_save(const ExportFormat& format, std::function<void()> on_saved) {
    if (app_.engine() == nullptr) return;
    ask(save_question(app_.files, "Save", app_.engine()->scene_name(), format),
        [this, on_saved = std::move(on_saved)](const std::string& path) {
            if (app_.files.save(path) && on_saved) on_saved();
        });
}

void FileDialogs::ask_to_save_report(const char* extension) {
    ask(save_question(app_.files, "Save the report", "warpglass-bench", {extension, "Benchmark report"}),
        [this](const std::string& path) { app_.benchmark.save_report(path); });
}

void FileDialogs::ask_to_save_figures() {
    ask(save_question(app_.files, "Save the figures", "warpglass-figures", {".csv", "Table"}),
        [this](const std::string& path) {
            if (app_.host.attempt([&] { platform::write_file(path, app_.figures().csv()); }))
                app_.host.tell_saved(path);
        });
}

void FileDialogs::ask_for_new_kernel(const Starter& starter) {
    ask({"New kernel", true, suggested_path(app_.files, starter.name + ".cu"), {{"CUDA source", {".cu"}}}},
        [this, &starter](const std::string& path) { app_.files.write_and_open(path, starter.source); });
}

void FileDialogs::show_fields() {
    show_fields_ = focus_path_ = true;
    folder_list_.forget();
}

void FileDialogs::dismiss() {
    desktop_.reset();
    show_fields_ = false;
    scene_ = nullptr;
    assignments_ = {};
    pasted_.reset();
    problem_.clear();
    to_replace_.clear();
    app_.files.answer_trust(false);
}

void FileDialogs::accept(std::string path, bool may_replace) {
    if (!save_) {
        std::istringstream words(assignments_.data());
        app_.files.open({.path = path,
                         .contents = pasted_,
                         .scene = scene_,
                         .assignments = {std::istream_iterator<std::string>(words), {}}});
        return dismiss();
    }
    if (!fs::path(path).has_extension()) {
        path += question_.filters.front().extensions.front();
        may_replace = false;
    }
    if (std::error_code ignored; !may_replace && fs::exists(path, ignored)) {
        fill(path_, to_replace_ = path);
        return show_fields();
    }
    dismiss();
    later_.add([save = save_, path] { save(path); });
}

void FileDialogs::hear_desktop() try {
    const std::optional<std::string> answer = desktop_->take_answer();
    if (!answer) return;
    desktop_.reset();
    if (!answer->empty()) accept(*answer, true);
} catch (const std::system_error&) {
    desktop_.reset();
    show_fields();
}

void FileDialogs::draw(Area scene_area) {
    if (std::optional<FileLoader::Failure> failure = shows_failures ? app_.files.take_failure() : std::nullopt) {
        log_line(failure->message);
        ask_to_open_with_options();
        question_.title = "Cannot open";
        problem_ = failure->message;
        fill(path_, failure->request.path);
        fill(assignments_, fmt::format("{}", fmt::join(failure->request.assignments, " ")));
        scene_ = failure->request.scene;
        pasted_ = std::move(failure->request.contents);
        focus_path_ = false;
    }
    if (desktop_) hear_desktop();
    draw_fields(scene_area);
    draw_code_error(scene_area);
    if (const std::optional<Opened>& opened = app_.files.untrusted()) draw_trust(scene_area, *opened);
}

void FileDialogs::draw_fields(Area scene_area) {
    if (!begin_dialog(question_.title.c_str(), show_fields_, em(38), scene_area)) return;
    if (!problem_.empty()) wrapped(problem_, colours::warning);
    label("File");
    if (std::exchange(focus_path_, false)) ImGui::SetKeyboardFocusHere();
    const ImGuiInputTextFlags flags =
        ImGuiInputTextFlags_EnterReturnsTrue | (ImGui::IsMouseDown(0) ? 0 : ImGuiInputTextFlags_AutoSelectAll);
    bool entered = ImGui::InputText("##path", path_.data(), path_.size(), flags);
    if (ImGui::IsItemEdited()) pasted_.reset();
    if (const auto clicked =
            folder_list_.draw(with_home_expanded(path_.data()), question_.filters.front().extensions)) {
        // A second click opens a file. Going to another folder keeps the name that is to be saved.
        entered |= !save_ && *clicked == path_.data();
        fill(path_,
             save_ && clicked->ends_with('/') ? *clicked + fs::path(path_.data()).filename().string() : *clicked);
        pasted_.reset();
    }
    if (!save_) draw_open_options();
    const std::string path = with_home_expanded(path_.data());
    const bool replaces = !path.empty() && path == to_replace_;
    if (replaces) wrapped("This file exists.", colours::warning);
    // Enter goes into a folder, and the button opens its numbered files.
    std::error_code ignored;
    const bool is_folder = !pasted_ && fs::is_directory(path, ignored);
    const bool is_pressed = ImGui::Button(replaces    ? "Replace"
                                          : save_     ? "Save"
                                          : is_folder ? "Open folder"
                                                      : "Open",
                                          {em(7), 0});
    ImGui::SameLine();
    if (ImGui::Button("Cancel", {em(6), 0})) dismiss();
    ImGui::End();
    if ((!entered && !is_pressed) || path.empty()) return;
    if (!is_folder || (is_pressed && !save_)) return accept(path, replaces);
    fill(path_, fs::path(path) / "");
    focus_path_ = true;
}

void FileDialogs::draw_open_options() {
    constexpr const char* automatic = "As the file says";
    label("Scene");
    if (ImGui::BeginCombo("##scene", scene_ == nullptr ? automatic : scene_->title.c_str())) {
        if (ImGui::Selectable(automatic, scene_ == nullptr)) scene_ = nullptr;
        for (const SceneInfo& scene : app_.scenes()) {
            if (scene.reader && ImGui::Selectable(scene.title.c_str(), &scene == scene_)) scene_ = &scene;
        }
        ImGui::EndCombo();
    }
    label("Settings");
    ImGui::InputTextWithHint("##settings", "Optional, as for --set: raw_size=256x256x128 raw_type=uint16",
                             assignments_.data(), assignments_.size());
}

void FileDialogs::draw_code_error(Area scene_area) const {
    const std::string& error = app_.files.code_error();
    if (error.empty()) return;
    const auto [corner, size] = scene_area;
    begin_card("code error", {corner.x + em(0.8F), corner.y + em(0.8F)}, {0, 0});
    ImGui::PushTextWrapPos(std::max(em(20), size.x - em(16)));
    text("The kernel does not compile. Save it again to retry.", colours::warning, Font::bold);
    text(error);
    ImGui::PopTextWrapPos();
    ImGui::End();
}

void FileDialogs::draw_trust(Area scene_area, const Opened& opened) {
    bool open = true;
    begin_dialog("Run this kernel?", open, em(44), scene_area);
    wrapped(opened.path.filename().string() +
            " holds a live kernel, which is code. Run it only if you trust its source.");
    ImGui::BeginChild("source", {0, em(18)}, true, ImGuiWindowFlags_HorizontalScrollbar);
    text(std::string(opened.setup.document->code()), colours::muted, Font::small);
    ImGui::EndChild();
    const bool trusted = ImGui::Button("Run", {em(6), 0});
    ImGui::SameLine();
    const bool refused = ImGui::Button("Cancel", {em(6), 0}) || !open;
    ImGui::End();
    if (trusted || refused) later_.add([this, trusted] { app_.files.answer_trust(trusted); });
}

}  // namespace warpglass::ui
