#include "app/commands.hpp"
#include "app/json.hpp"
#include "opening/watching.hpp"
#include "present/headless_context.hpp"
#include "recording/screenshots.hpp"

namespace warpglass {
namespace {

void print_programs(const std::vector<RunningProgram>& programs, bool as_json) {
    Json list = Json::array();
    for (const RunningProgram& program : programs) {
        list.push_back({{"pid", program.pid}, {"name", program.name}});
        if (!as_json) fmt::print("{:>8}  {}\n", program.pid, program.name);
    }
    if (as_json) print_json({{"programs", list}});
}

void take_screenshots(const Options& options) {
    constexpr Size default_picture{1280, 720};
    constexpr double look_seconds = 0.2;
    const Size picture = options.size.value_or(default_picture);
    ProgramDevice device = options.first_device();
    const HeadlessContext context(device.options());
    std::optional<Engine> engine(std::in_place, device.options(), picture);
    open(options.scenes, options.request, engine->stream().device(), unwatched()).load_into(*engine);
    ProgramScreenshots screenshots;
    while (watched_program(*engine)->feed().state() == Feed::State::attached && !interrupted()) {
        engine->arrays()->poll();
        if (const std::optional<InteropOptions> moved = device.follow(*engine)) {
            const auto load = scene_loader(*engine);
            load(engine.emplace(*moved, picture));
        }
        screenshots.serve(*engine);
        watched_program(*engine)->feed().wait(look_seconds);
    }
}

}  // namespace

void run_attach(Options options) {
    const std::vector<RunningProgram> programs = running_programs();
    if (options.lists_programs) return print_programs(programs, options.json);
    if (!options.request.program && programs.empty())
        throw InputError("no program of yours is showing arrays: one can be attached to after its first call of show");
    if (!options.request.program && programs.size() == 1) options.request.program = programs.front().pid;
    options.asks_for_program = !options.request.program;
    if (!options.has_no_window) return run_window(options);
    if (options.asks_for_program)
        throw InputError("several programs are running: name one of `warpglass attach --list`");
    take_screenshots(options);
}

}  // namespace warpglass
