#pragma once

#include <functional>

#include "bench/plans.hpp"
#include "core/stopwatch.hpp"
#include "engine/engine.hpp"
#include "engine/recorder.hpp"
#include "ui/files.hpp"
#include "ui/frame_history.hpp"

namespace warpglass::ui {

struct Notice {
    std::string text;
    bool is_problem = false;
    Stopwatch age{};
};

// What the window shows and what its user can do, apart from how it is drawn.
// No action throws: a failure becomes a notice, and the running scene goes on.
class Workbench {
public:
    using LoadScene = std::function<void(Engine&)>;

    // Throws if the first scene cannot start.
    Workbench(std::span<const SceneInfo> scenes, InteropOptions options, const LoadScene& load_scene, Size picture);

    // One frame of the scene or, while one runs, a slice of the benchmark.
    void advance(Size picture, const std::optional<Pointer>& pointer);

    std::span<const SceneInfo> scenes() const { return scenes_; }
    // Null once CUDA is lost.
    Engine* engine() const { return engine_.get(); }
    const std::string& device_name() const { return device_name_; }
    const FrameHistory& history() const { return history_; }
    const std::vector<Stat>& readout() const { return readout_; }
    std::vector<Notice>& notices() { return notices_; }
    // Shows a notice, and writes it to standard error.
    void tell(const std::string& text, bool is_problem);
    Files& files() { return files_; }
    const Histogram& histogram() const { return histogram_; }
    // Why a scene cannot run here; empty if it can.
    const std::string& obstacle(const SceneInfo& scene) const { return obstacles_.at(&scene - scenes_.data()); }

    void select_scene(const SceneInfo& scene);
    void set_parameter(const std::string& key, const std::string& text);
    void reset();
    void step_once();
    void take_screenshot();

    // Every frame takes its full steps and the picture keeps its size, until stopped or the length is reached.
    void start_recording(const char* extension);
    void stop_recording();
    // Null unless it is recording.
    const Recorder* recorder() const { return recorder_.get(); }
    static constexpr int longest_recording = 60 * Recorder::frames_per_second;

    // No mode means auto.
    void select_mode(std::optional<Mode> mode);
    bool mode_is_automatic() const { return !options_.mode; }

    void compare_modes();
    void run_suites(const bench::Selection& selection);
    void cancel_benchmark();
    // Null unless one is running.
    const bench::Runner* running_benchmark() const { return runner_ ? &*runner_ : nullptr; }
    // So far, or of the last run.
    const bench::Report& report() const { return runner_ ? runner_->report() : report_; }
    void export_report(const char* extension);

    const std::string& cuda_loss() const { return cuda_loss_; }
    void continue_on_cpu();

    bool paused = false;
    // Holds the simulation to its own pace where frames come faster than sixty a second.
    bool real_time = true;
    bool vsync = false;
    Filter filter = Filter::linear;
    std::function<void(const bench::Report&)> on_benchmark_end;

private:
    friend class Files;

    bool attempt(const std::function<void()>& action);
    void lose_cuda(const std::exception& error);
    // Throws, unlike the actions.
    void load(const Opened& opened);
    void settle();
    void take_readout();
    // For what replaces the scene or its outputs.
    void change(const std::function<void(Engine&)>& action);
    void start_engine(const LoadScene& load_scene);
    void choose_mode_if_automatic();
    int steps_due(double frame_ms);
    void run_frame(double frame_ms, const std::optional<Pointer>& pointer);
    void run_benchmark_slice();

    std::span<const SceneInfo> scenes_;
    InteropOptions options_;
    Size picture_;
    std::unique_ptr<Engine> engine_;
    std::string device_name_;
    std::vector<std::string> obstacles_;
    std::size_t bytes_when_chosen_ = 0;
    std::optional<SceneSetup> lost_setup_;
    std::string cuda_loss_;

    Stopwatch frame_clock_;
    double steps_owed_ = 0;
    int single_steps_ = 0;
    FrameHistory history_;
    std::vector<Stat> readout_;
    Histogram histogram_;
    std::vector<Notice> notices_;

    std::unique_ptr<Recorder> recorder_;
    std::optional<bench::Runner> runner_;
    bench::Report report_;
    Files files_{*this};
};

}  // namespace warpglass::ui
