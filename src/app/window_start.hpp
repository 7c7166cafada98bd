// What the window starts with, from the command line and from how it was left.
#pragma once

#include <memory>

#include "app/options.hpp"
#include "app/preferences.hpp"
#include "control/app_controller.hpp"

namespace warpglass {

// A file, or a scene that takes long, is still on its way when this returns. Throws if a scene that the user named
// cannot start.
std::unique_ptr<AppController> start_app(const Options& options, const ProgramDevice& device,
                                         const Preferences& preferences, Size picture);

void remember(AppController& app, const Options& options, Preferences& preferences);

}  // namespace warpglass
