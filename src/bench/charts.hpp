// What the window and the HTML page both draw, and what follows from it.
#pragma once

#include <cstdint>

#include "bench/report.hpp"
#include "views/legend/line_chart.hpp"

namespace warpglass::bench {

struct Series {
    std::string mode;
    std::vector<const Row*> rows;  // by size
};

// Frame time and stages by mode, on one linear scale from 0.
struct Ranking {
    std::string title;
    std::vector<const Row*> rows{};     // fastest first
    std::vector<const Row*> fastest{};  // those that tie for first place
    double full_scale_ms = 0;           // holds every interval and every stack of stages
    std::vector<Stage> stages{};        // those that take time in some row

    bool is_fastest(const Row& row) const;
    // "459 FPS · 2.18 ± 0.07 ms · tied"
    std::string caption(const Row& row) const;
};

// Explains the two bars of each row in a ranking.
inline constexpr const char* ranking_key =
    "Frame time with its 95% interval; under it, the stages of a frame run alone:";

// Below this size, each mode that is best above it is clearly slower than another.
struct Crossover {
    double bytes;
    std::vector<std::string> modes;  // the best above it; several if they tie
    std::string first_size;          // the first measured size beyond it

    // "surface wins", or "3 modes tie"
    std::string caption() const;
};

// A size at which some mode is clearly slower than another.
struct DecidedSize {
    std::string size;
    std::vector<std::string> modes;  // the fastest; several if they tie
};

// Frame time against size.
struct SizeChart {
    // Within a box of this size, at (0, 0).
    LineChart lay_out(glm::vec2 size, float em) const;

    std::string title;
    Interval bytes{}, milliseconds{};
    Ticks sizes{};
    std::vector<Series> series{};
    std::vector<std::string> first_best{};  // below the first crossover; several if they tie
    std::vector<Crossover> crossovers{};
    std::vector<DecidedSize> decided{};
    std::size_t tied_sizes = 0;  // at which several modes ran, and all tie
    Ranking largest{};           // the modes at the largest size
};

// Both point into the report.
std::vector<SizeChart> size_charts(const Report& report);
std::vector<Ranking> scene_rankings(const Report& report);

// One sentence; empty if the report compares no modes.
std::string advice(const Report& report);

// 0xRRGGBB. No stage shares a colour with a mode, so that a colour means one thing.
std::uint32_t colour_of_mode(std::string_view mode);
std::uint32_t colour_of_stage(Stage stage);

}  // namespace warpglass::bench
