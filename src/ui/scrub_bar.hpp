#pragma once

#include "ui/panels.hpp"

namespace warpglass::ui {

// Plays and moves a sequence. Returns the height that it takes at the bottom of the area, which is 0 if there is none.
float draw_scrub_bar(AppController& app, DeferredActions& later, Area area);

}  // namespace warpglass::ui
