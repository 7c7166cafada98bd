#include <algorithm>
#include <sstream>

#include "ui/interface.hpp"
#include "ui/theme.hpp"

namespace warpglass::ui {

void Interface::draw_dialogs() {
    if (begin_dialog("Benchmark", show_benchmark_, em(60), scene_area_)) {
        draw_benchmark(app_, file_dialogs_);
        ImGui::End();
        if (!show_benchmark_) app_.benchmark.stop();
    }
    if (begin_dialog("Keys and mouse", show_keys_, em(46), scene_area_)) {
        draw_keys();
        ImGui::End();
    }
    if (begin_dialog("Doctor", show_doctor_, em(48), scene_area_)) {
        draw_doctor();
        ImGui::End();
    }
    if (begin_dialog("About", show_about_, em(28), scene_area_)) {
        text("Warpglass " WARPGLASS_VERSION, colours::text, Font::bold);
        wrapped("CUDA simulations in mapped OpenGL buffers, and a viewer for your own arrays. MIT licence.");
        wrapped(
            "Made with Dear ImGui, GLFW, GLEW, glm, {fmt}, CLI11, nlohmann/json, zlib, bzip2, libpng, libjpeg-turbo, "
            "libtiff, libzip, HDF5, netCDF, liblzf, pugixml, libwebsockets, FreeType, cairo and the Inter typeface.",
            colours::muted);
        ImGui::End();
    }
    figure_dialog_.draw(app_.figures(), file_dialogs_, scene_area_);
    if (const auto copied = video_dialog_.draw(app_, later_, scene_area_)) clipboard_.set(*copied);
    if (app_.engine() == nullptr) draw_cuda_loss();
    if (app_.switcher.question()) draw_question(*app_.switcher.question());
    if (!lost_by_quitting_.empty()) draw_quit_question();
}

void Interface::draw_keys() {
    const auto row = [](const std::string& keys, const std::string& meaning) {
        text(keys, colours::accent, Font::bold);
        ImGui::SameLine(em(7));
        wrapped(meaning);
    };
    row("1 to 6", "Buffer mode");
    row("Space", "Pause or resume");
    row("Left, Right", "Move along a program's history or a sequence of files; by ten with Shift");
    row("Home, End", "Go to the first step or the last, which for a program is the live picture");
    row("N", "One step");
    row("R", "Reset the scene");
    row("B", "Benchmark: compare modes");
    row("P", "Show or hide the panel");
    row("F11", "Start or stop recording video");
    row("F12", "Save a screenshot in the working folder");
    row("Esc", "Close a menu or a dialog, or cancel what is under way");
    row("Ctrl+O", "Open a file, or drop one on the window");
    row("Ctrl+S", "Save the scene's state");
    row("Ctrl+X, C, V", "Cut, copy or paste Life's cells as RLE. The Edit menu has its other keys.");
    row("Ctrl+Z, Y", "Undo an edit, a run or a change of scene, or redo it");
    row("Ctrl+Q", "Quit");
    row("Ctrl+click", "Type a slider's value");
    ImGui::Separator();
    // The scene of arrays is in no menu.
    if (app_.arrays() != nullptr) row("Your arrays", app_.hint());
    for (const SceneInfo& scene : app_.scenes())
        row(scene.title,
            app_.engine() != nullptr && &scene == app_.engine()->setup().info ? app_.hint() : scene.controls);
}

void Interface::draw_doctor() const {
    std::istringstream lines(doctor_text_);
    for (std::string line; std::getline(lines, line);) {
        const std::size_t indent = line.find_first_not_of(' ');
        if (indent == std::string::npos) continue;
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + em(0.4F * static_cast<float>(indent)));
        std::size_t start = indent;
        // The text lines its columns up with spaces, which a proportional font would leave ragged.
        if (const std::size_t gap = line.find("  ", indent); gap != std::string::npos) {
            text(line.substr(indent, gap - indent), colours::muted);
            ImGui::SameLine(em(8));
            start = std::min(line.find_first_not_of(' ', gap), line.size());
        }
        wrapped(line.substr(start), indent == 0 ? colours::accent : colours::text,
                indent == 0 ? Font::bold : Font::regular);
    }
    if (ImGui::Button("Copy")) clipboard_.set(doctor_text_);
}

void Interface::draw_question(const Question& question) {
    bool open = true;
    begin_dialog(question.title.c_str(), open, em(30), scene_area_);
    wrapped(question.text);
    const bool agrees = ImGui::Button(question.action.c_str(), {em(6), 0});
    ImGui::SameLine();
    if (ImGui::Button("Cancel", {em(6), 0}) || !open || agrees)
        later_.add([this, agrees] { app_.switcher.answer(agrees); });
    ImGui::End();
}

void Interface::draw_quit_question() {
    bool open = true;
    begin_dialog("Save before quitting?", open, em(30), scene_area_);
    wrapped("Quitting now would lose " + lost_by_quitting_ + ".");
    if (ImGui::Button("Save...", {em(6), 0})) later_.add([this] { save_and_quit(); });
    ImGui::SameLine();
    if (ImGui::Button("Quit without saving")) quit_ = true;
    ImGui::SameLine();
    if (ImGui::Button("Cancel", {em(6), 0}) || !open) lost_by_quitting_.clear();
    ImGui::End();
}

void Interface::draw_cuda_loss() {
    bool open = true;
    begin_dialog("CUDA has stopped", open, em(32), scene_area_);
    wrapped(app_.host.cuda_loss(), colours::warning);
    wrapped("CUDA cannot be used again until Warpglass restarts. The scene can start afresh on the CPU.");
    if (ImGui::Button("Continue on the CPU") || !open) later_.add([this] { app_.continue_on_cpu(); });
    ImGui::SameLine();
    if (ImGui::Button("Quit")) later_.add([this] { quit_if_saved(); });
    ImGui::End();
}

}  // namespace warpglass::ui
