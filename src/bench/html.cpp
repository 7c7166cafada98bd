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

std::string svg_of(const LineChart& chart) {
    std::string svg;
    for (const auto& [from, to, width, rgb, hint] : chart.lines) {
        svg += fmt::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke-width="{:.1f}" stroke="#{:06x}">{}</path>)",
                           from.x, from.y, to.x, to.y, width, rgb, hint.empty() ? "" : "<title>" + hint + "</title>");
    }
    for (const auto& [at, anchor, words] : chart.labels) {
        svg += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" dy="{:.2f}em" text-anchor="{}">{}</text>)", at.x, at.y,
                           0.85 - anchor.y,
                           anchor.x == 0   ? "start"
                           : anchor.x == 1 ? "end"
                                           : "middle",
                           escaped(words));
    }
    return svg;
}

std::string size_figure(const SizeChart& chart) {
    std::string legend;
    for (const Series& series : chart.series) {
        legend += fmt::format(R"(<span style="color:#{:06x}">&#9679; {}</span> )", colour_of_mode(series.mode),
                              escaped(series.mode));
    }
    return fmt::format("<h2>Frame time: {}</h2><p class=\"legend\">{}</p>\n<svg viewBox=\"0 0 900 380\">{}</svg>\n",
                       chart.title, legend, svg_of(chart.lay_out({890, 380}, 15)));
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
