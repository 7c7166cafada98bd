// What the window starts with, from the command line and from how it was left.
#pragma once

#include <memory>

#include "app/options.hpp"
#include "app/preferences.hpp"
#include "ui/workbench.hpp"

namespace warpglass {

// A file is still being read when this returns. Throws if a scene that the user named cannot start.
std::unique_ptr<ui::Workbench> start_workbench(const Options& options, const Preferences& preferences, Size picture);

void remember(ui::Workbench& workbench, const Options& options, Preferences& preferences);

}  // namespace warpglass
