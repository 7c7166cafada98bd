#include "ui/files.hpp"

#include <algorithm>

#include "engine/saving.hpp"
#include "platform/file.hpp"
#include "platform/log.hpp"
#include "ui/workbench.hpp"

namespace warpglass::ui {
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

void Files::start(Request request, bool is_reload) {
    if (workbench_.engine() == nullptr) return;
    job_ = std::make_unique<Job>();
    job_->request = std::move(request);
    job_->is_reload = is_reload;
    if (!job_->request.path.empty()) job_->watch.emplace(job_->request.path);
    job_->result = std::async(std::launch::async, [&job = *job_, scenes = workbench_.scenes(),
                                                   device = workbench_.engine()->stream().device()] {
        return warpglass::open(scenes, job.request, device, job.progress);
    });
}

void Files::open(Request request) {
    start(std::move(request), false);
}

void Files::paste(std::string text) {
    open({.path = "the clipboard", .contents = std::move(text)});
}

void Files::read_again(const Settings& settings) {
    const Engine& engine = *workbench_.engine();
    const SceneSetup& setup = engine.setup();
    open({.path = setup.document->path,
          .scene = setup.info,
          .optional_settings = changes_in(setup, settings, engine.backend()),
          .seed = setup.seed});
}

void Files::reload() {
    const Engine& engine = *workbench_.engine();
    const SceneSetup& setup = engine.setup();
    start({.path = running_->path(),
           .scene = setup.info,
           .optional_settings = changes_in(setup, setup.settings, engine.backend()),
           .seed = setup.seed},
          true);
}

void Files::advance() {
    if (job_) {
        if (job_->result.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
            finish(*std::exchange(job_, nullptr));
    } else if (since_last_look_.milliseconds() > between_looks_ms) {
        since_last_look_.lap();
        if (broken_ && broken_->watch.changed()) return open(broken_->request);
        if (running_ && running_->changed()) reload();
    }
}

void Files::finish(Job& job) try {
    Opened opened = job.result.get();
    if (opened.needs_trust()) {
        untrusted_ = std::move(opened);
        return;
    }
    if (job.is_reload) opened.state = workbench_.engine()->save_state();
    load(opened);
    if (opened.setup.info->takes_code() && !opened.setup.document->path.empty()) running_ = std::move(job.watch);
    if (!job.request.contents) remember(opened.path);
} catch (const CodeError& error) {
    code_error_ = error.what();
    if (!job.is_reload && job.watch) broken_ = {std::move(job.request), std::move(*job.watch)};
    log_line(code_error_);
} catch (const std::exception& error) {
    if (is_sticky(error)) return workbench_.lose_cuda(error);
    failure_ = {std::move(job.request), std::current_exception(), error.what()};
}

void Files::load(const Opened& opened) {
    workbench_.load(opened);
    running_.reset();
    broken_.reset();
    code_error_.clear();
}

void Files::answer_trust(bool trusted) {
    const std::optional<Opened> opened = std::exchange(untrusted_, std::nullopt);
    if (!opened || !trusted || workbench_.engine() == nullptr) return;
    if (workbench_.attempt([&] { load(*opened); })) remember(opened->path);
}

void Files::cancel() {
    job_.reset();
    if (std::exchange(broken_, std::nullopt)) code_error_.clear();
}

void Files::forget() {
    job_.reset();
    running_.reset();
    broken_.reset();
    code_error_.clear();
}

void Files::remember(const std::filesystem::path& path) {
    if (path.empty()) return;
    const std::string whole = std::filesystem::absolute(path).lexically_normal();
    std::erase(recent, whole);
    recent.insert(recent.begin(), whole);
    recent.resize(std::min(recent.size(), max_recent));
}

void Files::save(const std::filesystem::path& path) {
    if (workbench_.engine() == nullptr) return;
    if (!workbench_.attempt([&] { warpglass::save(*workbench_.engine(), path); })) return;
    workbench_.tell("saved " + path.string(), false);
    remember(path);
}

bool Files::can_copy() const {
    const Engine* engine = workbench_.engine();
    return engine != nullptr &&
           std::ranges::count(engine->setup().info->exports, clipboard_format, &ExportFormat::extension) != 0;
}

std::optional<std::string> Files::copy() {
    std::optional<std::string> text;
    if (can_copy() &&
        workbench_.attempt([&] { text = workbench_.engine()->scene().export_as(clipboard_format, unwatched()); })) {
        workbench_.tell("copied the pattern as RLE", false);
    }
    return text;
}

void Files::write_and_open(const std::filesystem::path& path, std::string_view contents) {
    if (!workbench_.attempt([&] { platform::write_file(path, contents); })) return;
    workbench_.tell("wrote " + path.string() + "; edit it, and each save shows here", false);
    open({.path = path});
}

}  // namespace warpglass::ui
