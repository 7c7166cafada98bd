#pragma once

#include "bench/measurement.hpp"

namespace warpglass::bench {

// A variant is done when it has the least samples, and either its noise is small or its time is up.
struct Effort {
    std::size_t min_samples;
    std::size_t samples_to_trust_noise;
    double small_noise;
    double ms_per_variant;
};

inline constexpr Effort quick_effort{3, 5, 0.02, 80};
inline constexpr Effort full_effort{5, 20, 0.005, 700};

struct Plan {
    std::string backend;
    std::vector<Case> cases;
    Effort effort = full_effort;
    Report report{};  // the machine, and what is known not to run
};

// The cases of this suite measure the machine's limits, and make no rows.
inline constexpr std::string_view limits_suite = "limits";

// Works through a plan in small pieces, so that a window stays alive and either caller can stop between any two.
class Runner {
public:
    explicit Runner(Plan plan) : plan_(std::move(plan)) { plan_.report.complete = plan_.cases.empty(); }

    bool done() const { return plan_.report.complete; }
    // Throws only if CUDA is lost.
    void advance();

    double progress() const;
    std::string activity() const;
    // The finished cases.
    const Report& report() const { return plan_.report; }

private:
    bool is_settled(const Measurement& measurement) const;
    template <class Attempt>
    bool attempt(const std::string& mode, const Attempt& work);
    void finish_case();
    void record(Row row);

    Plan plan_;
    std::size_t case_ = 0;
    std::size_t started_ = 0;
    std::size_t turn_ = 0;
    std::vector<Measurement> measurements_;
};

}  // namespace warpglass::bench
