// The results table as people read it: on the terminal, in the window and on the HTML page.
#pragma once

#include <functional>

#include "bench/report.hpp"

namespace warpglass::bench {

struct Column {
    std::string title;
    std::function<std::string(const Row&)> text;
    std::function<double(const Row&)> number{};  // empty for a column of words
};

// Leaves out columns that no row fills.
std::vector<Column> columns_for(const Report& report);

// "memory 3010 GB/s, bus 53 GB/s, round trip 0.33 ms"
std::string limits_text(const Limits& limits);

std::string skipped_text(const Skipped& skipped);

// The table, what was skipped, and the advice.
std::string to_text(const Report& report);

}  // namespace warpglass::bench
