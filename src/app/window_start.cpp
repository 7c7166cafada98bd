#include "app/window_start.hpp"

#include <algorithm>

#include "doctor/diagnosis.hpp"
#include "engine/blank_scene.hpp"
#include "engine/start_cost.hpp"
#include "opening/version_1.hpp"
#include "platform/upload_folder.hpp"

namespace warpglass {
namespace {

// Too long for a window that shows nothing yet, and cannot be cancelled.
bool starts_slowly(const SceneSetup& setup, Device device) {
    constexpr double seconds = 2;
    return start_cost(setup, device).seconds > seconds || !describe_large_start(setup, device).empty();
}

std::optional<Request> last_scene(const Options& options, const Preferences& preferences, Backend backend) {
    const auto last = std::ranges::find(options.scenes, preferences.scene, &SceneInfo::name);
    if (last == options.scenes.end()) return std::nullopt;
    Request request{.scene = &*last, .seed = options.request.seed};
    if (preferences.backend == name_of(backend))
        request.optional_settings = migrated_settings(preferences.scene, preferences.settings);
    return request;
}

// Returns the request if it must be opened from the running window.
std::optional<Request> load_if_quick(Engine& engine, const Options& options, const Request& request, bool may_compile) {
    const Device device = engine.stream().device();
    if (request.path.empty() && (may_compile || request.program || !request.scene->takes_code())) {
        const Opened opened = open(options.scenes, request, device, unwatched());
        if (!starts_slowly(opened.setup, device)) {
            opened.load_into(engine);
            return std::nullopt;
        }
    }
    engine.load(blank_scene());
    return request;
}

std::optional<Request> load_first_scene(Engine& engine, const Options& options, const Preferences& preferences) {
    const Request& request = options.request;
    if (request.names_a_source()) return load_if_quick(engine, options, request, false);
    if (options.asks_for_program) {
        engine.load(blank_scene());
        return std::nullopt;
    }
    try {
        if (const auto last = last_scene(options, preferences, engine.backend()))
            return load_if_quick(engine, options, *last, true);
    } catch (const Error& error) {
        if (is_sticky(error)) throw;
        engine.warn(std::string("the last scene cannot start: ") + error.what());
    }
    load_first_that_starts(engine, options.scenes, request.seed, options.interop.strict);
    return std::nullopt;
}

// Auto passes over the modes that do not work, so this is the only word of a GPU that is held back.
void mention_missing_interop(AppController& app) {
    Interop& interop = app.engine()->interop();
    if (!interop.device().is_cuda() || interop.status(Mode::interop).available) return;
    Diagnosis diagnosis = diagnose(&interop, system_cuda());
    diagnosis.gl_is_a_window = app.is_on_desktop;
    for (const Remedy& remedy : remedies(diagnosis)) app.host.tell(remedy.problem + " " + remedy.fix, false);
}

}  // namespace

std::unique_ptr<AppController> start_app(const Options& options, const ProgramDevice& device,
                                         const Preferences& preferences, Size picture) {
    std::optional<Request> pending;
    auto app = std::make_unique<AppController>(
        options.scenes, device, [&](Engine& engine) { pending = load_first_scene(engine, options, preferences); },
        picture);
    app->is_on_desktop = options.command != Command::serve;
    app->vsync = preferences.vsync;
    app->playback.real_time = preferences.real_time && !options.frames;
    app->playback.always_redraw = preferences.always_redraw || options.frames;
    app->filter = preferences.linear_filter ? Filter::linear : Filter::nearest;
    app->files.recent = preferences.recent;
    mention_missing_interop(*app);
    const std::optional<Mode> last_mode = mode_named(preferences.mode);
    if (!options.names_a_mode && last_mode && preferences.backend == name_of(app->engine()->backend()) &&
        app->engine()->interop().status(*last_mode).available) {
        app->select_mode(last_mode);
    }
    if (pending) app->files.open(*pending);
    return app;
}

void remember(AppController& app, const Options& options, Preferences& preferences) {
    preferences.vsync = app.vsync;
    if (!options.frames) {
        preferences.real_time = app.playback.real_time;
        preferences.always_redraw = app.playback.always_redraw;
    }
    preferences.linear_filter = app.filter == Filter::linear;
    preferences.recent = app.files.recent;
    std::erase_if(preferences.recent, platform::is_in_upload_folder);
    Engine* engine = app.engine();
    // Neither the blank scene nor a program could be started again, so the last scene that could be stays.
    if (engine == nullptr || engine->setup().info == blank_scene().info || app.program.source() != nullptr) return;
    preferences.backend = name_of(engine->backend());
    // An option holds for its own run.
    if (!options.names_a_mode) preferences.mode = app.mode_is_automatic() ? "auto" : name_of(engine->interop().mode());
    const SceneSetup& setup = engine->setup();
    if (engine->arrays() != nullptr && engine->arrays()->has_tiles()) return;
    preferences.scene = engine->scene_name();
    // A file is opened only when the user asks, and its settings would not suit the built-in input.
    preferences.settings.clear();
    if (!setup.document) preferences.settings = setup.settings.assignments();
}

}  // namespace warpglass
