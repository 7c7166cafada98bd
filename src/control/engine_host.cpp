#include "control/engine_host.hpp"

#include "core/error_text.hpp"
#include "platform/log.hpp"

namespace warpglass {

void EngineHost::start(InteropOptions options, Size picture, const LoadScene& load_scene) {
    options.warn = [this](const std::string& text) { tell(text, true); };
    engine_.reset();  // An engine keeps its device current, so two cannot overlap.
    auto engine = std::make_unique<Engine>(options, picture);
    engine->is_interactive = true;
    load_scene(*engine);
    for (const Mode mode : all_modes) engine->interop().status(mode);  // now, so that the panel never probes
    engine_ = std::move(engine);
}

void EngineHost::tell(const std::string& text, bool is_problem) {
    if (std::erase_if(notices_, [&](const Notice& notice) { return notice.text == text; }) == 0) log_line(text);
    notices_.push_back({text, is_problem});
}

void EngineHost::tell_saved(const std::filesystem::path& path) {
    tell("saved " + path.string(), false);
    on_saved(path);
}

bool EngineHost::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const Cancelled&) {
        tell("cancelled; nothing has changed", false);
    } catch (const std::exception& error) {
        is_sticky(error) ? lose_cuda(error) : tell(cause_of(error), true);
    }
    return false;
}

void EngineHost::with_progress(const std::string& title, const std::function<void(Progress&)>& work) {
    constexpr double unnoticed_ms = 200;
    constexpr double between_frames_ms = 50;
    const Stopwatch clock;
    double due_ms = unnoticed_ms;
    Progress progress([&](Progress& reported) {
        if (!on_busy || clock.milliseconds() < due_ms) return;
        const Activity activity{title, reported.fraction()};
        activity_ = &activity;
        if (!on_busy()) reported.cancel();
        activity_ = nullptr;
        due_ms = clock.milliseconds() + between_frames_ms;
    });
    work(progress);
}

void EngineHost::lose_cuda(const std::exception& error) {
    cuda_loss_ = error.what();
    log_line("CUDA is lost until the program restarts: " + cuda_loss_);
    if (before_cuda_loss) before_cuda_loss();
    engine_.reset();
}

}  // namespace warpglass
