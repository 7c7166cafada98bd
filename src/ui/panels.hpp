// The parts of the interface. Each draws into the current ImGui window.
#pragma once

#include "bench/charts.hpp"
#include "ui/cards.hpp"
#include "ui/theme.hpp"
#include "ui/transfer_editor.hpp"
#include "ui/workbench.hpp"

namespace warpglass::ui {

// FPS, the frame-time graph and the stage bar.
void draw_timing(const Workbench& workbench);
void draw_modes(Workbench& workbench, Engine& engine);
// One item for each scene, in a menu or a combo.
void draw_scene_choices(Workbench& workbench);
// Progress, advice, charts and the table.
void draw_benchmark(Workbench& workbench);
void draw_size_chart(const bench::SizeChart& chart);
void draw_ranking(const bench::Ranking& ranking);
void draw_histogram(const Histogram& histogram);

// The scene's parameters, built from their declarations.
class ParameterEditor {
public:
    void draw(Workbench& workbench, const Settings& settings);

private:
    std::optional<std::string> edit(const Parameter& parameter, const Value& value);
    std::optional<std::string> edit_number(const Parameter& parameter, const Value& value);
    std::optional<std::string> edit_text(const Parameter& parameter, const std::string& value);

    // A slider that restarts the scene takes effect only when it is let go.
    const Parameter* dragged_ = nullptr;
    double dragged_value_ = 0;
    std::string typed_;
    TransferEditor transfer_;
};

}  // namespace warpglass::ui
