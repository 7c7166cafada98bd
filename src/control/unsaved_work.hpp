#pragma once

#include "engine/engine.hpp"

namespace warpglass {

// The parameter's text if it is a transfer function that the user drew; otherwise empty.
std::string drawn_transfer(const Settings& settings);

// What the running scene holds that neither a file nor a fresh start would give back.
class UnsavedWork {
public:
    // From a start or a save. `inherited` describes what a scene that was brought back already held.
    void restart(Engine& engine, std::string inherited = {});
    void add_run_time(double milliseconds) { run_ms_ += milliseconds; }

    // "your edits", or the like. Empty if there is nothing, as for any built-in demo that was only watched.
    std::string describe(Engine& engine) const;

private:
    std::uint64_t saved_edits_ = 0;
    std::string saved_transfer_;
    std::uint64_t saved_bad_values_ = 0;
    double run_ms_ = 0;
    std::string inherited_;
};

}  // namespace warpglass
