#pragma once

#include "app/options.hpp"
#include "engine/figure_log.hpp"
#include "platform/atomic_file.hpp"

namespace warpglass {

// What `render` writes while it runs: the numbered files of --save-every, and the rows of --stats.
class RunResults {
public:
    // Throws InputError if the files cannot be written, or would mix with an earlier run's.
    RunResults(Engine& engine, const Options& options);

    // Takes these steps, and draws a frame after the last. It also draws one before each save.
    void run_frame(int steps);
    // The most steps that can be taken before something is due.
    std::int64_t steps_until_due() const;
    // Keeps the rows so far. Returns false if nothing has been written.
    bool finish();

private:
    Engine& engine_;
    const Options& options_;
    std::optional<platform::AtomicFile> stats_;
    FigureWriter figures_;
    bool has_written_ = false;
};

}  // namespace warpglass
