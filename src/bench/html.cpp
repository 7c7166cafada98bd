#include <fmt/format.h>

#include "bench/charts.hpp"
#include "bench/columns.hpp"
#include "bench/export.hpp"
#include "core/embedded.hpp"

namespace warpglass::bench {
namespace {

std::string escaped(std::string_view text) {
    std::string html;
    for (const char letter : text) {
        const bool special = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
        html += special ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
    }
    return html;
}

std::string size_figure(const SizeChart& chart) {
    constexpr int left = 70;
    constexpr int right = 890;
    constexpr int top = 24;
    constexpr int bottom = 350;
    const auto x = [&](double bytes) { return std::lround(left + chart.bytes.place(bytes) * (right - left)); };
    const auto y = [&](double ms) { return std::lround(bottom - chart.milliseconds.place(ms) * (bottom - top)); };

    std::string svg;
    for (const Axis::Tick& tick : chart.milliseconds.ticks) {
        svg += fmt::format(
            R"(<path class="grid" d="M{0} {2}H{1}"/><text x="{0}" y="{2}" dx="-8" dy="4" text-anchor="end">{3}</text>)",
            left, right, y(tick.value), tick.label);
    }
    for (const Axis::Tick& tick : chart.bytes.ticks) {
        svg += fmt::format(
            R"(<path class="grid" d="M{0} {1}V{2}"/><text x="{0}" y="{2}" dy="18" text-anchor="middle">{3}</text>)",
            x(tick.value), top, bottom, tick.label);
    }
    for (const Crossover& crossover : chart.crossovers) {
        svg +=
            fmt::format(R"(<path class="crossover" d="M{0} {1}V{2}"/><text x="{0}" y="{1}" dy="-6">{3} &#8594;</text>)",
                        x(crossover.bytes), top, bottom, escaped(crossover.caption()));
    }
    std::string legend;
    for (const Series& series : chart.series) {
        const std::string colour = fmt::format("#{:06x}", colour_of_mode(series.mode));
        std::string points;
        for (const Row* row : series.rows) {
            points += fmt::format("{},{} ", x(row->bytes), y(row->ms));
            svg += fmt::format(R"(<path class="interval" d="M{0} {1}m-4 0h8m-4 0V{2}m-4 0h8" stroke="{3}"/>)",
                               x(row->bytes), y(row->ms_low()), y(row->ms_high()), colour);
            svg += fmt::format(R"(<circle cx="{}" cy="{}" r="3" fill="{}"><title>{:.3f} ± {:.3f} ms</title></circle>)",
                               x(row->bytes), y(row->ms), colour, row->ms, row->ms * row->noise);
        }
        svg += fmt::format(R"(<polyline points="{}" stroke="{}"/>)", points, colour);
        legend += fmt::format(R"(<span style="color:{}">&#9679; {}</span> )", colour, escaped(series.mode));
    }
    return fmt::format("<h2>Frame time: {}</h2><p class=\"legend\">{}</p>\n<svg viewBox=\"0 0 900 380\">{}</svg>\n",
                       chart.title, legend, svg);
}

// The frame time with its interval, over the stack of stages.
std::string row_bars(const Ranking& ranking, const Row& row) {
    const auto percent = [&](double ms) { return 100 * ms / ranking.full_scale_ms; };
    std::string html = fmt::format(R"(<div><p><i style="width:{:.2f}%;background:#{:06x}"></i>)"
                                   R"(<i class="interval" style="left:{:.2f}%;width:{:.2f}%"></i></p><p>)",
                                   percent(row.ms), colour_of_mode(row.mode), percent(row.ms_low()),
                                   percent(row.ms_high() - row.ms_low()));
    for (const Stage stage : ranking.stages) {
        const double ms = row.stages.value_or(StageTimes{})[stage];
        html += fmt::format(R"(<i style="width:{:.2f}%;background:#{:06x}" title="{} {:.3f} ms"></i>)", percent(ms),
                            colour_of_stage(stage), name_of(stage), ms);
    }
    return html + "</p></div>";
}

std::string ranking_figure(const Ranking& ranking) {
    std::string html = fmt::format(R"(<h2>{}</h2><p class="key">{})", escaped(ranking.title), ranking_key);
    for (const Stage stage : ranking.stages)
        html += fmt::format(R"( <i style="background:#{:06x}"></i>{})", colour_of_stage(stage), name_of(stage));
    html += R"(</p><div class="bars">)";
    for (const Row* row : ranking.rows) {
        html += fmt::format("<span>{}</span>{}<span>{}</span>", escaped(row->mode), row_bars(ranking, *row),
                            ranking.caption(*row));
    }
    return html + "</div>\n";
}

std::string results_table(const Report& report) {
    const std::vector<Column> columns = columns_for(report);
    const auto kind = [](const Column& column) { return column.number ? "number" : "word"; };
    std::string html = "<h2>Results</h2><table><tr>";
    for (const Column& column : columns) html += fmt::format(R"(<th class="{}">{}</th>)", kind(column), column.title);
    for (const Row& row : report.rows) {
        html += "</tr>\n<tr>";
        for (const Column& column : columns)
            html += fmt::format(R"(<td class="{}">{}</td>)", kind(column), escaped(column.text(row)));
    }
    return html + "</tr></table>\n";
}

}  // namespace

std::string to_html(const Report& report) {
    std::string html = fmt::format(
        "<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>Warpglass benchmark</title>\n"
        "<style>\n{}</style>\n<h1>Warpglass benchmark</h1><p class=\"advice\">{}</p>\n",
        embedded_file("assets/report.css"), escaped(advice(report)));
    if (!report.complete) html += "<p>The run was stopped early.</p>\n";
    html += "<dl>";
    for (const auto& [key, value] : report.machine) html += fmt::format("<dt>{}</dt><dd>{}</dd>", key, escaped(value));
    if (report.limits.copy_gb_per_s > 0) html += fmt::format("<dt>limits</dt><dd>{}</dd>", limits_text(report.limits));
    html += "</dl>\n";
    for (const SizeChart& chart : size_charts(report)) html += size_figure(chart) + ranking_figure(chart.largest);
    for (const Ranking& ranking : scene_rankings(report)) html += ranking_figure(ranking);
    html += results_table(report);
    for (const Skipped& skipped : report.skipped) html += fmt::format("<p>{}</p>\n", escaped(skipped_text(skipped)));
    return html + "</html>\n";
}

}  // namespace warpglass::bench
