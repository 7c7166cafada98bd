#include "opening/watching.hpp"

#include <fmt/format.h>

#include <algorithm>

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

Opened open_next_run(int pid, Engine& engine) {
    Opened next{engine.setup(), engine.arrays()->layout()};
    next.setup.document = open_program(pid, {}, engine.backend()).setup.document;
    next.setup.settings.assign(std::array<std::string, 2>{"step=auto", "play=false"});
    return next;
}

ProgramSource* watched_program(const Engine& engine) {
    return engine.arrays() != nullptr ? engine.arrays()->program() : nullptr;
}

}  // namespace warpglass
