#pragma once

#include "engine/read_ahead.hpp"

namespace warpglass {

class Engine;

// Plays numbered files, the history of a program, or else the first leading axis of every array, as the settings
// `frame`, `play` and `rate` ask.
class Timeline {
public:
    struct Position {
        std::string key;  // of the parameter that moves it
        int index = 0, length = 0;
    };

    // Nothing if the scene has no sequence.
    static std::optional<Position> position_in(const Engine& engine);
    // Not for numbered files.
    static void move(Engine& engine, const std::string& key, std::int64_t index);
    static bool is_playing(const Engine& engine);
    // The frames of a video in which the sequence plays once.
    static int frames_to_play(const Engine& engine);
    // Throws InputError if `frame` names no file. The document may be null.
    static void require_frame(const Document* document, const Settings& settings);

    // Shows what has become due, and then lets these steps' time pass. While someone is watching, it never waits for a
    // file and skips none, so a slow disk slows the sequence.
    void advance(Engine& engine, int steps);
    bool is_waiting(const Engine& engine) const;
    void restart();

private:
    void show_wanted_file(Engine& engine);

    ReadAhead files_;
    double owed_ = 0;  // frames of the sequence
    int unreadable_ = -1;
};

}  // namespace warpglass
