#include "bench/columns.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "bench/charts.hpp"

namespace warpglass::bench {
namespace {

std::string three_digits(double value) {
    return fmt::format("{:.{}f}", value, value >= 100 ? 0 : value >= 10 ? 1 : value >= 1 ? 2 : 3);
}

std::string rate_text(const Row& row) {
    if (row.rate < 1e6) return fmt::format("{} {}", three_digits(row.rate), row.unit);
    const int exponent = static_cast<int>(std::log10(row.rate)) / 3 * 3;
    return fmt::format("{}e{} {}", three_digits(row.rate / std::pow(10, exponent)), exponent, row.unit);
}

std::string limit_text(const Row& row) {
    return row.limit.empty() ? "" : fmt::format("{:.0f}% of {}", row.limit_share * 100, row.limit);
}

std::string change_text(const Row& row) {
    if (!row.change) return "";
    return fmt::format("{:+.1f}% {}", *row.change * 100,
                       !row.change_is_real ? "same"
                       : *row.change > 0   ? "SLOWER"
                                           : "FASTER");
}

// Blank where the number is negative.
Column number_column(const char* title, const std::function<double(const Row&)>& number) {
    return {title, [number](const Row& row) { return number(row) < 0 ? "" : three_digits(number(row)); }, number};
}

}  // namespace

std::vector<Column> columns_for(const Report& report) {
    std::vector<Column> columns{
        {"case", &Row::name},
        {"mode", [](const Row& row) { return row.mode == "none" ? "" : row.mode + (row.auto_ms ? " (auto)" : ""); }},
        number_column("ms", &Row::ms),
        number_column("p99", &Row::ms_p99),
        {"noise", [](const Row& row) { return fmt::format("{:.1f}%", row.noise * 100); }, &Row::noise},
        {"rate", rate_text, &Row::rate},
        number_column("GB/s", [](const Row& row) { return row.bytes > 0 ? row.gigabytes_per_second() : -1; }),
        {"limit", limit_text, &Row::limit_share}};
    for (const Stage stage : all_stages) {
        if (stage == Stage::swap) continue;  // there is none off-screen
        columns.push_back(
            number_column(name_of(stage), [stage](const Row& row) { return row.stages ? (*row.stages)[stage] : -1; }));
    }
    columns.push_back({"change", change_text, [](const Row& row) { return row.change.value_or(0); }});
    std::erase_if(columns, [&](const Column& column) {
        return std::ranges::all_of(report.rows, [&](const Row& row) { return column.text(row).empty(); });
    });
    return columns;
}

std::string limits_text(const Limits& limits) {
    std::vector<std::string> parts;
    if (limits.copy_gb_per_s > 0) parts.push_back("memory " + three_digits(limits.copy_gb_per_s) + " GB/s");
    if (limits.bus_gb_per_s > 0) parts.push_back("bus " + three_digits(limits.bus_gb_per_s) + " GB/s");
    if (limits.round_trip_ms > 0) parts.push_back("round trip " + three_digits(limits.round_trip_ms) + " ms");
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string skipped_text(const Skipped& skipped) {
    return fmt::format("{} {}{}: {}", skipped.failed ? "FAILED" : "Skipped", skipped.name,
                       skipped.mode == "none" ? "" : " in " + skipped.mode, skipped.reason);
}

std::string to_text(const Report& report) {
    std::vector<std::string> lines(report.rows.size() + 1);
    for (const Column& column : columns_for(report)) {
        std::vector<std::string> cells{column.title};
        for (const Row& row : report.rows) cells.push_back(column.text(row));
        const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
        for (std::size_t line = 0; line < lines.size(); ++line) {
            lines[line] += column.number ? fmt::format("{:>{}}  ", cells[line], width)
                                         : fmt::format("{:<{}}  ", cells[line], width);
        }
    }
    std::string text;
    for (const auto& [key, value] : report.machine) text += fmt::format("{:<13}{}\n", key, value);
    if (report.limits.copy_gb_per_s > 0) text += fmt::format("{:<13}{}\n", "limits", limits_text(report.limits));
    text += '\n';
    for (const std::string& line : lines) text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    text += '\n';
    for (const Skipped& skipped : report.skipped) text += skipped_text(skipped) + '\n';
    if (!report.complete) text += "The run was stopped early.\n";
    if (const std::string sentence = advice(report); !sentence.empty()) text += sentence + '\n';
    return text;
}

}  // namespace warpglass::bench
