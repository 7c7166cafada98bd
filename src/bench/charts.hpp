// What the window and the HTML page both draw, and what follows from it.
#pragma once

#include <cstdint>

#include "bench/report.hpp"

namespace warpglass::bench {

// Logarithmic.
struct Axis {
    struct Tick {
        double value;
        std::string label;
    };

    double min = 0;
    double max = 0;
    std::vector<Tick> ticks{};

    // From 0 to 1.
    double place(double value) const;
};

struct Series {
    std::string mode;
    std::vector<const Row*> rows;  // by size
};

// From this size on, another mode is clearly faster.
struct Crossover {
    double bytes;
    std::string mode;
    std::string first_size;  // the first measured size beyond it
};

// Frame time against size.
struct SizeChart {
    std::string title;
    Axis bytes{};
    Axis milliseconds{};
    std::vector<Series> series{};
    std::string first_best{};
    std::vector<Crossover> crossovers{};
};

// Frame time by mode, fastest first.
struct Ranking {
    std::string title;
    std::vector<const Row*> rows;
};

// Both point into the report.
std::vector<SizeChart> size_charts(const Report& report);
std::vector<Ranking> scene_rankings(const Report& report);

// One sentence; empty if the report compares no modes.
std::string advice(const Report& report);

// 0xRRGGBB
std::uint32_t colour_of_mode(std::string_view mode);

}  // namespace warpglass::bench
