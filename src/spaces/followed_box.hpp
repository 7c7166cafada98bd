#pragma once

#include "core/bounds.hpp"
#include "core/interval.hpp"
#include "core/text.hpp"
#include "state/state_archive.hpp"
#include "views/camera/camera_controller.hpp"

namespace warpglass {

namespace keys {
inline constexpr Key<std::string> bounds{"bounds"};
}  // namespace keys

// The box that a camera frames. It follows the data until the user pans or zooms.
class FollowedBox {
public:
    const Box& box() const { return state_.box; }

    void follow(const Box& box) {
        if (state_.follows_data != 0) state_.box = box;
    }
    void hold() { state_.follows_data = 0; }
    void resume() { state_.follows_data = 1; }

    // A named pose, or a box that the user gives, makes it follow again.
    void update(const Settings& settings, bool has_new_pose) {
        const bool is_given = settings.has(keys::bounds.name) && settings[keys::bounds] != "auto";
        if (is_given || (has_new_pose && !parse_number_list(settings[keys::camera]))) resume();
    }

    void exchange_state(StateArchive& archive) {
        if (archive.lacks("frame")) return;
        archive.value("frame", state_);
        for (const Interval& side : state_.box)
            archive.require(are_bounded({side.low, side.high}, 2e307) && side.width() >= 0, "frame", "it is not a box");
    }

private:
    struct {
        Box box;
        std::int64_t follows_data = 1;
    } state_;
};

}  // namespace warpglass
