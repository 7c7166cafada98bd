#pragma once

#include "bench/case.hpp"
#include "bench/report.hpp"

namespace warpglass::bench {

// The samples of one variant. A sample is the mean of a short batch of runs.
class Measurement {
public:
    // Starts the workload and checks its output.
    explicit Measurement(const Variant& variant);

    const std::string& mode() const { return mode_; }
    std::size_t samples() const { return batch_means_.size(); }
    double noise() const;
    double spent_ms() const { return spent_ms_; }

    // The first call only warms up.
    void take_batch();
    Row summarise(const Case& measured, const std::string& backend);

private:
    double run_alone();

    std::string mode_;
    std::unique_ptr<Workload> workload_;
    std::string check_;
    double estimate_ms_ = 0;
    double spent_ms_ = 0;
    std::vector<double> batch_means_;
    std::vector<double> runs_;
};

}  // namespace warpglass::bench
