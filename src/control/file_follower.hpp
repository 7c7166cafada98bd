#pragma once

#include "control/scene_switcher.hpp"
#include "core/background_task.hpp"
#include "platform/file_watch.hpp"

namespace warpglass {

// Reads the scene's files again whenever one has been rewritten. A version that cannot be read leaves the last picture.
class FileFollower {
public:
    FileFollower(EngineHost& host, SceneSwitcher& switcher) : host_(host), switcher_(switcher) {}

    // Takes each file as it is now, or was when its watch began, for the one that is shown. It forgets any other.
    void restart(std::vector<platform::FileWatch> earlier = {});
    // Once a frame. Returns true if the scene has a new version.
    bool advance();
    bool is_busy() const { return since_change_ || read_; }

    // What is wrong with the newest version of a kernel; empty if nothing is.
    std::string code_error;

private:
    using Reading = BackgroundTask<std::shared_ptr<Document>>;

    bool finish(Reading& reading);
    void show(const std::shared_ptr<Document>& next);

    EngineHost& host_;
    SceneSwitcher& switcher_;
    std::vector<platform::FileWatch> watches_;
    int place_ = 0;  // in their sequences
    std::optional<Stopwatch> since_change_;
    std::unique_ptr<Reading> read_;
    std::string fault_;
    Stopwatch since_fault_;
};

}  // namespace warpglass
