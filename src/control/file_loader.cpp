#include "control/file_loader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/pattern.hpp"
#include "opening/saving.hpp"
#include "platform/file.hpp"
#include "platform/log.hpp"
#include "scenes/file_parameters.hpp"

namespace warpglass {
namespace {

constexpr double between_looks_ms = 50;
constexpr std::size_t max_recent = 10;

}  // namespace

void FileLoader::open(Request request) {
    if (!request.program && before_leaving_program) before_leaving_program();
    if (host_.engine() == nullptr) return;
    job_ = std::make_unique<Job>();
    job_->request = request;
    if (!request.path.empty()) job_->watches.emplace_back(request.path);
    for (const std::filesystem::path& path : request.more_paths) job_->watches.emplace_back(path);
    job_->task.emplace([request = std::move(request), scenes = scenes_, device = host_.engine()->stream().device()](
                           Progress& progress) { return warpglass::open(scenes, request, device, progress); });
}

void FileLoader::paste(std::string text) {
    if (text.empty()) return host_.tell("the clipboard holds no text", true);
    open({.path = "the clipboard", .contents = std::move(text)});
}

void FileLoader::read_again(const Settings& settings, const Parameter& changed) {
    const Engine& engine = *host_.engine();
    const SceneSetup& setup = engine.setup();
    // Another array or size may need another scene, which the other settings would not suit.
    if (!setup.info->takes_code() && (changed.key == keys::array.name || changed.key == keys::raw_size.name))
        return open({.path = setup.document->path,
                     .optional_settings = reading_assignments(settings.assignments()),
                     .seed = setup.seed});
    std::vector<std::string> changes = user_changes(setup, settings, engine.backend());
    for (const ArraySetting& setting : engine.current_setup().array_settings)
        changes.push_back(setting.named_assignment());
    if (engine.arrays() != nullptr) changes.push_back("kind=" + engine.scene_name());
    open({.path = setup.document->path, .scene = setup.info, .optional_settings = changes, .seed = setup.seed});
}

bool FileLoader::advance() {
    if (job_) {
        if (job_->task.value().is_done()) finish(*std::exchange(job_, nullptr));
        return false;
    }
    if (since_last_look_.milliseconds() < between_looks_ms) return false;
    since_last_look_.lap();
    if (broken_ && broken_->watch.changed()) open(broken_->request);
    return !job_ && !switcher_.question() && follower_.advance();
}

void FileLoader::finish(Job& job) try {
    Opened opened = job.task.value().take();
    if (opened.needs_trust()) {
        untrusted_ = std::move(opened);
        return;
    }
    load(std::move(opened), job.request, std::move(job.watches));
} catch (const CodeError& error) {
    follower_.code_error = error.what();
    if (!job.watches.empty()) broken_ = {std::move(job.request), job.watches.front()};
    log_line(follower_.code_error);
} catch (const std::exception& error) {
    if (is_sticky(error)) return host_.lose_cuda(error);
    // No setting could help text that is not what its user took it for.
    if (job.request.contents && io::pattern_format(*job.request.contents) == io::PatternFormat::none)
        return host_.tell(
            fmt::format("the clipboard holds no Life pattern, and does not open as anything else ({})", error.what()),
            true);
    failure_ = {std::move(job.request), std::current_exception(), error.what()};
}

void FileLoader::load(Opened opened, const Request& request, std::vector<platform::FileWatch> watches) {
    const auto on_done = [this, watches, path = request.contents ? "" : opened.path] {
        follower_.restart(watches);
        remember(path);
    };
    const auto on_failure = [this, request](const std::exception& error) {
        failure_ = {request, std::current_exception(), error.what()};
    };
    switcher_.replace({.opened = std::move(opened), .on_done = on_done, .on_failure = on_failure});
}

void FileLoader::answer_trust(bool trusted) {
    std::optional<Opened> opened = std::exchange(untrusted_, std::nullopt);
    if (!opened || !trusted || host_.engine() == nullptr) return;
    const Request request{.path = opened->path};
    load(std::move(*opened), request, {});
}

void FileLoader::cancel() {
    job_.reset();
    if (std::exchange(broken_, std::nullopt)) follower_.code_error.clear();
}

void FileLoader::follow_scene() {
    job_.reset();
    broken_.reset();
    follower_.code_error.clear();
    follower_.restart();
}

void FileLoader::remember(const std::filesystem::path& path) {
    if (path.empty()) return;
    const std::string whole = std::filesystem::absolute(path).lexically_normal();
    std::erase(recent, whole);
    recent.insert(recent.begin(), whole);
    recent.resize(std::min(recent.size(), max_recent));
}

bool FileLoader::save(const std::filesystem::path& path) {
    return host_.engine() != nullptr && host_.attempt([&] {
        Engine& engine = *host_.engine();
        host_.with_progress("Saving " + path.filename().string(),
                            [&](Progress& progress) { warpglass::save(engine, path, progress); });
        // Other formats hold a simulation's data too, but none holds a transfer function.
        if (platform::extension_of(path) == saved_state_format.extension || engine.setup().info->is_simulation)
            switcher_.work().restart(engine);
        // The scene is ahead of a file that it has just written itself.
        if (std::error_code ignored;
            engine.setup().document && std::filesystem::equivalent(path, engine.setup().document->path, ignored))
            follower_.restart();
        host_.tell_saved(path);
        remember(path);
    });
}

void FileLoader::write_and_open(const std::filesystem::path& path, std::string_view contents) {
    if (!host_.attempt([&] { platform::write_file(path, contents); })) return;
    host_.tell("wrote " + path.string() + "; edit it, and each save shows here", false);
    open({.path = path});
}

}  // namespace warpglass
