#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/commands.hpp"
#include "app/window_start.hpp"
#include "bench/columns.hpp"
#include "gl/error_log.hpp"
#include "present/imgui_layer.hpp"
#include "ui/interface.hpp"

namespace warpglass {
namespace {

using ui::Action;

void handle_key(KeyPress press, ui::Interface& interface, ui::Workbench& workbench) {
    constexpr std::array<std::pair<int, Action>, 9> plain_keys{{{GLFW_KEY_SPACE, Action::pause},
                                                                {GLFW_KEY_N, Action::step},
                                                                {GLFW_KEY_R, Action::reset},
                                                                {GLFW_KEY_B, Action::benchmark},
                                                                {GLFW_KEY_P, Action::toggle_panel},
                                                                {GLFW_KEY_F1, Action::help},
                                                                {GLFW_KEY_F11, Action::record},
                                                                {GLFW_KEY_F12, Action::screenshot},
                                                                {GLFW_KEY_ESCAPE, Action::dismiss}}};
    constexpr std::array<std::pair<int, Action>, 5> control_keys{{{GLFW_KEY_O, Action::open},
                                                                  {GLFW_KEY_S, Action::save},
                                                                  {GLFW_KEY_C, Action::copy},
                                                                  {GLFW_KEY_V, Action::paste},
                                                                  {GLFW_KEY_Q, Action::quit}}};
    if (!press.control && press.key >= GLFW_KEY_1 && press.key <= GLFW_KEY_6)
        workbench.select_mode(all_modes.at(press.key - GLFW_KEY_1));
    using Keys = std::span<const std::pair<int, Action>>;
    for (const auto& [key, action] : press.control ? Keys(control_keys) : Keys(plain_keys)) {
        if (key == press.key) interface.perform(action);
    }
}

// The scene's part of the framebuffer, in pixels from the top left.
struct Viewport {
    glm::ivec2 corner;
    Size size;
};

Viewport viewport_of(ui::Area area, float density) {
    const auto pixels = [&](float units) { return static_cast<int>(std::lround(units * density)); };
    return {{pixels(area.corner.x), pixels(area.corner.y)}, {pixels(area.size.x), pixels(area.size.y)}};
}

std::optional<Pointer> pointer_over(const Viewport& viewport, float density) {
    const ImGuiIO& io = ImGui::GetIO();
    if (io.WantCaptureMouse || !ImGui::IsMousePosValid()) return std::nullopt;
    const bool pressed = ImGui::IsMouseClicked(0) || ImGui::IsMouseClicked(1) || ImGui::IsMouseClicked(2);
    return Pointer{.position = glm::vec2(io.MousePos.x, io.MousePos.y) * density - glm::vec2(viewport.corner),
                   .motion = pressed ? glm::vec2(0) : glm::vec2(io.MouseDelta.x, io.MouseDelta.y) * density,
                   .picture = viewport.size,
                   .scroll = io.MouseWheel,
                   .left = io.MouseDown[0],
                   .right = io.MouseDown[1],
                   .middle = io.MouseDown[2],
                   .pressed = pressed,
                   .shift = io.KeyShift};
}

void show_scene(const Engine* engine, const Viewport& viewport, Size framebuffer) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (engine == nullptr) return glClear(GL_COLOR_BUFFER_BIT);
    const Size picture = engine->target().size();
    const int top = framebuffer.height - viewport.corner.y;
    glBlitNamedFramebuffer(engine->target().framebuffer(), 0, 0, 0, picture.width, picture.height, viewport.corner.x,
                           top - viewport.size.height, viewport.corner.x + viewport.size.width, top,
                           GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

std::string title_of(const ui::Workbench& workbench) {
    Engine* engine = workbench.engine();
    if (engine == nullptr) return "Warpglass: CUDA has stopped";
    const char* state = workbench.running_benchmark() != nullptr ? ", benchmarking"
                        : workbench.recorder() != nullptr        ? ", recording"
                        : workbench.paused                       ? ", paused"
                                                                 : "";
    const SceneSetup& setup = engine->setup();
    const bool has_file = setup.document && !setup.document->path.empty();
    return fmt::format("Warpglass: {}{}, {}, {}{}", has_file ? setup.document->path.filename().string() + ", " : "",
                       setup.info->name, name_of(engine->backend()), name_of(engine->interop().mode()), state);
}

// A file on the command line that does not open ends the program, as any wrong argument does.
bool has_started(ui::Files& files) {
    if (const std::optional<ui::Files::Failure> failure = files.take_failure()) std::rethrow_exception(failure->error);
    return !files.is_busy();
}

}  // namespace

void run_window(const Options& options) {
    Preferences preferences = Preferences::load();
    // Everything is destroyed before the context that it lives in.
    Window window(options.size.value_or(preferences.window), Window::Visibility::shown);
    if (preferences.maximised && !options.size) glfwMaximizeWindow(window.handle());
    std::optional<gl::ErrorLog> gl_errors;
    if (options.gl_debug) gl_errors.emplace();
    ImGuiLayer imgui(window);
    const std::unique_ptr<ui::Workbench> owner = start_workbench(options, preferences, window.framebuffer_size());
    ui::Workbench& workbench = *owner;
    workbench.on_benchmark_end = [](const bench::Report& report) {
        fmt::print("{}", bench::to_text(report));
        std::fflush(stdout);
    };
    ui::Interface interface(workbench);
    interface.show_panel = preferences.panel;

    bool started = false;
    int frames_left = options.frames.value_or(1);
    while (frames_left > 0 && !interface.wants_to_quit() && !interrupted() &&
           glfwWindowShouldClose(window.handle()) == GLFW_FALSE) {
        glfwPollEvents();
        if (window.is_minimised()) {
            glfwWaitEventsTimeout(0.1);
            continue;
        }
        for (const KeyPress press : imgui.begin_frame()) handle_key(press, interface, workbench);
        if (const auto dropped = imgui.take_dropped_file()) workbench.files().open({.path = *dropped});
        interface.draw();
        const Viewport viewport = viewport_of(interface.scene_area(), window.density());
        workbench.advance(viewport.size, pointer_over(viewport, window.density()));
        started = started || has_started(workbench.files());
        show_scene(workbench.engine(), viewport, window.framebuffer_size());
        imgui.end_frame();

        window.set_title(title_of(workbench));
        window.set_vsync(workbench.vsync && workbench.running_benchmark() == nullptr);
        glfwSwapBuffers(window.handle());
        if (gl_errors) gl_errors->throw_if_any();
        if (options.frames && started) --frames_left;
    }
    workbench.cancel_benchmark();
    workbench.stop_recording();

    remember(workbench, options, preferences);
    preferences.panel = interface.show_panel;
    if (!options.size) {
        preferences.maximised = glfwGetWindowAttrib(window.handle(), GLFW_MAXIMIZED) == GLFW_TRUE;
        if (!preferences.maximised && !window.is_minimised()) preferences.window = window.unscaled_size();
    }
    preferences.save();
}

}  // namespace warpglass
