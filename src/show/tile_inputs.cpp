#include "show/tile_inputs.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "show/request.hpp"

namespace warpglass::client {
namespace {

using Vector = std::array<double, 3>;

Vector cross(const Vector& a, const Vector& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

// Along x if it has no length, as when the camera looks straight down.
Vector unit_along(const Vector& vector) {
    const double length = std::hypot(vector[0], vector[1], vector[2]);
    return length > 0 ? Vector{vector[0] / length, vector[1] / length, vector[2] / length} : Vector{1, 0, 0};
}

protocol::Pose checked_pose(const warpglass_pose& given) {
    const protocol::Pose pose{std::to_array(given.position), std::to_array(given.target), given.fov,
                              given.has_y_up != 0};
    if (!pose.is_sound())
        throw std::invalid_argument(
            "a camera needs a finite position and target that differ, and a fov from 1 to 120 degrees");
    return pose;
}

}  // namespace

TileInputs::Tile& TileInputs::tile_named(std::string_view name) {
    if (const auto known = tiles_.find(name); known != tiles_.end()) return known->second;
    // Names that come and go must not pile up.
    if (tiles_.size() >= 4 * protocol::max_names)
        tiles_.erase(std::ranges::min_element(tiles_, {}, [](const auto& each) { return each.second.revision; }));
    return tiles_[std::string(name)];
}

warpglass_camera TileInputs::camera(std::string_view name, const warpglass_pose* pose) {
    require_name(name);
    Tile& tile = tile_named(name);
    if (pose != nullptr && tile.given != checked_pose(*pose)) {
        tile.given = tile.pose = checked_pose(*pose);
        tile.revision = 0;
    }
    if (tile.revision == 0) tile.revision = ++revision_;

    const auto& [position, target, fov, has_y_up] = tile.pose;
    warpglass_camera camera{
        {{position[0], position[1], position[2]}, {target[0], target[1], target[2]}, fov, has_y_up != 0},
        {},
        tile.width,
        tile.height,
        std::exchange(tile.returned, tile.pose).value_or(tile.pose) != tile.pose};
    const Vector back = unit_along({position[0] - target[0], position[1] - target[1], position[2] - target[2]});
    const Vector right = unit_along(cross(has_y_up != 0 ? Vector{0, 1, 0} : Vector{0, 0, 1}, back)),
                 up = cross(back, right);
    for (std::size_t row = 0; row < 3; ++row)
        std::ranges::copy(std::array{right[row], up[row], back[row], position[row]}, camera.world_from_view[row]);
    camera.world_from_view[3][3] = 1;
    return camera;
}

std::optional<warpglass_click> TileInputs::take_click(std::string_view name) {
    require_name(name);
    const auto tile = tiles_.find(name);
    if (tile == tiles_.end() || tile->second.clicks.empty()) return std::nullopt;
    const protocol::Click& first = tile->second.clicks.front();
    warpglass_click click{{},
                          {},
                          first.axes == 2 ? 2 : 3,
                          static_cast<std::int32_t>(first.rank),
                          static_cast<std::int32_t>(first.button)};
    std::ranges::copy(first.position, click.position);
    std::ranges::copy(first.index, click.index);
    tile->second.clicks.pop_front();
    return click;
}

void TileInputs::apply(const protocol::CameraMoved& camera) {
    Tile& tile = tile_named(camera.name.view());
    // It may have crossed a pose that the program has set.
    if (tile.given && camera.revision != tile.revision) return;
    if (camera.pose.is_sound()) tile.pose = camera.pose;
    tile.width = std::clamp(camera.width, 1, protocol::max_picture_side);
    tile.height = std::clamp(camera.height, 1, protocol::max_picture_side);
}

void TileInputs::apply(const protocol::Click& click) {
    constexpr std::size_t most = 64;
    if (click.rank > protocol::max_rank || click.button > protocol::Button::middle) return;
    std::deque<protocol::Click>& clicks = tile_named(click.name.view()).clicks;
    if (clicks.size() == most) clicks.pop_front();
    clicks.push_back(click);
}

// A new viewer starts from where the last one left each camera.
std::uint64_t TileInputs::send_changes(Connection& connection, std::uint64_t since) const {
    if (since == revision_) return since;
    for (const auto& [name, tile] : tiles_) {
        if (tile.revision > since)
            connection.send(protocol::WatchCamera{tile.revision, tile.given.has_value(), tile.pose, {name}});
    }
    return revision_;
}

}  // namespace warpglass::client
