#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/commands.hpp"
#include "app/imgui_layer.hpp"
#include "bench/columns.hpp"
#include "engine/diagnosis.hpp"
#include "gl/error_log.hpp"
#include "ui/interface.hpp"

namespace warpglass {
namespace {

using ui::Action;

constexpr Size default_window{1440, 860};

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
    if (press.control) {
        if (press.key == GLFW_KEY_Q) interface.perform(Action::quit);
        return;
    }
    if (press.key >= GLFW_KEY_1 && press.key <= GLFW_KEY_6) workbench.select_mode(all_modes.at(press.key - GLFW_KEY_1));
    for (const auto& [key, action] : plain_keys) {
        if (key == press.key) interface.perform(action);
    }
}

// The scene's part of the framebuffer, in pixels from the top left.
struct Viewport {
    glm::ivec2 corner;
    Size size;
};

Viewport viewport_of(ui::Interface::Area area, float density) {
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
    return fmt::format("Warpglass: {}, {}, {}{}", engine->setup().info->name, name_of(engine->backend()),
                       name_of(engine->interop().mode()), state);
}

// Auto passes over the modes that do not work, so this is the only word of a GPU that is held back.
void mention_missing_interop(ui::Workbench& workbench) {
    Interop& interop = workbench.engine()->interop();
    if (!interop.device().is_cuda() || interop.status(Mode::interop).available) return;
    Diagnosis diagnosis = diagnose(&interop, system_cuda());
    diagnosis.gl_is_a_window = true;
    for (const Remedy& remedy : remedies(diagnosis)) workbench.tell(remedy.problem + " " + remedy.fix, false);
}

}  // namespace

void run_window(const Options& options) {
    // Everything is destroyed before the context that it lives in.
    Window window(options.size.value_or(default_window), Window::Visibility::shown);
    std::optional<gl::ErrorLog> gl_errors;
    if (options.gl_debug) gl_errors.emplace();
    ImGuiLayer imgui(window);
    ui::Workbench workbench(
        options.scenes, options.interop, [&](Engine& engine) { options.load_scene(engine); },
        window.framebuffer_size());
    workbench.real_time = !options.frames;
    workbench.on_benchmark_end = [](const bench::Report& report) {
        fmt::print("{}", bench::to_text(report));
        std::fflush(stdout);
    };
    mention_missing_interop(workbench);
    ui::Interface interface(workbench);

    int frames_left = options.frames.value_or(1);
    while (frames_left > 0 && !interface.wants_to_quit() && !interrupted() &&
           glfwWindowShouldClose(window.handle()) == GLFW_FALSE) {
        glfwPollEvents();
        if (window.is_minimised()) {
            glfwWaitEventsTimeout(0.1);
            continue;
        }
        for (const KeyPress press : imgui.begin_frame()) handle_key(press, interface, workbench);
        interface.draw();
        const Viewport viewport = viewport_of(interface.scene_area(), window.density());
        workbench.advance(viewport.size, pointer_over(viewport, window.density()));
        show_scene(workbench.engine(), viewport, window.framebuffer_size());
        imgui.end_frame();

        window.set_title(title_of(workbench));
        window.set_vsync(workbench.vsync && workbench.running_benchmark() == nullptr);
        glfwSwapBuffers(window.handle());
        if (gl_errors) gl_errors->throw_if_any();
        if (options.frames) --frames_left;
    }
    workbench.cancel_benchmark();
    workbench.stop_recording();
}

}  // namespace warpglass
