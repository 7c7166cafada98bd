#include "bench/charts.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace warpglass::bench {
namespace {

// A leader keeps its place until another mode takes this share of its time or less.
constexpr double clear_win = 0.95;

// "1920x1080" for image-1920x1080, "64K" for vertices-65536.
std::string size_label(const Row& row) {
    std::string size = row.name.substr(row.name.find('-') + 1);
    if (row.name.starts_with("image")) return size;
    const long count = std::stol(size);
    return count >= 1 << 20 ? fmt::format("{}M", count >> 20) : fmt::format("{}K", count >> 10);
}

Axis time_axis(const std::vector<const Row*>& rows) {
    const auto [fastest, slowest] = std::ranges::minmax(rows, {}, &Row::ms);
    Axis axis{fastest->ms / 1.3, slowest->ms * 1.3};
    for (int exponent = -3; exponent <= 4; ++exponent) {
        for (const double digit : {1, 2, 5}) {
            const double value = digit * std::pow(10, exponent);
            if (value >= axis.min && value <= axis.max) axis.ticks.push_back({value, fmt::format("{:g} ms", value)});
        }
    }
    return axis;
}

// Where the two modes' lines meet between two sizes, both axes being logarithmic.
double meeting_point(const Row& leader_before, const Row& rival_before, const Row& leader, const Row& rival) {
    const double behind = std::max(0.0, std::log(rival_before.ms / leader_before.ms));
    const double ahead = std::log(leader.ms / rival.ms);
    return leader_before.bytes * std::pow(leader.bytes / leader_before.bytes, behind / (behind + ahead));
}

using RowsByMode = std::map<std::string, const Row*>;

// In a near tie the advice agrees with `--mode auto`, not with the noise.
std::string first_among_equals(const RowsByMode& rows, const Row& best) {
    for (const auto& [mode, row] : rows) {
        if (row->auto_ms && best.ms >= row->ms * clear_win) return mode;
    }
    return best.mode;
}

// Walks down from the largest size, where the choice matters most, so that near ties below do not unseat its winner.
void find_crossovers(SizeChart& chart, const std::map<double, RowsByMode>& sizes) {
    const RowsByMode* larger = nullptr;
    std::string leader;
    for (auto size = sizes.rbegin(); size != sizes.rend(); ++size) {
        const RowsByMode& rows = size->second;
        const Row& best =
            *std::ranges::min_element(rows, {}, [](const auto& entry) { return entry.second->ms; })->second;
        const bool comparable = larger != nullptr && rows.contains(leader) && larger->contains(best.mode);
        if (larger == nullptr) leader = first_among_equals(rows, best);
        if (comparable && best.ms < rows.at(leader)->ms * clear_win) {
            const double bytes = meeting_point(*larger->at(leader), *larger->at(best.mode), *rows.at(leader), best);
            chart.crossovers.insert(chart.crossovers.begin(), {bytes, leader, size_label(*larger->at(leader))});
            leader = best.mode;
        }
        if (rows.contains(leader)) larger = &rows;
    }
    chart.first_best = leader;
}

SizeChart size_chart(std::string title, const std::vector<const Row*>& rows) {
    SizeChart chart{std::move(title)};
    std::map<double, RowsByMode> sizes;
    for (const Row* row : rows) {
        auto series = std::ranges::find(chart.series, row->mode, &Series::mode);
        if (series == chart.series.end()) series = chart.series.insert(series, {row->mode, {}});
        series->rows.push_back(row);
        if (row->mode != "textbook") sizes[row->bytes][row->mode] = row;
    }
    const auto [smallest, largest] = std::ranges::minmax(rows, {}, &Row::bytes);
    chart.bytes = {smallest->bytes / 1.5, largest->bytes * 1.5};
    for (const auto& [bytes, by_mode] : sizes)
        chart.bytes.ticks.push_back({bytes, size_label(*by_mode.begin()->second)});
    chart.milliseconds = time_axis(rows);
    find_crossovers(chart, sizes);
    return chart;
}

}  // namespace

double Axis::place(double value) const {
    return std::log(value / min) / std::log(max / min);
}

std::vector<SizeChart> size_charts(const Report& report) {
    std::vector<SizeChart> charts;
    for (const auto& [prefix, title] : {std::pair{"image-", "images"}, std::pair{"vertices-", "vertex buffers"}}) {
        std::vector<const Row*> rows;
        for (const Row& row : report.rows) {
            if (row.suite == "transport" && row.name.starts_with(prefix)) rows.push_back(&row);
        }
        if (!rows.empty()) charts.push_back(size_chart(title, rows));
    }
    return charts;
}

std::vector<Ranking> scene_rankings(const Report& report) {
    std::vector<Ranking> rankings;
    for (const Row& row : report.rows) {
        if (row.suite != "scenes") continue;
        if (rankings.empty() || rankings.back().title != row.name) rankings.push_back({row.name, {}});
        rankings.back().rows.push_back(&row);
    }
    for (Ranking& ranking : rankings) std::ranges::sort(ranking.rows, {}, &Row::ms);
    return rankings;
}

std::string advice(const Report& report) {
    std::vector<std::string> clauses;
    for (const SizeChart& chart : size_charts(report)) {
        std::string& clause = clauses.emplace_back(fmt::format("for {} use {}", chart.title, chart.first_best));
        for (const Crossover& crossover : chart.crossovers) {
            clause += fmt::format(", or {} from {} up", crossover.mode, crossover.first_size);
        }
    }
    for (const Ranking& ranking : clauses.empty() ? scene_rankings(report) : std::vector<Ranking>()) {
        const Row& best = *ranking.rows.front();
        const Row& worst = *ranking.rows.back();
        clauses.push_back(best.ms < worst.ms * clear_win
                              ? fmt::format("{} runs fastest in {}, {:.1f} times as fast as in {}", ranking.title,
                                            best.mode, worst.ms / best.ms, worst.mode)
                              : fmt::format("the mode hardly matters for {}", ranking.title));
    }
    return clauses.empty() ? "" : fmt::format("On this machine, {}.", fmt::join(clauses, "; "));
}

std::uint32_t colour_of_mode(std::string_view mode) {
    static const std::map<std::string_view, std::uint32_t> colours{{"copy", 0xf2777a}, {"zero-copy", 0xf5a65b},
                                                                   {"ring", 0xe6d25e}, {"interop", 0x45d6b5},
                                                                   {"p2p", 0xb99af5},  {"surface", 0x5cb3ff}};
    return colours.contains(mode) ? colours.at(mode) : 0x9aa4b5;
}

}  // namespace warpglass::bench
