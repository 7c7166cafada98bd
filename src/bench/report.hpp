#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/stages.hpp"

namespace warpglass::bench {

// docs/benchmark.md defines each field.
struct Row {
    std::string suite;
    std::string name;
    std::string backend;
    std::string mode;
    double ms = 0;
    double ms_p99 = 0;
    double noise = 0;
    double rate = 0;
    std::string unit{};
    double bytes = 0;
    std::size_t samples = 0;
    std::string check{};
    std::optional<StageTimes> stages{};
    std::string limit{};  // what bounds this row; empty if nothing measured does
    double limit_share = 0;
    std::optional<double> auto_ms{};  // set on the mode that auto chose: how long the choice took
    std::optional<double> change{};   // of ms, as a fraction, from an earlier run
    bool change_is_real = false;

    // The ends of the confidence interval of ms.
    double ms_low() const { return noise < 1 ? ms * (1 - noise) : 0; }
    double ms_high() const { return ms * (1 + noise); }
    double gigabytes_per_second() const { return bytes / ms * 1e-6; }
    bool same_case(const Row& other) const { return suite == other.suite && name == other.name; }
};

struct Skipped {
    std::string name;
    std::string mode;
    std::string reason;
    bool failed = false;  // as opposed to not fitting this machine
};

// Zero where not measured.
struct Limits {
    double copy_gb_per_s = 0;  // bytes read plus bytes written
    double bus_gb_per_s = 0;
    double round_trip_ms = 0;
};

struct Report {
    std::vector<std::pair<std::string, std::string>> machine;
    Limits limits;
    std::vector<Row> rows;
    std::vector<Skipped> skipped;
    bool complete = false;
};

// Names the limit that bounds a row, and the share of it that the row reaches.
void relate_to_limits(Row& row, const Limits& limits);

// Marks each row that the earlier run has too.
void compare(Report& report, const std::vector<Row>& earlier);

}  // namespace warpglass::bench
