// Pictures for files: one of any scene, and those that a watched program asks for.
#pragma once

#include <filesystem>
#include <map>

#include "engine/engine.hpp"
#include "feed/feed.hpp"
#include "recording/recorder.hpp"

namespace warpglass {

// Of the last frame, as PDF if its name says so, and otherwise as PNG.
void save_picture(Engine& engine, const std::filesystem::path& path);

class ProgramScreenshots {
public:
    ProgramScreenshots() = default;
    ~ProgramScreenshots() { finish_films(); }
    ProgramScreenshots(const ProgramScreenshots&) = delete;
    ProgramScreenshots& operator=(const ProgramScreenshots&) = delete;

    // Draws and saves all that the program is waiting for. The engine's scene comes from one. Returns whether it
    // has saved the run.
    bool serve(Engine& engine);
    // Keeps the frames so far of the films that a program has left unfinished.
    void finish_films() noexcept;

private:
    void take(Engine& engine, const ScreenshotRequest& request, Size own_size);

    std::map<std::filesystem::path, Recorder> films_;
};

}  // namespace warpglass
