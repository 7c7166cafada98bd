#pragma once

#include <optional>
#include <string>
#include <vector>

#include "warpglass/show.h"

namespace warpglass::client {

enum class ViewerKind { off, none, window, browser, no_window };

// What warpglass_start() was given, with the rest from the environment.
struct Settings {
    // Throws std::invalid_argument.
    Settings(const warpglass_settings& given, bool is_forked);

    ViewerKind viewer = ViewerKind::none;
    bool expects_attach = false;   // the user chose `none`, and this process would otherwise have had the viewer
    bool has_no_terminal = false;  // `auto` found neither a display nor a private place to print a link
    int link_descriptor = -1;      // that place, if there is one
    bool prefers_server = false;   // to a window, if one is left from an earlier run
    std::string name;
    std::vector<std::string> command;  // empty if none was chosen
    std::optional<double> share, fps;
};

}  // namespace warpglass::client
