#pragma once

#include <filesystem>
#include <functional>

#include "core/stopwatch.hpp"
#include "engine/engine.hpp"

namespace warpglass {

struct Notice {
    std::string text;
    bool is_problem = false;
    std::optional<Stopwatch> age{};  // from when it was first shown, since a browser may come late
};

// Work that holds the window's thread.
struct Activity {
    std::string title;  // "Starting Gravity"
    float fraction = 0;
};

// Owns the window's engine, and turns whatever goes wrong with it into a notice.
class EngineHost {
public:
    using LoadScene = std::function<void(Engine&)>;

    // Throws if the scene cannot start.
    void start(InteropOptions options, Size picture, const LoadScene& load_scene);
    // Null once CUDA is lost.
    Engine* engine() const { return engine_.get(); }

    // Shows a notice, and writes it to standard error.
    void tell(const std::string& text, bool is_problem);
    void tell_saved(const std::filesystem::path& path);
    std::vector<Notice>& notices() { return notices_; }

    // Returns false if the action threw.
    bool attempt(const std::function<void()>& action);
    // Throws Cancelled if the user gives up on work that takes long enough to be shown.
    void with_progress(const std::string& title, const std::function<void(Progress&)>& work);
    // Null except during on_busy.
    const Activity* activity() const { return activity_; }

    // After a sticky error every further call would fail too, so the engine goes.
    void lose_cuda(const std::exception& error);
    const std::string& cuda_loss() const { return cuda_loss_; }

    // Keeps the window alive during long work, some twenty times a second. Returns false to cancel.
    std::function<bool()> on_busy;
    std::function<void()> before_cuda_loss;
    std::function<void(const std::filesystem::path&)> on_saved = [](const std::filesystem::path& /*path*/) {};

private:
    std::unique_ptr<Engine> engine_;
    std::vector<Notice> notices_;
    const Activity* activity_ = nullptr;
    std::string cuda_loss_;
};

}  // namespace warpglass
