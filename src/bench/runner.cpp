#include "bench/runner.hpp"

#include <algorithm>

#include "core/stopwatch.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass::bench {

bool Runner::is_settled(const Measurement& measurement) const {
    const Effort& effort = plan_.effort;
    if (measurement.samples() < effort.min_samples) return false;
    if (measurement.spent_ms() >= effort.ms_per_variant) return true;
    return measurement.samples() >= effort.samples_to_trust_noise && measurement.noise() <= effort.small_noise;
}

// A variant that fails gets a reason instead of a row.
template <class Attempt>
bool Runner::attempt(const std::string& mode, const Attempt& work) {
    try {
        work();
        return true;
    } catch (const Error& error) {
        if (is_sticky(error)) throw;
        const bool too_large = dynamic_cast<const OutOfMemory*>(&error) != nullptr;
        plan_.report.skipped.push_back({plan_.cases[case_].name, mode, error.what(), !too_large});
        return false;
    }
}

void Runner::advance() {
    if (done()) return;
    const Case& current = plan_.cases[case_];
    if (started_ < current.variants.size()) {
        const Variant& variant = current.variants[started_++];
        attempt(variant.mode, [&] { measurements_.emplace_back(variant); });
        return;
    }
    for (std::size_t tries = 0; tries < measurements_.size(); ++tries) {
        const auto next = measurements_.begin() + static_cast<std::ptrdiff_t>(turn_++ % measurements_.size());
        if (is_settled(*next)) continue;
        if (!attempt(next->mode(), [&] { next->take_batch(); })) measurements_.erase(next);
        return;
    }
    finish_case();
}

void Runner::finish_case() {
    Case& current = plan_.cases[case_];
    std::vector<Row> rows;
    for (Measurement& measurement : measurements_) {
        attempt(measurement.mode(), [&] { rows.push_back(measurement.summarise(current, plan_.backend)); });
    }
    measurements_.clear();
    if (current.choose_automatically) {
        attempt("auto", [&] {
            const Stopwatch stopwatch;
            const auto chosen = std::ranges::find(rows, current.choose_automatically(), &Row::mode);
            if (chosen != rows.end()) chosen->auto_ms = stopwatch.milliseconds();
        });
    }
    for (Row& row : rows) record(std::move(row));
    started_ = turn_ = 0;
    plan_.report.complete = ++case_ == plan_.cases.size();
}

void Runner::record(Row row) {
    Limits& limits = plan_.report.limits;
    if (row.suite != limits_suite) {
        relate_to_limits(row, limits);
        plan_.report.rows.push_back(std::move(row));
    } else if (row.name == "round trip") {
        limits.round_trip_ms = row.ms;
    } else {
        (row.name == "bus" ? limits.bus_gb_per_s : limits.copy_gb_per_s) = row.gigabytes_per_second();
    }
}

double Runner::progress() const {
    if (done()) return 1;
    double settled = 0;
    for (const Measurement& measurement : measurements_) {
        settled += is_settled(measurement) ? 1 : std::min(0.9, measurement.spent_ms() / plan_.effort.ms_per_variant);
    }
    const auto variants = static_cast<double>(std::max<std::size_t>(1, plan_.cases[case_].variants.size()));
    return (static_cast<double>(case_) + settled / variants) / static_cast<double>(plan_.cases.size());
}

std::string Runner::activity() const {
    return done() ? "" : plan_.cases[case_].suite + ": " + plan_.cases[case_].name;
}

}  // namespace warpglass::bench
