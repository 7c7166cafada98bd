#include "app/window_start.hpp"

#include <algorithm>

#include "engine/blank_scene.hpp"
#include "engine/diagnosis.hpp"

namespace warpglass {
namespace {

bool needs_reading(const Request& request) {
    return !request.path.empty() || (request.scene != nullptr && request.scene->takes_code());
}

bool resume_last_scene(Engine& engine, const Options& options, const Preferences& preferences) try {
    const auto last = std::ranges::find(options.scenes, preferences.scene, &SceneInfo::name);
    if (last == options.scenes.end()) return false;
    Request request{.scene = &*last, .seed = options.request.seed};
    if (preferences.backend == name_of(engine.backend())) request.optional_settings = preferences.settings;
    open(options.scenes, request, engine.stream().device(), unwatched()).load_into(engine);
    return true;
} catch (const Error& error) {
    if (is_sticky(error)) throw;
    engine.warn(std::string("the last scene cannot start: ") + error.what());
    return false;
}

void load_first_scene(Engine& engine, const Options& options, const Preferences& preferences) {
    const Request& request = options.request;
    if (needs_reading(request)) return engine.load(blank_scene());
    if (request.scene != nullptr) {
        return engine.load(built_in(*request.scene, engine.stream().device(), request.assignments, request.seed));
    }
    if (resume_last_scene(engine, options, preferences)) return;
    load_first_that_starts(engine, options.scenes, request.seed, options.interop.strict);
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

std::unique_ptr<ui::Workbench> start_workbench(const Options& options, const Preferences& preferences, Size picture) {
    auto workbench = std::make_unique<ui::Workbench>(
        options.scenes, options.interop, [&](Engine& engine) { load_first_scene(engine, options, preferences); },
        picture);
    workbench->vsync = preferences.vsync;
    workbench->real_time = preferences.real_time && !options.frames;
    workbench->filter = preferences.linear_filter ? Filter::linear : Filter::nearest;
    workbench->files().recent = preferences.recent;
    mention_missing_interop(*workbench);
    const std::optional<Mode> last_mode = mode_named(preferences.mode);
    if (!options.names_a_mode && last_mode && preferences.backend == name_of(workbench->engine()->backend()) &&
        workbench->engine()->interop().status(*last_mode).available) {
        workbench->select_mode(last_mode);
    }
    if (needs_reading(options.request)) workbench->files().open(options.request);
    return workbench;
}

void remember(ui::Workbench& workbench, const Options& options, Preferences& preferences) {
    preferences.vsync = workbench.vsync;
    if (!options.frames) preferences.real_time = workbench.real_time;
    preferences.linear_filter = workbench.filter == Filter::linear;
    preferences.recent = workbench.files().recent;
    Engine* engine = workbench.engine();
    if (engine == nullptr) return;
    preferences.backend = name_of(engine->backend());
    // An option holds for its own run.
    if (!options.names_a_mode)
        preferences.mode = workbench.mode_is_automatic() ? "auto" : name_of(engine->interop().mode());
    const SceneSetup& setup = engine->setup();
    preferences.scene = setup.info->name;
    // A file is opened only when the user asks, and its settings would not suit the built-in input.
    preferences.settings.clear();
    if (!setup.document) preferences.settings = setup.settings.assignments();
}

}  // namespace warpglass
