#pragma once

#include "bench/plans.hpp"
#include "control/engine_host.hpp"

namespace warpglass {

// Runs benchmarks in slices between the window's frames, and keeps the last report.
class BenchmarkControl {
public:
    BenchmarkControl(EngineHost& host, std::span<const SceneInfo> scenes) : host_(host), scenes_(scenes) {}

    void compare_modes();
    void run_suites(const bench::Selection& selection);
    void run_slice();
    void stop();
    // Null unless one is running.
    const bench::Runner* running() const { return runner_ ? &*runner_ : nullptr; }
    // So far, or of the last run.
    const bench::Report& report() const { return runner_ ? runner_->report() : report_; }

    void save_report(const std::filesystem::path& path);
    // Where this report was last saved; empty if it has not been.
    const std::filesystem::path& saved_to() const { return saved_to_; }

    std::function<void(const bench::Report&)> on_end;

private:
    void start(const std::function<bench::Plan(Engine&)>& plan);

    EngineHost& host_;
    std::span<const SceneInfo> scenes_;
    std::optional<bench::Runner> runner_;
    bench::Report report_;
    std::filesystem::path saved_to_;
};

}  // namespace warpglass
