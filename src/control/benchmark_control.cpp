#include "control/benchmark_control.hpp"

#include "bench/export.hpp"

namespace warpglass {

void BenchmarkControl::start(const std::function<bench::Plan(Engine&)>& plan) {
    if (host_.engine() == nullptr || runner_) return;
    if (host_.attempt([&] { runner_.emplace(plan(*host_.engine())); })) saved_to_.clear();
}

void BenchmarkControl::compare_modes() {
    start([](Engine& engine) { return bench::plan_comparison(engine); });
}

void BenchmarkControl::run_suites(const bench::Selection& selection) {
    start([&](Engine& engine) { return bench::plan_suites(engine.interop(), scenes_, selection); });
}

void BenchmarkControl::run_slice() {
    constexpr double slice_ms = 80;
    const bool survived = host_.attempt([&] {
        host_.engine()->finish();
        for (const Stopwatch slice; !runner_->done() && slice.milliseconds() < slice_ms;) runner_->advance();
    });
    if (!survived || runner_->done()) stop();
}

void BenchmarkControl::stop() {
    if (!runner_) return;
    report_ = runner_->report();
    runner_.reset();
    if (on_end) on_end(report_);
}

void BenchmarkControl::save_report(const std::filesystem::path& path) {
    host_.attempt([&] {
        bench::require_exportable(path);
        bench::export_report(report(), path);
        saved_to_ = std::filesystem::absolute(path);
        host_.tell_saved(saved_to_);
    });
}

}  // namespace warpglass
