// The parts of the interface. Each draws into the current ImGui window.
#pragma once

#include "bench/charts.hpp"
#include "control/app_controller.hpp"
#include "ui/cards.hpp"
#include "ui/deferred_actions.hpp"
#include "ui/theme.hpp"

namespace warpglass::ui {

class FileDialogs;

// FPS, the frame-time graph and the stage bar.
void draw_timing(const AppController& app);
// FPS and the frame time, on one line.
void draw_timing_line(const AppController& app);
void draw_stage_table(const StageTimes& stages);
void draw_mode_switch(AppController& app, DeferredActions& later);
// FPS, the frame time and the mode switch, on two lines.
void draw_compact_timing_and_modes(AppController& app, DeferredActions& later);
// One item for each scene, in a menu or a combo.
void draw_scene_choices(AppController& app, DeferredActions& later);
// Progress, advice, charts and the table.
void draw_benchmark(AppController& app, FileDialogs& dialogs);
// The chart must have been laid out within a box of this size, at (0, 0).
void draw_line_chart(const LineChart& chart, ImVec2 size);
// The stages from left to right, in a box whose width stands for `full_scale_ms`.
void draw_stage_stack(const StageTimes& stages, double full_scale_ms, ImVec2 corner, ImVec2 size);
void draw_size_chart(const bench::SizeChart& chart);
void draw_ranking(const bench::Ranking& ranking);
void draw_histogram(const Histogram& histogram, ImVec2 size);
// There must be at least one value.
void draw_figure_chart(const std::vector<std::int64_t>& steps, std::span<const std::vector<double>> curves, ImVec2 size,
                       const std::string& step_name);
// The readout, hints, notices and progress that float over the scene.
void draw_status_cards(AppController& app, Area scene_area, bool with_readout);

}  // namespace warpglass::ui
