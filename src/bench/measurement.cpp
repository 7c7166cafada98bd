#include "bench/measurement.hpp"

#include <algorithm>

#include "bench/statistics.hpp"
#include "core/stopwatch.hpp"

namespace warpglass::bench {
namespace {

constexpr double batch_ms = 12;
constexpr double warm_up_ms = 15;
constexpr int max_runs_in_a_batch = 32;
// Filling the pipeline takes three frames, which is too dear for frames slower than this.
constexpr double slowest_pipelined_ms = 20;
constexpr int lead_in_frames = 3;

std::optional<StageTimes> median_stage_times(Workload& workload, int frames) {
    std::array<std::vector<double>, all_stages.size()> samples;
    for (int frame = 0; frame < frames; ++frame) {
        const std::optional<StageTimes> times = workload.time_stages();
        if (!times) return std::nullopt;
        for (std::size_t stage = 0; stage < samples.size(); ++stage)
            samples[stage].push_back(times->milliseconds[stage]);
    }
    StageTimes medians;
    std::ranges::transform(samples, medians.milliseconds.begin(), median);
    return medians;
}

}  // namespace

Measurement::Measurement(const Variant& variant)
    : mode_(variant.mode), workload_(variant.start()), check_(workload_->check()) {}

double Measurement::noise() const {
    return bench::noise(batch_means_);
}

double Measurement::run_alone() {
    const Stopwatch stopwatch;
    workload_->run();
    workload_->finish();
    return stopwatch.milliseconds();
}

void Measurement::take_batch() {
    const Stopwatch total;
    workload_->activate();
    if (estimate_ms_ == 0) {
        do {
            estimate_ms_ = run_alone();
        } while (total.milliseconds() < warm_up_ms);
        return;
    }

    const bool pipelined = workload_->paces_itself() && estimate_ms_ < slowest_pipelined_ms;
    const int runs = std::clamp(static_cast<int>(batch_ms / estimate_ms_), pipelined ? 4 : 1, max_runs_in_a_batch);
    for (int frame = 0; pipelined && frame < lead_in_frames; ++frame) workload_->run();
    double sum = 0;
    Stopwatch stopwatch;
    for (int run = 0; run < runs; ++run) {
        workload_->run();
        if (!pipelined) workload_->finish();
        sum += runs_.emplace_back(stopwatch.lap());
    }
    workload_->finish();
    batch_means_.push_back(sum / runs);
    spent_ms_ += total.milliseconds();
}

Row Measurement::summarise(const Case& measured, const std::string& backend) {
    const double ms = median(batch_means_);
    workload_->activate();
    return {.suite = measured.suite,
            .name = measured.name,
            .backend = backend,
            .mode = mode_,
            .ms = ms,
            .ms_p99 = percentile(runs_, 0.99),
            .noise = noise(),
            .rate = measured.work / ms * 1e3,
            .unit = measured.unit,
            .bytes = measured.bytes,
            .samples = samples(),
            .check = check_,
            .stages = median_stage_times(*workload_, std::clamp(static_cast<int>(batch_ms / ms), 1, 9))};
}

}  // namespace warpglass::bench
