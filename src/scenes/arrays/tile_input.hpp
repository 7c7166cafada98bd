#pragma once

#include <optional>

#include "feed/feed.hpp"
#include "scenes/arrays/tiles.hpp"

namespace warpglass {

// Tells a program what the user does to its tiles: their cameras, and clicks.
class TileInput {
public:
    // Of each event over a tile, before the tile has it.
    void note(const Pointer& pointer, const Tiles& tiles, Feed& feed);
    // After each frame.
    void report(const Tiles& tiles, Feed& feed);
    // A click waits to hear what lies under it, so only another press may reach the tiles.
    bool is_waiting() const { return click_.has_value(); }

    static void report_camera(const Tiles::Tile& tile, Feed& feed);

private:
    struct Press {
        glm::vec2 position;
        protocol::Button button;
    };

    void send_click(const Tiles& tiles, Feed& feed);

    std::optional<Press> press_, click_;
    glm::vec2 position_{};
    int frames_at_position_ = 0;
};

}  // namespace warpglass
