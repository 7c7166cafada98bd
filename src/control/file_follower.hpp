#pragma once

#include "control/scene_switcher.hpp"
#include "engine/background_read.hpp"
#include "platform/file_watch.hpp"

namespace warpglass {

// Reads the scene's file again whenever it has been rewritten. A version that cannot be read leaves the last picture.
class FileFollower {
public:
    FileFollower(EngineHost& host, SceneSwitcher& switcher) : host_(host), switcher_(switcher) {}

    // Takes the file as it is now, or was when the watch began, for the one that is shown. It forgets any other.
    void restart(std::optional<platform::FileWatch> watch = std::nullopt);
    // Once a frame. Returns true if the scene has a new version.
    bool advance();
    bool is_busy() const { return since_change_ || read_; }

private:
    bool finish(BackgroundRead& read);

    EngineHost& host_;
    SceneSwitcher& switcher_;
    std::optional<platform::FileWatch> watch_;
    std::optional<Stopwatch> since_change_;
    std::unique_ptr<BackgroundRead> read_;
    std::string fault_;
    Stopwatch since_fault_;
};

}  // namespace warpglass
