#include "ui/workbench.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bench/export.hpp"
#include "engine/auto_mode.hpp"
#include "io/png.hpp"
#include "platform/file.hpp"
#include "platform/log.hpp"

namespace warpglass::ui {
namespace {

constexpr double nominal_frame_ms = 1000.0 / 60;
constexpr double benchmark_slice_ms = 80;

// While recording, or after a refused resize, the picture is shown at another size than its own.
Pointer stretched(Pointer pointer, Size picture) {
    const glm::vec2 scale =
        glm::vec2(picture.width, picture.height) / glm::vec2(pointer.picture.width, pointer.picture.height);
    pointer.position *= scale;
    pointer.motion *= scale;
    pointer.picture = picture;
    return pointer;
}

}  // namespace

Workbench::Workbench(std::span<const SceneInfo> scenes, InteropOptions options, const LoadScene& load_scene,
                     Size picture)
    : scenes_(scenes), options_(std::move(options)), picture_(picture) {
    options_.warn = [this](const std::string& text) { tell(text, true); };
    start_engine(load_scene);
}

void Workbench::start_engine(const LoadScene& load_scene) {
    auto engine = std::make_unique<Engine>(options_, picture_);
    load_scene(*engine);
    engine->time_stages(true);
    for (const Mode mode : all_modes) engine->interop().status(mode);  // now, so that the panel never probes
    device_name_ = engine->interop().device().info().name;
    obstacles_.clear();
    for (const SceneInfo& scene : scenes_) obstacles_.push_back(scene.obstacle(engine->interop().device()));
    engine_ = std::move(engine);
    bytes_when_chosen_ = 0;
    settle();
}

// After the scene or its outputs have been replaced.
void Workbench::settle() {
    choose_mode_if_automatic();
    history_.restart();
    take_readout();
}

void Workbench::take_readout() {
    readout_ = engine_->scene().readout();
    histogram_ = engine_->scene().histogram();
}

void Workbench::load(const Opened& opened) {
    if (opened.setup.info != engine_->setup().info) bytes_when_chosen_ = 0;
    opened.load_into(*engine_);
    settle();
}

void Workbench::tell(const std::string& text, bool is_problem) {
    if (std::erase_if(notices_, [&](const Notice& notice) { return notice.text == text; }) == 0) log_line(text);
    notices_.push_back({text, is_problem});
}

bool Workbench::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const std::bad_alloc&) {
        tell("not enough host memory", true);
    } catch (const std::exception& error) {
        if (is_sticky(error)) {
            lose_cuda(error);
        } else {
            tell(error.what(), true);
        }
    }
    return false;
}

// Every further call would fail too, so the engine goes and this is said once.
void Workbench::lose_cuda(const std::exception& error) {
    cuda_loss_ = error.what();
    log_line("CUDA is lost until the program restarts: " + cuda_loss_);
    cancel_benchmark();
    files_.forget();
    lost_setup_ = engine_->setup();
    engine_.reset();
}

void Workbench::change(const std::function<void(Engine&)>& action) {
    if (!engine_ || runner_) return;
    attempt([&] {
        action(*engine_);
        settle();
    });
}

void Workbench::choose_mode_if_automatic() {
    const std::size_t bytes = payload_of(engine_->scene()).bytes();
    const bool similar = bytes <= 2 * bytes_when_chosen_ && bytes_when_chosen_ <= 2 * bytes;
    if (!mode_is_automatic() || similar) return;
    bytes_when_chosen_ = bytes;
    engine_->interop().set_mode(fastest_mode(*engine_));
}

void Workbench::advance(Size picture, const std::optional<Pointer>& pointer) {
    const double frame_ms = frame_clock_.lap();
    if (!engine_) return stop_recording();
    if (runner_) return run_benchmark_slice();
    if (!recorder_ && std::exchange(picture_, picture) != picture) attempt([&] { engine_->resize(picture); });
    if (engine_) files_.advance();
    if (engine_ && !attempt([&] { run_frame(frame_ms, pointer); })) paused = true;
    if (!engine_ || !recorder_) return;
    if (!attempt([&] { recorder_->add(engine_->picture()); }) || recorder_->frames() == longest_recording)
        stop_recording();
}

int Workbench::steps_due(double frame_ms) {
    if (paused) return std::exchange(single_steps_, 0);
    steps_owed_ +=
        engine_->scene().steps_per_frame() * (real_time && !recorder_ ? std::min(1.0, frame_ms / nominal_frame_ms) : 1);
    const int steps = static_cast<int>(steps_owed_);
    steps_owed_ -= steps;
    return steps;
}

void Workbench::run_frame(double frame_ms, const std::optional<Pointer>& pointer) {
    if (pointer) engine_->scene().pointer(stretched(*pointer, engine_->target().size()));
    engine_->filter = filter;
    engine_->frame(steps_due(frame_ms));
    while (const std::optional<StageTimes> times = engine_->take_stage_times()) history_.add_stages(*times);
    if (!history_.add_frame(frame_ms)) return;
    take_readout();
    choose_mode_if_automatic();  // a slider or the window may have resized the outputs
}

void Workbench::select_scene(const SceneInfo& scene) {
    if (!engine_ || runner_) return;
    const std::uint64_t seed = engine_->setup().seed;
    if (scene.takes_code()) return files_.open({.scene = &scene, .seed = seed});  // compiling takes a moment
    if (attempt([&] { load({built_in(scene, engine_->stream().device(), {}, seed)}); })) files_.forget();
}

void Workbench::set_parameter(const std::string& key, const std::string& text) {
    if (!engine_) return;
    Settings settings = engine_->setup().settings;
    if (!attempt([&] { settings.set(key, text); })) return;
    const auto configure = [&](Engine& engine) { engine.configure(settings); };
    const SceneSetup& setup = engine_->setup();
    const Parameter* cause = settings.restarts_from(setup.settings);
    if (cause == nullptr) {
        // A dragged slider lands here in every frame, and the figures should go on meanwhile.
        attempt([&] { configure(*engine_); });
    } else if (cause->change != Parameter::Change::rereads || !setup.document) {
        change(configure);
    } else if (setup.document->path.empty() && !setup.info->takes_code()) {
        tell(fmt::format("{} applies when a file is read: open the original, not a saved state", cause->label), true);
    } else {
        files_.read_again(settings);
    }
}

void Workbench::reset() {
    change([](Engine& engine) { engine.load(engine.setup()); });
}

void Workbench::step_once() {
    paused = true;
    ++single_steps_;
}

void Workbench::take_screenshot() {
    if (!engine_) return;
    attempt([&] {
        const std::filesystem::path path = platform::fresh_path("warpglass-" + engine_->setup().info->name, ".png");
        io::write_png(path, engine_->target().size(), engine_->picture());
        tell("saved " + path.string(), false);
    });
}

void Workbench::start_recording(const char* extension) {
    change([&](Engine& engine) {
        recorder_ = std::make_unique<Recorder>(
            platform::fresh_path("warpglass-" + engine.setup().info->name, extension), engine.target().size());
    });
}

void Workbench::stop_recording() {
    const std::unique_ptr<Recorder> recorder = std::move(recorder_);
    if (!recorder || recorder->frames() == 0) return;
    attempt([&] {
        recorder->finish();
        tell(fmt::format("recorded {} frames: {}", recorder->frames(), recorder->first_file().string()), false);
    });
}

void Workbench::select_mode(std::optional<Mode> mode) {
    change([&](Engine& engine) {
        if (mode) {
            const ModeStatus& status = engine.interop().status(*mode);
            if (!status.available)
                throw Error(fmt::format("mode {} is not available: {}", name_of(*mode), status.reason));
            engine.interop().set_mode(*mode);
        }
        options_.mode = mode;
        bytes_when_chosen_ = 0;
    });
}

void Workbench::compare_modes() {
    change([&](Engine& engine) { runner_.emplace(bench::plan_comparison(engine)); });
}

void Workbench::run_suites(const bench::Selection& selection) {
    change([&](Engine& engine) { runner_.emplace(bench::plan_suites(engine.interop(), scenes_, selection)); });
}

void Workbench::run_benchmark_slice() {
    const bool survived = attempt([&] {
        engine_->finish();
        for (const Stopwatch slice; runner_ && !runner_->done() && slice.milliseconds() < benchmark_slice_ms;)
            runner_->advance();
    });
    if (!survived || (runner_ && runner_->done())) cancel_benchmark();
}

void Workbench::cancel_benchmark() {
    if (!runner_) return;
    report_ = runner_->report();
    runner_.reset();
    history_.restart();
    if (on_benchmark_end) on_benchmark_end(report_);
}

void Workbench::export_report(const char* extension) {
    attempt([&] {
        const std::filesystem::path path = platform::fresh_path("warpglass-bench", extension);
        bench::export_report(report(), path);
        tell("saved " + path.string(), false);
    });
}

void Workbench::continue_on_cpu() {
    if (!lost_setup_) return;
    options_.backend = Backend::cpu;
    options_.mode.reset();
    const SceneSetup lost = *lost_setup_;
    // The state went with the device, and sizes chosen for a GPU would bring the CPU to a halt.
    attempt([&] {
        start_engine([&](Engine& engine) {
            if (lost.info->obstacle(Device()).empty())
                return engine.load(built_in(*lost.info, Device(), {}, lost.seed));
            load_first_that_starts(engine, scenes_, lost.seed, false);
        });
        lost_setup_.reset();
        paused = false;
    });
}

}  // namespace warpglass::ui
