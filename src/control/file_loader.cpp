#include "control/file_loader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/saving.hpp"
#include "io/pattern.hpp"
#include "platform/file.hpp"
#include "platform/log.hpp"
#include "scenes/file_parameters.hpp"

namespace warpglass {
namespace {

constexpr double between_looks_ms = 50;
constexpr std::size_t max_recent = 10;

}  // namespace

void FileLoader::start(Request request, bool is_reload) {
    if (host_.engine() == nullptr) return;
    job_ = std::make_unique<Job>();
    job_->request = std::move(request);
    job_->is_reload = is_reload;
    if (!job_->request.path.empty()) job_->watch.emplace(job_->request.path);
    job_->result =
        std::async(std::launch::async, [&job = *job_, scenes = scenes_, device = host_.engine()->stream().device()] {
            return warpglass::open(scenes, job.request, device, job.progress);
        });
}

void FileLoader::open(Request request) {
    if (!request.program && before_leaving_program) before_leaving_program();
    start(std::move(request), false);
}

void FileLoader::paste(std::string text) {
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
    open({.path = setup.document->path,
          .scene = setup.info,
          .optional_settings = user_changes(setup, settings, engine.backend()),
          .seed = setup.seed});
}

void FileLoader::reload() {
    const Engine& engine = *host_.engine();
    const SceneSetup& setup = engine.setup();
    start({.path = running_->path(),
           .scene = setup.info,
           .optional_settings = user_changes(setup, setup.settings, engine.backend()),
           .seed = setup.seed},
          true);
}

bool FileLoader::advance() {
    if (job_) {
        if (job_->result.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
            finish(*std::exchange(job_, nullptr));
        return false;
    }
    if (since_last_look_.milliseconds() < between_looks_ms) return false;
    since_last_look_.lap();
    if (broken_ && broken_->watch.changed()) {
        open(broken_->request);
    } else if (running_ && running_->changed()) {
        reload();
    }
    return !job_ && !switcher_.question() && follower_.advance();
}

void FileLoader::finish(Job& job) try {
    Opened opened = job.result.get();
    if (opened.needs_trust()) {
        untrusted_ = std::move(opened);
        return;
    }
    if (!job.is_reload) return load(std::move(opened), job.request, std::move(job.watch));
    switcher_.reload(std::move(opened));
    running_ = std::move(job.watch);
} catch (const CodeError& error) {
    code_error_ = error.what();
    if (!job.is_reload && job.watch) broken_ = {std::move(job.request), std::move(*job.watch)};
    log_line(code_error_);
} catch (const std::exception& error) {
    if (is_sticky(error)) return host_.lose_cuda(error);
    // No setting could help text that is not what its user took it for.
    if (job.request.contents && io::pattern_format(*job.request.contents) == io::PatternFormat::none)
        return host_.tell(
            fmt::format("the clipboard holds no Life pattern, and does not open as anything else ({})", error.what()),
            true);
    failure_ = {std::move(job.request), std::current_exception(), error.what()};
}

void FileLoader::load(Opened opened, const Request& request, std::optional<platform::FileWatch> watch) {
    const auto on_done = [this, watch, path = request.contents ? "" : opened.path] {
        if (running_ && watch) running_ = watch;
        follower_.restart(watch);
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
    load(std::move(*opened), request, std::nullopt);
}

void FileLoader::cancel() {
    job_.reset();
    if (std::exchange(broken_, std::nullopt)) code_error_.clear();
}

void FileLoader::follow_scene() {
    job_.reset();
    running_.reset();
    broken_.reset();
    code_error_.clear();
    follower_.restart();
    const SceneSetup& setup = host_.engine()->setup();
    if (setup.info->takes_code() && !setup.document->path.empty()) running_.emplace(setup.document->path);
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
