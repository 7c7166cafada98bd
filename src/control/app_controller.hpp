#pragma once

#include "control/benchmark_control.hpp"
#include "control/capture.hpp"
#include "control/edit_control.hpp"
#include "control/file_loader.hpp"
#include "control/frame_history.hpp"
#include "control/next_run.hpp"
#include "control/playback.hpp"
#include "control/program_control.hpp"
#include "opening/program_device.hpp"
#include "recording/figure_log.hpp"

namespace warpglass {

// What the window shows and what its user can do, apart from how it is drawn. It runs the frames, and joins the classes
// that each do one job. No action throws: a failure becomes a notice, and the running scene goes on.
class AppController {
public:
    // Throws if the first scene cannot start.
    AppController(std::span<const SceneInfo> scenes, const ProgramDevice& device,
                  const EngineHost::LoadScene& load_scene, Size picture);

    // The pointer's position is in a picture of the size that it names.
    void pointer(const Pointer& pointer);
    // Takes the single steps that have been asked for, so that the next action sees their result.
    void run_single_steps();
    // One frame of the scene or, while one runs, a slice of the benchmark.
    void advance(Size picture);
    // The time since the last frame went into a long start or save, and is no frame time.
    void note_long_work() { was_interrupted_ = true; }
    // Nothing is changing, so a few frames a second will do.
    bool is_resting() const;
    // Frames wait for a running program's arrays.
    bool is_paced() const { return is_ready() && program.is_attached() && !playback.always_redraw; }

    std::span<const SceneInfo> scenes() const { return scenes_; }
    // Null once CUDA is lost.
    Engine* engine() const { return host.engine(); }
    // Null unless the scene is that of arrays.
    ArrayScene* arrays() const { return engine() != nullptr ? engine()->arrays() : nullptr; }
    // The engine can take changes.
    bool is_ready() const { return engine() != nullptr && benchmark.running() == nullptr; }
    const std::string& device_name() const { return device_name_; }
    // Why a scene cannot run here; empty if it can.
    const std::string& obstacle(const SceneInfo& scene) const { return obstacles_.at(&scene - scenes_.data()); }
    const FrameHistory& history() const { return history_; }
    const std::vector<Stat>& readout() const { return readout_; }
    // The readouts since the scene started.
    const FigureLog& figures() const { return figures_; }
    const Histogram& histogram() const { return histogram_; }

    // What lies under the pointer.
    const std::vector<Stat>& probe() const { return probe_; }
    const Rewind::Trace& trace() const { return trace_; }
    // What the mouse does just now.
    const std::string& hint() const { return hint_; }

    // Opens the running scene's file again in one of Document::other_scenes.
    void show_file_as(const SceneInfo& scene);
    void select_scene(const SceneInfo& scene);
    void set_parameter(const std::string& key, const std::string& text);
    // For every file or array together.
    void move_timeline(int index);
    void move_timeline_by(std::int64_t places);
    void reset();
    // Leaves a running program, for an empty picture.
    void detach();
    // Between frames: takes up a program that has been started again.
    void follow_next_run();
    // No mode means auto.
    void select_mode(std::optional<Mode> mode);
    bool mode_is_automatic() const { return !options_.mode; }
    // What quitting would lose, of the running scene or else of one that undo holds; empty if nothing.
    std::string unsaved_work();
    // Makes the scene with that work the running one, so that it can be saved. Returns false if there is none, or it
    // cannot start.
    bool show_unsaved_work();
    // For an end with nobody to ask: saves each scene with unsaved work into the working folder, or failing that into
    // the spare one. Returns false if any is lost.
    bool save_unsaved_work(const std::filesystem::path& spare_folder);
    void continue_on_cpu();

    EngineHost host;
    SceneSwitcher switcher{host};
    FileLoader files;
    Playback playback;
    EditControl edit{host, switcher, playback};
    Capture capture{host};
    BenchmarkControl benchmark;
    ProgramControl program{host, switcher.work()};
    bool is_on_desktop = true;  // and not in a browser
    bool vsync = false;
    Filter filter = Filter::linear;

private:
    void start_engine(const EngineHost::LoadScene& load_scene);
    void move_engine(const std::optional<InteropOptions>& options);
    void adopt_scene();
    void choose_mode_if_automatic();
    void take_readout();
    void set_array_parameter(const std::string& key, const std::string& text);
    std::string unsaved_work_of_scene();
    // Under a new name. An empty folder is the working one.
    bool save_into(const std::filesystem::path& folder);
    void run_frame(double frame_ms);

    std::span<const SceneInfo> scenes_;
    NextRun next_run_{host, switcher};
    ProgramDevice device_;
    InteropOptions options_;
    Size picture_;  // the last that the engine was asked for
    std::string device_name_;
    std::vector<std::string> obstacles_;
    const SceneInfo* scene_when_chosen_ = nullptr;  // what the automatic mode was measured for
    std::size_t bytes_when_chosen_ = 0;
    std::optional<SceneSetup> lost_setup_;

    Stopwatch frame_clock_;
    bool was_interrupted_ = false;  // by a rest or long work, so the time since the last frame says nothing
    FrameHistory history_;
    std::vector<Stat> readout_;
    FigureLog figures_;
    Histogram histogram_;
    std::vector<Stat> probe_;
    Rewind::Trace trace_;
    std::string hint_;
};

}  // namespace warpglass
