#include "app/main_loop.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/commands.hpp"

namespace warpglass {
namespace {

// A new dialog takes this many to find its size and to focus its text field.
constexpr int settling_passes = 4;
constexpr double resting_seconds = 0.2;

Size pixels_in(ui::Area area) {
    return {static_cast<int>(area.size.x), static_cast<int>(area.size.y)};
}

PixelRect rect_of(ui::Area area) {
    const auto left = static_cast<int>(area.corner.x), top = static_cast<int>(area.corner.y);
    return {left, top, left + pixels_in(area).width, top + pixels_in(area).height};
}

void show_scene(const Engine* engine, ui::Area area, GLuint framebuffer, Size size) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    if (engine == nullptr) return glClear(GL_COLOR_BUFFER_BIT);
    const Size picture = engine->target().size();
    const PixelRect whole = rect_of(area), to = PixelRect::fitted(picture, pixels_in(area));
    const bool is_scaled = picture != pixels_in(area);
    if (GLfloat black[]{0, 0, 0, 1}; is_scaled) glClearNamedFramebufferfv(framebuffer, GL_COLOR, 0, black);
    glBlitNamedFramebuffer(engine->target().framebuffer(), framebuffer, 0, 0, picture.width, picture.height,
                           whole.left + to.left, size.height - whole.top - to.bottom, whole.left + to.right,
                           size.height - whole.top - to.top, GL_COLOR_BUFFER_BIT, is_scaled ? GL_LINEAR : GL_NEAREST);
}

std::string title_of(const AppController& app) {
    Engine* engine = app.engine();
    if (engine == nullptr) return "Warpglass: CUDA has stopped";
    const char* state = app.host.activity() != nullptr       ? ", busy"
                        : app.benchmark.running() != nullptr ? ", benchmarking"
                        : app.capture.recorder() != nullptr  ? ", recording"
                        : app.playback.paused                ? ", paused"
                                                             : "";
    const SceneSetup& setup = engine->setup();
    std::string source = setup.document ? setup.document->path.filename().string() : "";
    if (const ProgramSource* program = app.program.source()) source = program->feed().program().name;
    return fmt::format("Warpglass: {}{}, {}, {}{}", source.empty() ? "" : source + ", ", engine->scene_name(),
                       name_of(engine->backend()), name_of(engine->interop().mode()), state);
}

Cursor wanted_cursor() {
    const ImGuiMouseCursor cursor = ImGui::GetMouseCursor();
    return cursor == ImGuiMouseCursor_TextInput  ? Cursor::text
           : cursor == ImGuiMouseCursor_ResizeEW ? Cursor::resize_across
                                                 : Cursor::arrow;
}

template <class Kind>
bool is(const InputEvent& event) {
    return std::holds_alternative<Kind>(event);
}

}  // namespace

MainLoop::MainLoop(Presenter& presenter, AppController& app)
    : presenter_(presenter),
      app_(app),
      interface_(app, {[this] { return presenter_.clipboard(); },
                       [this](const std::string& text) { presenter_.set_clipboard(text); }}) {
    app_.host.on_busy = [this] { return show_progress(); };
}

void MainLoop::await_frame() {
    while (app_.is_paced() && !interrupted()) {
        presenter_.poll(events_, 0);
        if (app_.program.await_frame(!events_.empty() || app_.capture.recorder() != nullptr)) return;
    }
    const bool rests = events_.empty() && (app_.is_resting() || presenter_.size().area() == 0);
    presenter_.poll(events_, rests ? resting_seconds : 0);
}

bool MainLoop::run_frame() {
    app_.follow_next_run();
    await_frame();
    const Size size = presenter_.size();
    if (size.area() > 0) interface_.set_embedded(presenter_.is_embedded());
    // The scene's area must be known before anything is drawn or clicked in it.
    if (size.area() > 0 && std::exchange(size_, size) != size) run_passes(2);
    // Input can come before the first size does.
    if (size_.area() == 0) size_ = {1, 1};
    pointer_was_sent_ = false;
    while (!events_.empty() && !interface_.wants_to_quit()) {
        const InputEvent event = std::move(events_.front());
        events_.pop_front();
        take(event);
        app_.run_single_steps();
    }
    if (size.area() == 0) {
        app_.program.skip_frame();
        return false;
    }
    if (const std::optional<Pointer> held = pointer_.held(); held && !pointer_was_sent_) app_.pointer(*held);
    app_.advance(pixels_in(interface_.scene_area()));
    present();
    app_.program.end_frame();
    interface_.run_deferred();
    return true;
}

void MainLoop::take(const InputEvent& event) {
    imgui_.feed(event);
    if (const auto* press = std::get_if<input::KeyPressed>(&event)) return take_key(*press);
    if (const auto* modifiers = std::get_if<input::Modifiers>(&event)) modifiers_ = *modifiers;
    if (const auto* dropped = std::get_if<input::FileDropped>(&event))
        app_.files.open(
            {.path = dropped->path, .more_paths = {dropped->more_paths.begin(), dropped->more_paths.end()}});
    if (is<input::CloseRequested>(event)) interface_.perform(ui::Action::quit);

    // The scene gets every point of a stroke, but the panels need only its last.
    const bool is_midway =
        is<input::PointerMoved>(event) && !events_.empty() && is<input::PointerMoved>(events_.front());
    if (!is_midway) run_passes(is<input::ButtonChanged>(event) ? settling_passes : 1);
    if (const auto pointer = pointer_.route(event, interface_.scene_area(), ImGui::GetIO().WantCaptureMouse)) {
        app_.pointer(*pointer);
        pointer_was_sent_ = true;
    }
}

void MainLoop::take_key(input::KeyPressed press) {
    if (!ImGui::GetIO().WantTextInput) {
        interface_.press(press, modifiers_);
        return run_passes(settling_passes);
    }
    // ImGui's own clipboard stands in for the presenter's.
    if (modifiers_.control && press.key == key_for('v')) ImGui::SetClipboardText(presenter_.clipboard().c_str());
    run_passes(settling_passes);
    const bool copies = modifiers_.control && (press.key == key_for('c') || press.key == key_for('x'));
    if (const char* copied = copies ? ImGui::GetClipboardText() : nullptr) presenter_.set_clipboard(copied);
    if (press.key == KeyCode::escape) interface_.press(press, modifiers_);
}

void MainLoop::run_passes(int count) {
    for (int pass = 0; pass < count; ++pass) {
        imgui_.begin_pass(size_, presenter_.scale());
        interface_.draw();
        imgui_.end_pass();
        interface_.run_deferred();
    }
}

void MainLoop::present() {
    if (!presenter_.wants_picture()) return;
    imgui_.begin_pass(size_, presenter_.scale());
    interface_.draw();
    show_scene(app_.engine(), interface_.scene_area(), presenter_.framebuffer(), size_);
    imgui_.render_pass();
    presenter_.present({title_of(app_), wanted_cursor(), app_.vsync && app_.is_ready() && !app_.is_paced(),
                        ImGui::GetIO().WantTextInput, rect_of(interface_.scene_area()), ui::ImGuiLayer::windows()});
}

// Only Esc, closing and signals are heard now. Other events keep their place in the queue.
bool MainLoop::show_progress() {
    app_.note_long_work();
    presenter_.poll(events_, 0);
    if (presenter_.size().area() > 0) {
        size_ = presenter_.size();
        present();
    }
    const auto escape = std::ranges::find_if(events_, [](const InputEvent& event) {
        return is<input::KeyPressed>(event) && std::get<input::KeyPressed>(event).key == KeyCode::escape;
    });
    if (escape == events_.end()) return !interrupted() && std::ranges::none_of(events_, is<input::CloseRequested>);
    events_.erase(escape);
    return false;
}

}  // namespace warpglass
