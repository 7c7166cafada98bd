// What a scene tells of its values.
#pragma once

#include "control/app_controller.hpp"
#include "ui/cards.hpp"

namespace warpglass::ui {

// A legend needs the picture's edges, so the readout then goes in the panel, and otherwise floats over the scene.
bool has_legend(const Settings& settings);
void draw_readout_section(const AppController& app);
void draw_readout_card(const AppController& app, Area scene_area);
// Beside the pointer.
void draw_probe_card(const AppController& app, Area scene_area);

}  // namespace warpglass::ui
