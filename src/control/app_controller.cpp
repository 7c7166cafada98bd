#include "control/app_controller.hpp"

#include <fmt/format.h>

#include "core/pixel_rect.hpp"
#include "engine/auto_mode.hpp"
#include "engine/blank_scene.hpp"
#include "engine/start_cost.hpp"
#include "opening/saving.hpp"
#include "platform/file.hpp"
#include "scenes/file_parameters.hpp"

namespace warpglass {
namespace {

// While recording, or after a refused resize, the picture is shown at another size than its own.
Pointer rescaled(Pointer pointer, Size picture) {
    const PixelRect shown = PixelRect::fitted(picture, pointer.picture);
    const glm::vec2 scale =
        glm::vec2(picture.width, picture.height) / glm::vec2(shown.right - shown.left, shown.bottom - shown.top);
    pointer.position = (pointer.position - glm::vec2(shown.left, shown.top)) * scale;
    pointer.motion *= scale;
    pointer.picture = picture;
    return pointer;
}

}  // namespace

AppController::AppController(std::span<const SceneInfo> scenes, const ProgramDevice& device,
                             const EngineHost::LoadScene& load_scene, Size picture)
    : files(host, switcher, scenes),
      benchmark(host, scenes),
      scenes_(scenes),
      device_(device),
      options_(device.options()),
      picture_(picture) {
    switcher.on_replaced = [this] { adopt_scene(); };
    files.before_leaving_program = [this] {
        if (is_ready() && capture.recorder() == nullptr) move_engine(device_.leave());
    };
    host.before_cuda_loss = [this] {
        benchmark.stop();
        files.cancel();
        switcher.answer(false);
        if (engine() != nullptr) lost_setup_ = engine()->setup();
    };
    start_engine(load_scene);
}

void AppController::start_engine(const EngineHost::LoadScene& load_scene) {
    host.start(options_, picture_, load_scene);
    const Device device = engine()->interop().device();
    device_name_ = device.info().name;
    obstacles_.clear();
    for (const SceneInfo& scene : scenes_) obstacles_.push_back(scene.obstacle(device));
    scene_when_chosen_ = nullptr;
    switcher.work().restart(*engine());
    adopt_scene();
}

void AppController::move_engine(const std::optional<InteropOptions>& options) {
    if (!options) return;
    host.attempt([&] {
        const EngineHost::LoadScene load_scene = scene_loader(*engine());
        options_.backend = options->backend;
        options_.device = options->device;
        try {
            start_engine(load_scene);
        } catch (const Error& error) {
            host.tell(std::string("running on the CPU back end: ") + error.what(), true);
            options_.backend = Backend::cpu;
            start_engine(load_scene);
        }
    });
}

void AppController::adopt_scene() {
    files.follow_scene();
    program.follow_scene();
    choose_mode_if_automatic();
    history_.restart(FrameHistory::Mark::scene);
    playback.wake();
    figures_ = {};
    take_readout();
}

void AppController::take_readout() {
    readout_ = engine()->scene().readout();
    figures_.add(engine()->steps(), readout_);
    histogram_ = engine()->scene().histogram();
    const std::string own = engine()->scene().controls();
    hint_ = own.empty() ? engine()->setup().info->controls : own;
}

void AppController::choose_mode_if_automatic() {
    const std::size_t bytes = payload_of(engine()->scene()).bytes();
    const bool is_similar = scene_when_chosen_ == engine()->setup().info && bytes <= 2 * bytes_when_chosen_ &&
                            bytes_when_chosen_ <= 2 * bytes;
    if (!mode_is_automatic() || is_similar) return;
    scene_when_chosen_ = engine()->setup().info;
    bytes_when_chosen_ = bytes;
    engine()->interop().set_mode(fastest_mode(*engine()));
}

void AppController::pointer(const Pointer& pointer) {
    if (!is_ready()) return;
    playback.wake();
    host.attempt([&] { engine()->scene().pointer(rescaled(pointer, engine()->target().size())); });
}

void AppController::run_single_steps() {
    // A running program takes its own step, which only a frame can ask for.
    if (!is_ready() || program.source() != nullptr) return;
    const int steps = playback.take_single_steps();
    if (steps == 0) return;
    host.attempt([&] {
        if (Editor* editor = edit.editor()) editor->end_run();
        engine()->step(steps);
    });
}

bool AppController::is_resting() const {
    if (engine() == nullptr) return true;
    return is_ready() && capture.recorder() == nullptr && !files.is_busy() && !files.is_following_a_change() &&
           !engine()->awaits_file() && playback.is_resting(engine()->is_still());
}

void AppController::advance(Size picture) {
    if (engine() == nullptr) return capture.stop_recording();
    if (benchmark.running() != nullptr) {
        was_interrupted_ = true;
        program.keep_in_touch();
        return benchmark.run_slice();
    }
    if (capture.recorder() == nullptr) move_engine(device_.follow(*engine()));
    if (engine() == nullptr) return;
    if (capture.recorder() != nullptr) picture_ = engine()->target().size();
    if (capture.recorder() == nullptr && std::exchange(picture_, picture) != picture) {
        host.attempt([&] { engine()->resize(picture); });
        playback.wake();
    }
    if (engine() != nullptr && files.advance()) playback.wake();
    if (engine() != nullptr) capture.begin_frame();
    if (engine() != nullptr && !host.attempt([&] { run_frame(frame_clock_.lap()); })) {
        playback.paused = true;
        program.ignore_pause();
    }
    if (engine() != nullptr) capture.add_frame();
}

void AppController::run_frame(double frame_ms) {
    if (program.begin_frame(playback.paused) || engine()->awaits_file()) playback.wake();
    const bool rests = is_resting();
    const bool resumes = std::exchange(was_interrupted_, rests) && !rests;
    if (resumes) history_.restart(FrameHistory::Mark::none);
    engine()->filter = filter;
    if (Editor* editor = edit.editor(); editor != nullptr && playback.paused) editor->end_run();
    engine()->frame(playback.steps_due(engine()->scene().steps_per_frame(), frame_ms, capture.recorder() != nullptr,
                                       engine()->scene().slow_motion()));
    probe_ = engine()->scene().probe();
    trace_ = arrays() != nullptr && !probe_.empty() ? arrays()->trace_under_pointer() : Rewind::Trace();
    if (!playback.paused && !resumes) switcher.work().add_run_time(frame_ms);
    while (const std::optional<StageTimes> times = engine()->take_stage_times()) history_.add_stages(*times);
    if (!rests && !history_.add_frame(frame_ms)) return;
    // The figures are logged against this step, so they must not be those of the file before.
    if (Timeline::is_playing(*engine()) && !playback.paused) engine()->draw_settled();
    take_readout();
    choose_mode_if_automatic();  // A slider or the window may have resized the outputs.
}

void AppController::show_file_as(const SceneInfo& scene) {
    if (is_ready() && engine()->setup().document)
        files.open({.path = engine()->setup().document->path,
                    .scene = &scene,
                    .optional_settings = reading_assignments(engine()->setup().settings.assignments())});
}

void AppController::select_scene(const SceneInfo& scene) {
    files.before_leaving_program();
    if (!is_ready()) return;
    const std::uint64_t seed = engine()->setup().seed;
    if (scene.takes_code()) return files.open({.scene = &scene, .seed = seed});  // Compiling takes a moment.
    host.attempt([&] { switcher.replace({{built_in(scene, engine()->stream().device(), {}, seed)}}); });
}

void AppController::set_parameter(const std::string& key, const std::string& text) {
    if (!is_ready()) return;
    playback.wake();
    host.attempt([&] {
        if (!engine()->setup().settings.has(key) && engine()->view_settings().has(key))
            return set_array_parameter(key, text);
        engine()->adopt_reported(key);
        SceneSetup setup = engine()->current_setup();
        setup.settings.set(key, text);
        const Parameter* cause = setup.settings.restarts_from(engine()->setup().settings);
        if (cause == nullptr) {
            if (drawn_transfer(setup.settings).empty() && !drawn_transfer(engine()->setup().settings).empty())
                switcher.keep_settings();
            const auto configure = [this, settings = setup.settings] { engine()->configure(settings); };
            const Device device = engine()->stream().device();
            if (setup.settings.parameter(key).change == Parameter::Change::rebuilds &&
                start_cost(setup, device).bytes > start_cost(engine()->setup(), device).bytes)
                return switcher.ask_if_large(setup, [this, configure] { host.attempt(configure); });
            key == keys::frame.name || key == keys::play.name ? switcher.change_data(configure) : configure();
        } else if (cause->change != Parameter::Change::rereads || !setup.document) {
            switcher.replace({{setup}});
        } else if (setup.document->path.empty() && !setup.info->takes_code()) {
            throw InputError(
                fmt::format("{} applies when a file is read: open the original, not a saved state", cause->label));
        } else {
            files.read_again(setup.settings, *cause);
        }
    });
}

void AppController::set_array_parameter(const std::string& key, const std::string& text) {
    Settings settings = engine()->view_settings();
    settings.set(key, text);
    if (drawn_transfer(settings).empty() && !drawn_transfer(engine()->view_settings()).empty())
        switcher.keep_settings();
    arrays()->set(*arrays()->selected(), key, text);
}

void AppController::move_timeline(int index) {
    const std::optional<Timeline::Position> position = is_ready() ? Timeline::position_in(*engine()) : std::nullopt;
    if (!position) return;
    if (position->key == keys::frame.name) return set_parameter(position->key, std::to_string(index));
    playback.wake();
    // The last place of a history is live, so the picture goes on from there.
    const bool goes_live = position->key == array_keys::step.name && index >= position->length - 1;
    host.attempt(
        [&] { goes_live ? arrays()->show_moment(std::nullopt) : Timeline::move(*engine(), position->key, index); });
}

void AppController::move_timeline_by(std::int64_t places) {
    if (const std::optional<Timeline::Position> position = is_ready() ? Timeline::position_in(*engine()) : std::nullopt)
        move_timeline(static_cast<int>(std::clamp<std::int64_t>(position->index + places, 0, position->length - 1)));
}

void AppController::reset() {
    playback.wake();
    if (is_ready() && !edit.rewind_to_edited_start())
        host.attempt([&] { switcher.replace({.opened = {engine()->current_setup()}, .cost_is_accepted = true}); });
}

void AppController::detach() {
    playback.paused = false;
    if (is_ready()) host.attempt([&] { switcher.replace({{blank_scene()}}); });
}

void AppController::follow_next_run() {
    const client::ViewerKind kind = is_on_desktop ? client::ViewerKind::window : client::ViewerKind::browser;
    const auto make_room = [this] {
        const bool is_free = is_ready() && capture.recorder() == nullptr && !files.is_busy() && !switcher.question();
        // Undo never drops unsaved work, so a day of runs that went bad would fill the memory.
        return is_free && (unsaved_work_of_scene().empty() || save_into({}));
    };
    if (next_run_.look(kind, make_room)) playback.paused = false;
}

void AppController::select_mode(std::optional<Mode> mode) {
    if (!is_ready()) return;
    host.attempt([&] {
        if (mode) {
            const ModeStatus& status = engine()->interop().status(*mode);
            if (!status.available)
                throw Error(fmt::format("mode {} is not available: {}", name_of(*mode), status.reason));
            engine()->interop().set_mode(*mode);
        }
        options_.mode = mode;
        scene_when_chosen_ = nullptr;
        choose_mode_if_automatic();
        history_.restart(FrameHistory::Mark::mode, engine()->interop().mode());
        playback.wake();
    });
}

std::string AppController::unsaved_work_of_scene() {
    return engine() == nullptr ? "" : switcher.work().describe(*engine());
}

std::string AppController::unsaved_work() {
    const Checkpoint* kept = switcher.kept_unsaved();
    if (std::string work = unsaved_work_of_scene(); !work.empty() || kept == nullptr) return work;
    return fmt::format("{} in an earlier {} scene", kept->unsaved, kept->setup.info->title);
}

bool AppController::show_unsaved_work() {
    if (unsaved_work_of_scene().empty() && switcher.kept_unsaved() != nullptr) {
        continue_on_cpu();
        if (is_ready()) switcher.restore_unsaved();
        playback.paused = true;
    }
    return !unsaved_work_of_scene().empty();
}

bool AppController::save_into(const std::filesystem::path& folder) {
    std::filesystem::path path;
    const auto choose_name = [&] {
        if (!folder.empty()) std::filesystem::create_directories(folder);
        const std::filesystem::path stem = folder / ("warpglass-" + engine()->scene_name());
        path = platform::fresh_path(std::filesystem::absolute(stem).string(), saved_state_format.extension);
    };
    return engine() != nullptr && host.attempt(choose_name) && files.save(path);
}

bool AppController::save_unsaved_work(const std::filesystem::path& spare_folder) {
    host.on_busy = {};  // It would take the signal for a request to cancel.
    bool is_all_saved = true;
    while (show_unsaved_work()) {
        if (save_into({}) || (!spare_folder.empty() && save_into(spare_folder))) continue;
        is_all_saved = false;
        // This scene is given up, so that the next gets its turn.
        if (engine() != nullptr) switcher.work().restart(*engine());
    }
    return is_all_saved && unsaved_work().empty();
}

void AppController::continue_on_cpu() {
    if (!lost_setup_) return;
    options_.backend = Backend::cpu;
    options_.mode.reset();
    const SceneSetup lost = *lost_setup_;
    // The state went with the device, and sizes chosen for a GPU would bring the CPU to a halt.
    host.attempt([&] {
        start_engine([&](Engine& engine) {
            // The arrays of files are still in host memory.
            if (lost.info == &array_scene()) return engine.load(lost);
            if (lost.info->obstacle(Device()).empty())
                return engine.load(built_in(*lost.info, Device(), {}, lost.seed));
            load_first_that_starts(engine, scenes_, lost.seed, false);
        });
        lost_setup_.reset();
        playback.paused = false;
    });
}

}  // namespace warpglass
