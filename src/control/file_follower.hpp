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
    bool is_busy() const;

    // What is wrong with the newest version of a kernel; empty if nothing is.
    std::string code_error;

private:
    using Reading = BackgroundTask<std::shared_ptr<Document>>;

    // Each settles by itself, so that a log that never stops growing holds up no other.
    struct File {
        platform::FileWatch watch;
        bool states_its_length;
        std::optional<Stopwatch> since_change{};
        std::string fault{};
        Stopwatch since_fault{};
    };

    bool finish(Reading& reading, File& file);
    void show(const std::shared_ptr<Document>& next);

    EngineHost& host_;
    SceneSwitcher& switcher_;
    std::vector<File> files_;
    int place_ = 0;  // in their sequences
    std::unique_ptr<Reading> read_;
    std::size_t last_read_ = 0;  // among the files
};

}  // namespace warpglass
