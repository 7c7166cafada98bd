#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/options.hpp"
#include "app/write_failures.hpp"
#include "platform/atomic_file.hpp"
#include "recording/figure_log.hpp"
#include "recording/recorder.hpp"

namespace warpglass {

// What `render` writes while it runs: the numbered files of --save-every, the rows of --stats, and the recording.
// One that fails is given up, and the run goes on for as long as it has another file to write.
class RunResults {
public:
    // Throws InputError if the files cannot be written or would replace an input, and Error if ffmpeg cannot start.
    RunResults(Engine& engine, const Options& options, WriteFailures& failures);

    // Takes these steps, and draws a frame after the last. It also draws one before each save.
    void run_frame(int steps);
    // Adds the engine's picture to the recording, if there is one.
    void record_frame();
    int recorded_frames() const { return recorder_ ? recorder_->frames() : 0; }
    // The most steps that can be taken before something is due.
    std::int64_t steps_until_due() const;
    // Saves the state under a fresh name, if the run was to save a state or a simulation's data. Returns that name, or
    // an empty one.
    std::filesystem::path save_interrupted_state();
    // Keeps the rows and the recording so far. Returns false if nothing has been written.
    bool finish();

private:
    void write_due_results();
    void stop_if_all_have_failed() const;

    Engine& engine_;
    const Options& options_;
    WriteFailures& failures_;
    std::vector<std::string> numbered_saves_;
    std::optional<platform::AtomicFile> stats_;
    std::optional<Recorder> recorder_;
    FigureWriter figures_;
    bool has_written_ = false;
};

}  // namespace warpglass
