#include "control/file_loader.hpp"

#include <algorithm>

#include "engine/saving.hpp"
#include "platform/file.hpp"
#include "platform/log.hpp"

namespace warpglass {
namespace {

constexpr double between_looks_ms = 50;
constexpr std::size_t max_recent = 10;
constexpr std::string_view clipboard_format = ".rle";

// What the user has moved, and not what the file merely started at, so that an edited default takes effect.
std::vector<std::string> changes_in(const SceneSetup& setup, const Settings& settings, Backend backend) {
    Settings initial = default_setup(*setup.info, setup.document, backend).settings;
    if (setup.document) initial.assign(setup.document->assignments);
    return settings.changes_from(initial);
}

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
    start(std::move(request), false);
}

void FileLoader::paste(std::string text) {
    open({.path = "the clipboard", .contents = std::move(text)});
}

void FileLoader::read_again(const Settings& settings) {
    const Engine& engine = *host_.engine();
    const SceneSetup& setup = engine.setup();
    open({.path = setup.document->path,
          .scene = setup.info,
          .optional_settings = changes_in(setup, settings, engine.backend()),
          .seed = setup.seed});
}

void FileLoader::reload() {
    const Engine& engine = *host_.engine();
    const SceneSetup& setup = engine.setup();
    start({.path = running_->path(),
           .scene = setup.info,
           .optional_settings = changes_in(setup, setup.settings, engine.backend()),
           .seed = setup.seed},
          true);
}

void FileLoader::advance() {
    if (job_) {
        if (job_->result.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
            finish(*std::exchange(job_, nullptr));
    } else if (since_last_look_.milliseconds() > between_looks_ms) {
        since_last_look_.lap();
        if (broken_ && broken_->watch.changed()) return open(broken_->request);
        if (running_ && running_->changed()) reload();
    }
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
    failure_ = {std::move(job.request), std::current_exception(), error.what()};
}

void FileLoader::load(Opened opened, const Request& request, std::optional<platform::FileWatch> watch) {
    const auto on_done = [this, watch, path = request.contents ? "" : opened.path] {
        if (running_ && watch) running_ = watch;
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
        host_.tell_saved(path);
        remember(path);
    });
}

bool FileLoader::can_copy() const {
    const Engine* engine = host_.engine();
    return engine != nullptr &&
           std::ranges::count(engine->setup().info->exports, clipboard_format, &ExportFormat::extension) != 0;
}

std::optional<std::string> FileLoader::copy() {
    std::optional<std::string> text;
    const auto copy = [&] {
        host_.with_progress("Copying", [&](Progress& progress) {
            text = host_.engine()->scene().export_as(clipboard_format, progress);
        });
    };
    if (can_copy() && host_.attempt(copy)) {
        host_.tell("copied the pattern as RLE", false);
    }
    return text;
}

void FileLoader::write_and_open(const std::filesystem::path& path, std::string_view contents) {
    if (!host_.attempt([&] { platform::write_file(path, contents); })) return;
    host_.tell("wrote " + path.string() + "; edit it, and each save shows here", false);
    open({.path = path});
}

}  // namespace warpglass
