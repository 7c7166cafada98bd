#pragma once

#include "control/scene_switcher.hpp"
#include "feed/feed.hpp"
#include "show/handover_lock.hpp"

namespace warpglass {

// Takes up the next run of the program that the app shows, with the same layout. Undo brings back the run before.
class NextRun {
public:
    NextRun(EngineHost& host, SceneSwitcher& switcher) : host_(host), switcher_(switcher) {}

    // Between frames. Returns true for a new run. That opens a viewer of its own if `make_room` returns false.
    bool look(client::ViewerKind kind, const std::function<bool()>& make_room);

private:
    // Null unless the app shows a program that is still its own.
    const Feed* feed() const;
    bool take_up(int pid);

    EngineHost& host_;
    SceneSwitcher& switcher_;
    int pid_ = 0;  // of the program at the last look
    std::unique_ptr<client::HandoverLock> handover_;
};

}  // namespace warpglass
