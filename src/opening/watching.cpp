#include "opening/watching.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/png.hpp"
#include "platform/file.hpp"

namespace warpglass {

Opened open_program(int pid, const std::vector<std::string>& assignments, Backend backend, bool is_guest) {
    const std::vector<RunningProgram> programs = running_programs();
    const auto program = std::ranges::find(programs, pid, &RunningProgram::pid);
    if (program == programs.end()) {
        throw InputError(fmt::format(
            "process {} is not a program of yours that shows arrays: `warpglass attach --list` names those", pid));
    }
    const auto document = std::make_shared<ArrayDocument>();
    document->program = *program;
    document->attaches = true;
    document->is_guest = is_guest;
    SceneSetup setup = default_setup(array_scene(), document, backend);
    setup.assign(assignments);
    std::ranges::for_each(setup.array_settings, require_known);
    return {std::move(setup)};
}

ProgramSource* watched_program(const Engine& engine) {
    return engine.arrays() != nullptr ? engine.arrays()->program() : nullptr;
}

void serve_screenshots(Engine& engine) {
    Feed& feed = watched_program(engine)->feed();
    if (!feed.has_screenshot_request()) return;
    const Size own = engine.target().size();
    engine.arrays()->set_scrolls(false);
    while (const std::optional<ScreenshotRequest> request = feed.take_screenshot_request()) {
        try {
            if (platform::extension_of(request->path) != ".png") throw InputError("its name must end in .png");
            engine.resize(request->width > 0 ? Size{request->width, request->height} : own);
            engine.draw_settled();
            io::write_png(request->path, engine.target().size(), engine.picture());
            feed.finish_screenshot(*request);
        } catch (const std::exception& error) {
            feed.finish_screenshot(*request, error.what());
            if (is_sticky(error)) throw;
        }
    }
    engine.resize(own);
    engine.arrays()->set_scrolls(true);
}

}  // namespace warpglass
