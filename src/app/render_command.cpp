#include "app/commands.hpp"
#include "app/json.hpp"
#include "app/progress_line.hpp"
#include "app/render_program.hpp"
#include "app/run_results.hpp"
#include "app/write_failures.hpp"
#include "core/input_error.hpp"
#include "core/stopwatch.hpp"
#include "engine/auto_mode.hpp"
#include "engine/start_cost.hpp"
#include "gl/error_log.hpp"
#include "opening/saving.hpp"
#include "opening/watching.hpp"
#include "platform/log.hpp"
#include "platform/signals.hpp"
#include "present/headless_context.hpp"
#include "recording/screenshots.hpp"

namespace warpglass {
namespace {

constexpr Size default_picture{1920, 1080};

bool keep_interrupted_state(RunResults& results) {
    const std::filesystem::path path = results.save_interrupted_state();
    if (!path.empty()) log_line("saved the state so far as " + path.string());
    return !path.empty();
}

void stop_if_interrupted(RunResults& results) {
    if (!interrupted()) return;
    const int frames = results.recorded_frames();
    const bool has_state = keep_interrupted_state(results);
    if (!results.finish() && !has_state) throw Error("interrupted; nothing was saved");
    throw Error(frames > 0 ? fmt::format("interrupted; the recording holds {} frames", frames)
                           : "interrupted; the results so far are kept");
}

// Long work hears Ctrl+C, and shows its progress on a terminal.
void with_progress(const std::string& activity, const std::function<void(Progress&)>& work) try {
    constexpr double unnoticed_ms = 1000;
    constexpr double between_lines_ms = 100;
    ProgressLine line;
    const Stopwatch clock;
    double due_ms = unnoticed_ms;
    Progress progress([&](Progress& reported) {
        if (interrupted()) reported.cancel();
        if (clock.milliseconds() < due_ms) return;
        line.show(reported.fraction(), activity);
        due_ms = clock.milliseconds() + between_lines_ms;
    });
    work(progress);
} catch (const Cancelled&) {
    throw Error("interrupted while " + activity);
}

void load_scene(Engine& engine, const Options& options) {
    Request request = options.request;
    request.is_guest = true;
    if (!request.names_a_source()) {
        return load_first_that_starts(engine, options.scenes, request.seed, options.interop.strict);
    }
    const Device device = engine.stream().device();
    with_progress("starting", [&](Progress& progress) {
        const Opened opened = open(options.scenes, request, device, progress);
        if (opened.needs_trust()) {
            throw InputError(request.path.string() + ": it holds a live kernel, which is code; add --trust to run it");
        }
        if (const std::string cost = describe_large_start(opened.setup, device); !cost.empty())
            engine.warn("the start will take " + cost);
        if (opened.picture && !options.size) engine.resize(*opened.picture);
        opened.load_into(engine, progress);
    });
}

void run_frames(Engine& engine, const Options& options, RunResults& results) {
    constexpr int second = Recorder::frames_per_second;
    const bool records = !options.record.empty();
    const int frames = options.frames.value_or(Timeline::is_playing(engine) ? Timeline::frames_to_play(engine)
                                               : records                    ? 10 * second
                                                                            : 1);
    // A history plays from its start.
    if (Timeline::is_playing(engine) && engine.arrays() != nullptr && engine.arrays()->moments() &&
        engine.setup().settings[array_keys::step] == "auto")
        engine.arrays()->show_moment(0);
    ProgressLine line;
    for (int frame = 0; frame < frames; ++frame) {
        stop_if_interrupted(results);
        if (frame > 0 && watched_program(engine) != nullptr) follow_program(engine, 1.0 / second);
        if (options.camera_path.size() > 0)
            options.camera_path.place_camera(engine, 1.0 * frame / std::max(frames - 1, 1));
        const auto frames_with_steps = [&](int count) {
            return static_cast<int>(count * engine.scene().slow_motion() + 1e-9);
        };
        results.run_frame(frames_with_steps(frame + 1) > frames_with_steps(frame) ? engine.scene().steps_per_frame()
                                                                                  : 0);
        if (!records) continue;
        line.show(1.0 * frame / frames,
                  fmt::format("recording second {} of {}", frame / second + 1, divide_up(frames, second)));
        results.record_frame();
    }
}

void run_steps(Engine& engine, int steps, RunResults& results) {
    // In pieces, so that Ctrl+C is heard. They grow while they are quick, since some scenes run faster in long ones.
    constexpr double quick_ms = 200;
    std::int64_t piece = std::max(1, engine.scene().steps_per_frame());
    bool is_drawn = false;
    for (int left = steps; left > 0;) {
        stop_if_interrupted(results);
        const Stopwatch clock;
        const int count = static_cast<int>(std::min<std::int64_t>({piece, left, results.steps_until_due()}));
        const bool is_due = count == results.steps_until_due();
        is_due ? results.run_frame(count) : engine.step(count);
        is_drawn = is_due;
        engine.stream().synchronize();
        left -= count;
        if (clock.milliseconds() < quick_ms && count == piece) piece *= 2;
    }
    if (!is_drawn) results.run_frame(0);
}

void print_result(Engine& engine, bool as_json) {
    Json result{{"scene", engine.scene_name()},
                {"backend", name_of(engine.backend())},
                {"mode", name_of(engine.interop().mode())},
                {"steps", engine.steps()},
                {"output_hash", fmt::format("{:016x}", engine.output_hash())}};
    Json stats = Json::object();
    for (const Stat& stat : engine.scene().stats()) stats[stat.key] = to_json_value(stat.value);
    const auto arrays = engine.arrays() != nullptr && engine.arrays()->has_tiles()
                            ? std::optional(describe_arrays(engine))
                            : std::nullopt;
    if (const std::optional<BadValue> bad = arrays ? engine.arrays()->history().bad_value() : std::nullopt) {
        Json& found = result["first_not_finite"] = {{"name", bad->name}, {"step", bad->step}, {"index", bad->index}};
        if (!bad->within.empty()) found["within"] = bad->within;
    }
    if (arrays && engine.arrays()->moments()) {
        for (const History::Moment& moment : engine.arrays()->history().moments())
            result["history"].push_back(moment.step);
    }
    if (as_json) {
        result["stats"] = stats;
        if (arrays) result.update({{"arrays", *arrays}, {"tiles", describe_tiles(engine)}});
        return print_json(result);
    }
    result.update(stats);
    for (const auto& [key, value] : result.items()) {
        fmt::print("{:<14} {}\n", key, value.is_string() ? value.get<std::string>() : value.dump());
    }
    for (const Json& array : arrays.value_or(Json::array()))
        fmt::print("{:<14} {}\n", "array", array.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace

void run_render(const Options& options) {
    // The reader of the log may end first, as `tee` does at Ctrl+C.
    platform::ignore_broken_pipe_signal();
    const InteropOptions interop = options.first_device().options();
    const HeadlessContext context(interop);
    std::optional<gl::ErrorLog> gl_errors;
    if (options.gl_debug) gl_errors.emplace();

    Engine engine(interop, options.size.value_or(default_picture));
    load_scene(engine, options);
    WriteFailures failures;
    RunResults results(engine, options, failures);
    if (watched_program(engine) != nullptr) await_arrays(engine);
    if (!options.interop.mode) engine.interop().set_mode(fastest_mode(engine));
    try {
        options.steps ? run_steps(engine, *options.steps, results) : run_frames(engine, options, results);
        engine.finish();
    } catch (const std::exception& error) {
        results.finish();
        exit_if_cuda_is_lost(error);
        throw;
    }
    stop_if_interrupted(results);
    if (!results.finish() && options.save_every)
        engine.warn(fmt::format("nothing was saved, since the run's {} steps are fewer than --save-every: give --steps",
                                engine.steps()));
    if (gl_errors) gl_errors->throw_if_any();

    if (!options.screenshot.empty()) {
        failures.attempt(options.screenshot, [&] { save_picture(engine, options.screenshot); });
    }
    bool is_all_saved = true;
    for (const std::string& path : options.save_every ? std::vector<std::string>() : options.saves) {
        is_all_saved &= failures.attempt(
            path, [&] { with_progress("saving " + path, [&](Progress& progress) { save(engine, path, progress); }); });
    }
    if (!is_all_saved && interrupted()) keep_interrupted_state(results);
    print_result(engine, options.json);
    failures.throw_if_any();
}

}  // namespace warpglass
