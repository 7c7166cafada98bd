// The sentence that sums up a report's charts.
#include <fmt/ranges.h>

#include <algorithm>

#include "bench/charts.hpp"

namespace warpglass::bench {
namespace {

// "a", "a and b", "a, b and c"
std::string listed(const std::vector<std::string>& words, const char* conjunction) {
    if (words.size() == 1) return words.front();
    return fmt::format("{} {} {}", fmt::join(words.begin(), words.end() - 1, ", "), conjunction, words.back());
}

std::string choice_among(const std::vector<std::string>& modes) {
    return listed(modes, "or") + (modes.size() > 1 ? " (a tie)" : "");
}

std::string clause_for_ties(const SizeChart& chart) {
    std::vector<std::string> exceptions;
    exceptions.reserve(chart.decided.size());
    for (const auto& [size, modes] : chart.decided)
        exceptions.push_back(fmt::format("{} {} at {}", listed(modes, "and"), modes.size() > 1 ? "win" : "wins", size));
    return "the modes tie for " + chart.title +
           (exceptions.empty() ? "" : ", except that " + listed(exceptions, "and"));
}

std::string clause_for(const SizeChart& chart) {
    // A few sizes say nothing of the others, and may well be noise.
    if (chart.tied_sizes > chart.decided.size()) return clause_for_ties(chart);
    std::string clause = fmt::format("for {} use {}", chart.title, choice_among(chart.first_best));
    for (const Crossover& crossover : chart.crossovers)
        clause += fmt::format(", then {} from {} up", choice_among(crossover.modes), crossover.first_size);
    return clause;
}

std::string clause_for(const Ranking& ranking) {
    const Row& best = *ranking.rows.front();
    if (ranking.rows.size() == 1) return fmt::format("only {} was measured for {}", best.mode, ranking.title);
    if (ranking.fastest.size() == ranking.rows.size()) return "the modes tie for " + ranking.title;
    std::vector<std::string> modes(ranking.fastest.size());
    std::ranges::transform(ranking.fastest, modes.begin(), &Row::mode);
    const Row* worst = *std::find_if(ranking.rows.rbegin(), ranking.rows.rend(),
                                     [&](const Row* row) { return !ranking.is_fastest(*row); });
    return fmt::format("{} runs fastest in {}{}, {:.1f} times as fast as in {}", ranking.title, listed(modes, "and"),
                       modes.size() > 1 ? " (a tie)" : "", worst->ms / best.ms, worst->mode);
}

}  // namespace

std::string advice(const Report& report) {
    std::vector<std::string> clauses;
    for (const SizeChart& chart : size_charts(report)) clauses.push_back(clause_for(chart));
    if (clauses.empty()) {
        for (const Ranking& ranking : scene_rankings(report)) clauses.push_back(clause_for(ranking));
    }
    return clauses.empty() ? "" : fmt::format("On this machine, {}.", fmt::join(clauses, "; "));
}

}  // namespace warpglass::bench
