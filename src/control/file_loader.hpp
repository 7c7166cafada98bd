#pragma once

#include <future>

#include "control/file_follower.hpp"

namespace warpglass {

// Opens and saves the window's files. They are read on another thread, while the scene goes on.
class FileLoader {
public:
    struct Failure {
        Request request;
        std::exception_ptr error;
        std::string message;
    };

    FileLoader(EngineHost& host, SceneSwitcher& switcher, std::span<const SceneInfo> scenes)
        : host_(host), switcher_(switcher), scenes_(scenes), follower_(host, switcher) {}

    // Replaces any earlier request.
    void open(Request request);
    void paste(std::string text);
    // After a change of a parameter that the reader uses.
    void read_again(const Settings& settings, const Parameter& changed);
    // Once a frame: takes over what has been read, and follows the scene's file. Returns true if that has changed.
    bool advance();
    // The scene has been replaced: follows its file, and no other.
    void follow_scene();

    // Returns false if it failed.
    bool save(const std::filesystem::path& path);
    void write_and_open(const std::filesystem::path& path, std::string_view contents);

    bool is_busy() const { return job_ != nullptr; }
    bool is_following_a_change() const { return follower_.is_busy(); }
    // These describe the read that is under way.
    const Request& request() const { return job_->request; }
    float progress() const { return job_->task.value().fraction(); }
    double busy_milliseconds() const { return job_->age.milliseconds(); }
    // Gives up on that, and on a kernel that has never compiled.
    void cancel();

    // Why the last file did not open. Given once.
    std::optional<Failure> take_failure() { return std::exchange(failure_, std::nullopt); }
    // What is wrong with the kernel that is being followed; empty if nothing is.
    const std::string& code_error() const { return follower_.code_error; }
    // A saved state whose code waits for the user's word.
    const std::optional<Opened>& untrusted() const { return untrusted_; }
    void answer_trust(bool trusted);

    std::vector<std::string> recent;  // newest first
    // Before anything but a running program is opened. It may replace the engine.
    std::function<void()> before_leaving_program;

private:
    struct Job {
        Request request;
        std::vector<platform::FileWatch> watches;  // from before the read, so that no save is missed
        Stopwatch age{};
        std::optional<BackgroundTask<Opened>> task{};
    };

    struct Followed {
        Request request;
        platform::FileWatch watch;
    };

    void finish(Job& job);
    void load(Opened opened, const Request& request, std::vector<platform::FileWatch> watches);
    void remember(const std::filesystem::path& path);

    EngineHost& host_;
    SceneSwitcher& switcher_;
    std::span<const SceneInfo> scenes_;
    FileFollower follower_;
    std::unique_ptr<Job> job_;
    std::optional<Followed> broken_;  // a kernel that was asked for, and has not compiled yet
    Stopwatch since_last_look_;
    std::optional<Failure> failure_;
    std::optional<Opened> untrusted_;
};

}  // namespace warpglass
