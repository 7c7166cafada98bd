#include "bench/report.hpp"

#include <algorithm>
#include <cmath>

#include "interop/mode_traits.hpp"

namespace warpglass::bench {

void relate_to_limits(Row& row, const Limits& limits) {
    const auto bound = [&](const char* limit, double min_ms) {
        if (!std::isfinite(min_ms) || min_ms / row.ms <= row.limit_share) return;
        row.limit = limit;
        row.limit_share = min_ms / row.ms;
    };
    if (row.suite == "scenes") return;  // a whole frame has no single bound
    bound("memory", row.bytes * 1e-6 / limits.copy_gb_per_s);
    if (row.suite != "transport" || row.backend != "cuda") return;
    if (const std::optional<Mode> mode = mode_named(row.mode); mode && traits_of(*mode).goes_through_host()) {
        bound("bus", row.bytes * 1e-6 / limits.bus_gb_per_s);
    } else {
        bound("round trip", limits.round_trip_ms);
    }
}

void compare(Report& report, const std::vector<Row>& earlier) {
    // Two runs differ by more than either run's own noise shows.
    constexpr double min_real_change = 0.05;
    for (Row& row : report.rows) {
        const auto old = std::ranges::find_if(earlier, [&](const Row& other) {
            return row.same_case(other) && row.backend == other.backend && row.mode == other.mode;
        });
        if (old == earlier.end()) continue;
        const double change = row.ms / old->ms - 1;
        row.change = change;
        row.change_is_real = std::abs(change) > std::max(min_real_change, row.noise + old->noise);
    }
}

}  // namespace warpglass::bench
