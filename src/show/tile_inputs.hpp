#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>

#include "show/connection.hpp"
#include "warpglass/show.h"

namespace warpglass::client {

// What the user does to tiles, as the program reads it: their cameras, and clicks on them.
class TileInputs {
public:
    // The pose is optional. Throws std::invalid_argument for a bad one, or for a bad name.
    warpglass_camera camera(std::string_view name, const warpglass_pose* pose);
    std::optional<warpglass_click> take_click(std::string_view name);

    void apply(const protocol::CameraMoved& camera);
    void apply(const protocol::Click& click);
    // Sends the cameras that have been asked for since a revision, and returns the present one.
    std::uint64_t send_changes(Connection& connection, std::uint64_t since) const;
    std::uint64_t revision() const { return revision_; }

private:
    struct Tile {
        protocol::Pose pose;
        std::int32_t width = 640, height = 480;
        std::optional<protocol::Pose> given, returned;  // last
        std::uint64_t revision = 0;                     // 0 until the program asks
        std::deque<protocol::Click> clicks;
    };

    Tile& tile_named(std::string_view name);

    std::map<std::string, Tile, std::less<>> tiles_;
    std::uint64_t revision_ = 0;
};

}  // namespace warpglass::client
