#include "bench/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "bench/ties.hpp"
#include "interop/mode_traits.hpp"

namespace warpglass::bench {
namespace {

// "1920x1080" for image-1920x1080, "64K" for vertices-65536.
std::string size_label(const Row& row) {
    std::string size = row.name.substr(row.name.find('-') + 1);
    if (row.name.starts_with("image")) return size;
    const long count = std::stol(size);
    return count >= 1 << 20 ? fmt::format("{}M", count >> 20) : fmt::format("{}K", count >> 10);
}

Interval time_range(const std::vector<const Row*>& rows) {
    const auto [fastest, slowest] = std::ranges::minmax(rows, {}, &Row::ms);
    // An axis that spans this ratio has two ticks at least, and does not make much of a small difference.
    constexpr double min_span = 5.1;
    const double margin = std::max(1.3, std::sqrt(min_span * fastest->ms / slowest->ms));
    return {fastest->ms / margin, slowest->ms * margin};
}

// Where the two modes' lines meet between two sizes, both axes being logarithmic.
double meeting_point(const Row& leader_before, const Row& rival_before, const Row& leader, const Row& rival) {
    const double behind = std::max(0.0, std::log(rival_before.ms / leader_before.ms));
    const double ahead = std::max(0.0, std::log(leader.ms / rival.ms));
    const double share = behind + ahead > 0 ? behind / (behind + ahead) : 0.5;
    return leader_before.bytes * std::pow(leader.bytes / leader_before.bytes, share);
}

using Rows = std::vector<const Row*>;

// The textbook loop is drawn for comparison, but nobody can choose it.
bool is_buffer_mode(const Row* row) {
    return mode_named(row->mode).has_value();
}

Ranking rank(std::string title, Rows rows) {
    std::ranges::stable_sort(rows, {}, &Row::ms);
    Ranking ranking{std::move(title), rows, fastest_rows(rows)};
    for (const Row* row : rows) {
        const auto stages = row->stages.value_or(StageTimes{}).milliseconds;
        ranking.full_scale_ms =
            std::max({ranking.full_scale_ms, row->ms_high(), std::accumulate(stages.begin(), stages.end(), 0.0)});
    }
    for (const Stage stage : all_stages) {
        if (std::ranges::any_of(rows, [&](const Row* row) { return row->stages && (*row->stages)[stage] > 0; }))
            ranking.stages.push_back(stage);
    }
    return ranking;
}

const Row* row_of(const Rows& rows, const std::string& mode) {
    const auto found = std::ranges::find(rows, mode, &Row::mode);
    return found == rows.end() ? nullptr : *found;
}

// In the usual order of speed, so that noise does not reorder a tie.
std::vector<std::string> fastest_modes(const Rows& rows) {
    const Rows fastest = fastest_rows(rows);
    std::vector<std::string> modes;
    for (const Mode mode : modes_fastest_first) {
        if (std::string name(name_of(mode)); row_of(fastest, name) != nullptr) modes.push_back(std::move(name));
    }
    return modes;
}

// Walks down from the largest size, where the choice matters most, and keeps the modes that have been among the fastest
// at every size. A crossover is where the last of them is clearly beaten.
void find_crossovers(SizeChart& chart, const std::map<double, Rows>& sizes) {
    const Rows* larger = &sizes.rbegin()->second;
    std::vector<std::string> leaders = fastest_modes(*larger);
    for (auto size = std::next(sizes.rbegin()); size != sizes.rend(); ++size) {
        const Rows& rows = size->second;
        const auto leader =
            std::ranges::find_if(leaders, [&](const std::string& mode) { return row_of(rows, mode) != nullptr; });
        if (leader == leaders.end()) continue;  // none was measured at this size
        const std::vector<std::string> fastest = fastest_modes(rows);
        std::vector<std::string> unbeaten = leaders;
        std::erase_if(unbeaten, [&](const std::string& mode) { return std::ranges::count(fastest, mode) == 0; });
        if (unbeaten.empty()) {
            const Row& rival = *row_of(rows, fastest.front());
            const Row& above = *row_of(*larger, *leader);
            const Row* rival_above = row_of(*larger, rival.mode);
            const double bytes = rival_above != nullptr
                                     ? meeting_point(above, *rival_above, *row_of(rows, *leader), rival)
                                     : std::sqrt(above.bytes * rival.bytes);
            chart.crossovers.insert(chart.crossovers.begin(), {bytes, leaders, size_label(above)});
        }
        leaders = unbeaten.empty() ? fastest : unbeaten;
        larger = &rows;
    }
    chart.first_best = leaders;
}

SizeChart size_chart(std::string title, const std::vector<const Row*>& rows) {
    SizeChart chart{std::move(title)};
    std::map<double, Rows> sizes;
    for (const Row* row : rows) {
        auto series = std::ranges::find(chart.series, row->mode, &Series::mode);
        if (series == chart.series.end()) series = chart.series.insert(series, {row->mode, {}});
        series->rows.push_back(row);
        if (is_buffer_mode(row)) sizes[row->bytes].push_back(row);
    }
    const auto [smallest, largest] = std::ranges::minmax(rows, {}, &Row::bytes);
    chart.bytes = {smallest->bytes / 1.5, largest->bytes * 1.5};
    for (const auto& [bytes, at_size] : sizes) {
        const std::string label = size_label(*at_size.front());
        chart.sizes.ticks.push_back({bytes, label});
        if (std::vector<std::string> fastest = fastest_modes(at_size); fastest.size() < at_size.size()) {
            chart.decided.push_back({label, std::move(fastest)});
        } else if (at_size.size() > 1) {
            ++chart.tied_sizes;
        }
    }
    chart.milliseconds = time_range(rows);
    find_crossovers(chart, sizes);
    chart.largest =
        rank(fmt::format("Stages: {} at {}", chart.title, chart.sizes.ticks.back().label), sizes.rbegin()->second);
    return chart;
}

}  // namespace

LineChart SizeChart::lay_out(glm::vec2 size, float em) const {
    const AxisScale up{milliseconds, true};
    LineChart chart({4 * em, 1.3F * em, size.x, size.y - 1.5F * em}, em, {bytes, true}, up);
    // Within one decade the ticks are evenly stepped, and so crowd together at the top.
    Ticks times = ticks_for(up, milliseconds.high > 10 * milliseconds.low ? 12 : 6);
    for (Tick& tick : times.ticks) tick.label += tick.label.empty() ? "" : " ms";
    chart.add_grid(sizes, times);
    for (const Crossover& crossover : crossovers) chart.add_mark(crossover.bytes, 0x8b95a7, crossover.caption() + " →");
    for (const auto& [mode, rows] : series) {
        std::vector<glm::dvec2> points;
        for (const Row* row : rows) {
            chart.add_error_bar(points.emplace_back(row->bytes, row->ms), {row->ms_low(), row->ms_high()},
                                colour_of_mode(mode), fmt::format("{:.3f} ± {:.3f} ms", row->ms, row->ms * row->noise));
        }
        chart.add_curve(points, colour_of_mode(mode));
    }
    return chart;
}

bool Ranking::is_fastest(const Row& row) const {
    return std::ranges::count(fastest, &row) != 0;
}

std::string Ranking::caption(const Row& row) const {
    const char* place = rows.size() == 1 || !is_fastest(row) ? "" : fastest.size() == 1 ? " · fastest" : " · tied";
    return fmt::format("{:.0f} FPS · {:.2f} ± {:.2f} ms{}", row.rate, row.ms, row.ms * row.noise, place);
}

std::string Crossover::caption() const {
    return modes.size() == 1 ? modes.front() + " wins" : fmt::format("{} modes tie", modes.size());
}

std::vector<SizeChart> size_charts(const Report& report) {
    std::vector<SizeChart> charts;
    for (const auto& [prefix, title] : {std::pair{"image-", "images"}, std::pair{"vertices-", "vertex buffers"}}) {
        std::vector<const Row*> rows;
        for (const Row& row : report.rows) {
            if (row.suite == "transport" && row.name.starts_with(prefix)) rows.push_back(&row);
        }
        if (std::ranges::any_of(rows, is_buffer_mode)) charts.push_back(size_chart(title, rows));
    }
    return charts;
}

std::vector<Ranking> scene_rankings(const Report& report) {
    std::vector<Ranking> rankings;
    for (const Row& row : report.rows) {
        if (row.suite != "scenes") continue;
        if (rankings.empty() || rankings.back().title != row.name) rankings.push_back({row.name});
        rankings.back().rows.push_back(&row);
    }
    for (Ranking& ranking : rankings) ranking = rank(ranking.title, ranking.rows);
    return rankings;
}

std::uint32_t colour_of_mode(std::string_view mode) {
    const std::optional<Mode> known = mode_named(mode);
    return known ? traits_of(*known).colour : 0x9aa4b5;
}

std::uint32_t colour_of_stage(Stage stage) {
    // The modes have light colours, so these are deep ones, and white for the transfer.
    constexpr std::array<std::uint32_t, all_stages.size()> colours{0x5f9432, 0xbf3f94, 0x4a5ad4,
                                                                   0xf0ece2, 0x96602e, 0x566074};
    return colours.at(static_cast<std::size_t>(stage));
}

}  // namespace warpglass::bench
