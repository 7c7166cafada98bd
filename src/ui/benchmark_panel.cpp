#include <algorithm>

#include "bench/columns.hpp"
#include "ui/file_dialogs.hpp"

namespace warpglass::ui {
namespace {

void sort_rows(std::vector<const bench::Row*>& rows, const std::vector<bench::Column>& columns) {
    const ImGuiTableSortSpecs* specs = ImGui::TableGetSortSpecs();
    if (specs == nullptr || specs->SpecsCount == 0) return;
    const bench::Column& column = columns.at(specs->Specs->ColumnIndex);
    std::ranges::stable_sort(rows, [&](const bench::Row* a, const bench::Row* b) {
        if (specs->Specs->SortDirection == ImGuiSortDirection_Descending) std::swap(a, b);
        return column.number ? column.number(*a) < column.number(*b) : column.text(*a) < column.text(*b);
    });
}

void draw_table(const bench::Report& report) {
    const FontScope font(Font::small);
    const std::vector<bench::Column> columns = bench::columns_for(report);
    constexpr ImGuiTableFlags flags = ImGuiTableFlags_Sortable | ImGuiTableFlags_SortTristate | ImGuiTableFlags_RowBg |
                                      ImGuiTableFlags_SizingStretchProp | ImGuiTableFlags_PadOuterX;
    if (columns.empty() || !ImGui::BeginTable("results", static_cast<int>(columns.size()), flags)) return;
    for (const bench::Column& column : columns) ImGui::TableSetupColumn(column.title.c_str());
    ImGui::TableHeadersRow();
    std::vector<const bench::Row*> rows;
    rows.reserve(report.rows.size());
    for (const bench::Row& row : report.rows) rows.push_back(&row);
    sort_rows(rows, columns);
    for (const bench::Row* row : rows) {
        for (const bench::Column& column : columns) {
            ImGui::TableNextColumn();
            text(column.text(*row), column.title == "mode" ? bench::colour_of_mode(row->mode) : colours::text,
                 Font::small);
        }
    }
    ImGui::EndTable();
}

void draw_progress(AppController& app, const bench::Runner& runner) {
    text("Measuring " + runner.activity());
    ImGui::ProgressBar(static_cast<float>(runner.progress()), {-em(6), 0});
    ImGui::SameLine();
    if (ImGui::Button("Cancel", {-FLT_MIN, 0})) app.benchmark.stop();
}

void draw_exports(AppController& app, FileDialogs& dialogs) {
    for (const auto& [title, extension] :
         {std::pair{"Save HTML...", ".html"}, {"Save JSON...", ".json"}, {"Save CSV...", ".csv"}}) {
        if (ImGui::Button(title)) dialogs.ask_to_save_report(extension);
        ImGui::SameLine();
    }
    text_at_right(bench::limits_text(app.benchmark.report().limits), colours::muted);
    if (!app.benchmark.saved_to().empty()) wrapped("Saved as " + app.benchmark.saved_to().string(), colours::accent);
}

}  // namespace

void draw_benchmark(AppController& app, FileDialogs& dialogs) {
    if (const bench::Runner* runner = app.benchmark.running()) {
        draw_progress(app, *runner);
    } else if (app.benchmark.report().rows.empty()) {
        text("No results. The Benchmark menu starts a run.", colours::muted);
    } else {
        wrapped(bench::advice(app.benchmark.report()), colours::accent, Font::bold);
        if (!app.benchmark.report().complete) text("The run was stopped early.", colours::warning);
        draw_exports(app, dialogs);
    }
    ImGui::Spacing();

    const bench::Report& report = app.benchmark.report();
    for (const bench::SizeChart& chart : bench::size_charts(report)) draw_size_chart(chart);
    for (const bench::Ranking& ranking : bench::scene_rankings(report)) draw_ranking(ranking);
    draw_table(report);
    for (const bench::Skipped& skipped : report.skipped) {
        wrapped(bench::skipped_text(skipped), skipped.failed ? colours::warning : colours::muted, Font::small);
    }
}

}  // namespace warpglass::ui
