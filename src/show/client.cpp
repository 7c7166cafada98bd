#include "show/client.hpp"

#include <sys/eventfd.h>
#include <unistd.h>

#include <csignal>

namespace warpglass::client {
namespace {

constexpr double quiet_seconds = 1;  // a call after this long may be the only one, as at a prompt
constexpr double start_seconds = 60;
constexpr double screenshot_seconds = 120;
constexpr double exit_seconds = 15, goodbye_seconds = 2;
constexpr double gpu_sample_seconds = 10e-6;

}  // namespace

Client::Client(const Settings& settings, double stall_seconds) : stall_seconds_(stall_seconds) {
    // The program's handlers must run on its own threads, and a new thread inherits the mask.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    try {
        wake_ = Descriptor(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
        require_success(bool(wake_), "cannot listen for a viewer");
        listener_.emplace(settings.name);
        thread_ = std::thread(&Client::run, this);
    } catch (const std::exception& error) {
        listener_.reset();
        viewer_failure_ = error.what();
        warn(Warning::viewer, viewer_failure_ + "; the program goes on without a viewer");
    }
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    start(settings);
}

void Client::start(const Settings& settings) {
    const Lock lock(mutex_);
    if (!settings.command.empty()) command_ = settings.command;
    if (settings.share) pace_.fps = 0;
    pace_.share = settings.share.value_or(pace_.share);
    pace_.fps = settings.fps.value_or(pace_.fps);
    expects_attach_ = settings.expects_attach;
    const bool has_viewer = viewer_ && !viewer_->is_for_screenshots;
    if (settings.viewer != ViewerKind::none && !has_viewer && !is_starting()) open_viewer(settings.viewer);
}

void Client::open_viewer(ViewerKind kind) {
    if (!listener_) return;
    try {
        children_.push_back({ViewerProcess(command_, kind), protocol::now() + start_seconds});
        wake();
    } catch (const std::exception& error) {
        viewer_failure_ = error.what();
        if (kind != ViewerKind::no_window) warn(Warning::viewer, viewer_failure_ + "; the program goes on without it");
    }
}

bool Client::is_starting(bool for_screenshots) const {
    return std::ranges::any_of(children_, [&](const Child& child) {
        return child.awaited_until != 0 && (child.process.kind() == ViewerKind::no_window) == for_screenshots;
    });
}

Channel& Client::channel_named(std::string_view name) {
    if (const auto found = channels_by_name_.find(name); found != channels_by_name_.end()) return *found->second;
    require_name(name);
    if (channels_.size() == protocol::max_names)
        throw std::invalid_argument("cannot show '" + std::string(name) +
                                    "': a program can use 256 names, so keep a name from step to step");
    Channel& channel = channels_.emplace_back(Channel{std::string(name), static_cast<std::uint32_t>(channels_.size())});
    channels_by_name_.emplace(channel.name, &channel);
    return channel;
}

Client::Need Client::need_of(Channel& channel, bool is_number) {
    if (!viewer_ && !is_starting()) return Need::none;
    if (is_number) return Need::now;
    if (viewer_ && viewer_->is_for_screenshots) return Need::none;
    const double now = protocol::now();
    if (now - channel.last_call_time >= quiet_seconds || (is_paused_ && has_sync_)) return Need::now;
    const bool is_stalled = viewer_ && viewer_->is_stalled;
    if (!is_stalled && channel.allowance.has_any(pace_.tick(now)) && channel.frames.has_room(now)) return Need::at_pace;
    channel.last_call_time = now;
    return Need::none;
}

void Client::skip(Channel& channel) {
    ++channel.calls;
    if (!std::exchange(channel.is_current, false) || (viewer_ ? !viewer_->is_stalled : is_starting())) return;
    // What was kept for a later viewer is now out of date.
    channel.frames.drop_unsent();
    channel.samples.drop_unsent();
    wake();
}

warpglass_status Client::wants(std::string_view name, bool is_number) {
    const Lock lock(mutex_);
    Channel& channel = channel_named(name);
    if (need_of(channel, is_number) != Need::none) return WARPGLASS_OK;
    skip(channel);
    return WARPGLASS_SKIPPED;
}

warpglass_status Client::show(const Request& request) {
    Lock lock(mutex_);
    Channel& channel = channel_named(request.name);
    const bool is_always = (request.flags & WARPGLASS_ALWAYS) != 0 && listener_;
    const Need need = is_always ? Need::now : need_of(channel, request.is_number);
    warpglass_status status = WARPGLASS_SKIPPED;
    try {
        if (need != Need::none) status = copy(channel, request, need == Need::now, lock);
    } catch (const std::runtime_error& error) {
        warn(Warning::copy, "'" + channel.name + "' is not shown, and the program goes on: " + error.what());
        wake();
    }
    if (status == WARPGLASS_SKIPPED) skip(channel);
    return status;
}

warpglass_status Client::copy(Channel& channel, const Request& request, bool must, Lock& lock) {
    Sources sources;
    bool is_on_host = true;
    for (std::size_t part = 0; part < sources.size(); ++part) {
        if (request.parts[part] == nullptr) continue;
        const Source& source = sources[part].emplace(contexts_.locate(request.name, *request.parts[part]));
        if (source.is_capturing) return WARPGLASS_CAPTURING;
        is_on_host &= source.context == nullptr;
    }
    for (const auto& source : sources) {
        if ((request.flags & WARPGLASS_SYNCHRONIZE) == 0 || !source || source->context == nullptr) continue;
        const ContextScope scope(*source->context);
        lock.unlock();
        const int code = source->context->driver.synchronize_context.attempt();
        lock.lock();
        if (code != 0) throw cuda::DriverError("cuCtxSynchronize", code);
    }

    if (std::exchange(channel.is_number, request.is_number) != request.is_number) {
        channel.frames.drop_unsent();
        channel.samples.drop_unsent();
    }
    const std::uint64_t id = ++last_id_;
    if (request.is_number) {
        channel.samples.set_parameters(request.parameter_text());
        channel.samples.push(id, *sources[0], cells_);
        seconds_spent_ += is_on_host ? 0 : gpu_sample_seconds;
    } else {
        const double now = channel.last_call_time = protocol::now();
        const protocol::Frame message{id, now, channel.index, request.kind, {}, request.parameter_text()};
        const protocol::GpuId gpu = viewer_ && !viewer_->is_stalled ? viewer_->gpu : protocol::GpuId{};
        if (!channel.frames.push(message, sources, gpu, must)) return WARPGLASS_SKIPPED;
        channel.last_tick = pace_.tick(now);
        channel.allowance.use(channel.last_tick);
        seconds_spent_ += channel.frames.copy_cost();
        pace_.copy_cost = 0;
        for (const Channel& other : channels_) {
            const bool is_active = other.last_tick + Allowance::most_saved >= channel.last_tick;
            pace_.copy_cost += is_active ? other.frames.copy_cost() : 0;
        }
    }
    ++channel.calls;
    channel.is_current = true;
    const std::uint64_t first_unfinished = channel.first_unfinished();
    while (!channel.ids.empty() && channel.ids.front() < first_unfinished) channel.ids.pop_front();
    channel.ids.push_back(id);

    if (is_on_host && !request.is_number) {
        // Sent from here, it is seen even if a debugger stops every thread at the next line.
        channel.frames.collect();
        if (viewer_ && !viewer_->is_stalled) {
            send_names();
            channel.frames.send(viewer_->connection);
        }
    }
    // With a viewer, the thread comes round often enough for all but an array on the GPU.
    if (!is_polling_copies_ && (!viewer_ || (!is_on_host && !request.is_number))) wake();
    return WARPGLASS_OK;
}

std::size_t Client::unfinished(std::string_view name) {
    const Lock lock(mutex_);
    const auto found = channels_by_name_.find(name);
    if (found == channels_by_name_.end()) return 0;
    const Channel& channel = *found->second;
    return channel.ids.end() - std::ranges::lower_bound(channel.ids, channel.first_unfinished());
}

double Client::control(std::string_view name, protocol::ControlKind kind, double initial, double min, double max) {
    const Lock lock(mutex_);
    return controls_.read(name, kind, initial, min, max);
}

template <class Condition>
bool Client::wait_until(Lock& lock, double seconds, Condition condition) {
    constexpr double year = 365.0 * 24 * 3600;
    const auto is_over = [&] { return is_stopping_ || condition(); };
    if (seconds >= 0 && seconds < year) return changed_.wait_for(lock, std::chrono::duration<double>(seconds), is_over);
    changed_.wait(lock, is_over);
    return true;
}

warpglass_status Client::sync(double seconds) {
    Lock lock(mutex_);
    has_sync_ = true;
    is_held_ = false;
    if (!is_paused_) return WARPGLASS_OK;
    // No call is skipped during a pause, so after one more step the picture is of the step that is held.
    if (std::exchange(is_newly_paused_, false) && !std::ranges::all_of(channels_, &Channel::is_current))
        return WARPGLASS_OK;
    is_held_ = true;
    if (!wait_until(lock, seconds, [&] { return !is_paused_ || steps_ > 0; })) return WARPGLASS_TIMED_OUT;
    is_held_ = false;
    steps_ -= steps_ > 0 ? 1 : 0;
    return WARPGLASS_OK;
}

warpglass_status Client::wait(double seconds) {
    Lock lock(mutex_);
    const auto has_viewer = [&] { return (viewer_ && !viewer_->is_for_screenshots) || is_starting(); };
    if (!listener_) return WARPGLASS_OK;
    if (expects_attach_ && !has_viewer())
        warn(Warning::waiting, "waiting for a viewer: run `warpglass attach " + std::to_string(getpid()) + "`");
    return wait_until(lock, seconds, [&] { return !has_viewer() && !expects_attach_; }) ? WARPGLASS_OK
                                                                                        : WARPGLASS_TIMED_OUT;
}

bool Client::has_sent(std::uint64_t last_id) const {
    return std::ranges::none_of(channels_, [&](const Channel& channel) {
        return channel.frames.has_unsent(last_id) || channel.samples.has_unsent(last_id);
    });
}

std::string Client::screenshot(const std::string& path, int width, int height) {
    const auto is_side = [](int side) { return side >= 1 && side <= protocol::max_picture_side; };
    if (!(width == 0 && height == 0) && !(is_side(width) && is_side(height)))
        throw std::invalid_argument("a screenshot cannot be " + std::to_string(width) + "x" + std::to_string(height) +
                                    ": each side must be from 1 to 16384");
    std::error_code ignored;
    const std::filesystem::path absolute = std::filesystem::absolute(path, ignored);
    if (!absolute.has_filename() || absolute.native().size() >= sizeof(protocol::Screenshot::path) ||
        std::filesystem::is_directory(absolute, ignored))
        throw std::invalid_argument("a screenshot needs the name of a file, and not '" + path + "'");
    if (access(absolute.parent_path().c_str(), W_OK) != 0)
        throw std::invalid_argument("cannot write a screenshot in " + absolute.parent_path().string() + ": " +
                                    std::generic_category().message(errno));

    Lock lock(mutex_);
    const std::uint64_t id = urgent_id_ = ++last_id_;
    screenshot_replies_[id].reset();
    std::string failure = take_screenshot({id, width, height, {absolute.native()}}, lock);
    screenshot_replies_.erase(id);
    if (!failure.empty()) warn(Warning::screenshot, "there is no screenshot '" + path + "': " + failure);
    return failure;
}

std::string Client::take_screenshot(protocol::Screenshot request, Lock& lock) {
    wait_until(lock, start_seconds, [&] { return viewer_ || !is_starting(); });
    if (!viewer_ && listener_) {
        if (std::ranges::none_of(channels_, &Channel::is_current))
            return "no array was kept for it; in C and C++, flag the last call with `always`";
        if (!is_starting(true)) open_viewer(ViewerKind::no_window);
        wait_until(lock, start_seconds, [&] { return viewer_ || !is_starting(true); });
    }
    if (!viewer_) return viewer_failure_.empty() ? "no viewer has attached" : viewer_failure_;

    const auto has_left = [&, attach = attaches_] { return !viewer_ || attaches_ != attach; };
    const std::optional<std::string>& reply = screenshot_replies_[request.id];
    wake();
    wait_until(lock, screenshot_seconds, [&] { return has_left() || viewer_->is_stalled || has_sent(request.id); });
    if (!has_left() && !viewer_->is_stalled && has_sent(request.id)) {
        viewer_->connection.send(request);
        wait_until(lock, screenshot_seconds, [&] { return reply || has_left(); });
    }
    return reply.value_or(has_left() ? "the viewer ended first" : "the viewer does not answer");
}

warpglass_figures Client::figures() {
    const Lock lock(mutex_);
    const HeldBytes held = held_bytes();
    if (!is_watched()) return {0, 0, 0, 0, held.device, held.host, 0};
    const protocol::Heartbeat& heartbeat = viewer_->heartbeat;
    return {status_.calls_per_second,
            heartbeat.frames_per_second,
            status_.cost,
            heartbeat.latency,
            held.device,
            held.host,
            1};
}

void Client::finish() {
    {
        Lock lock(mutex_);
        if (!listener_) return;
        const std::uint64_t last_id = urgent_id_ = last_id_;
        wake();
        // A short program ends before its viewer has started.
        wait_until(lock, exit_seconds,
                   [&] { return viewer_ ? !is_watched() || has_sent(last_id) : !is_starting() || channels_.empty(); });
        // Without its link, nobody could open the pictures that stay.
        wait_until(lock, goodbye_seconds, [&] {
            return !is_watched() ||
                   std::ranges::none_of(children_, [](const Child& child) { return child.process.owes_link(); });
        });
        if (viewer_) viewer_->connection.send(protocol::Goodbye{});
        // The viewer hangs up once it has mapped all that was sent.
        wait_until(lock, goodbye_seconds, [&] { return !viewer_ || viewer_->is_stalled; });
    }
    stop();
}

void Client::stop() {
    std::thread thread;
    {
        const Lock lock(mutex_);
        is_stopping_ = true;
        thread.swap(thread_);
        wake();
    }
    if (thread.joinable()) thread.join();
    Lock lock(mutex_);
    for (const Child& child : children_) {
        if (child.process.kind() == ViewerKind::no_window) child.process.terminate();
    }
    children_.clear();
    viewer_.reset();
    candidate_.reset();
    listener_.reset();
    is_paused_ = false;
    changed_.notify_all();
    for (Channel& channel : channels_) {
        channel.frames.restart(0);
        channel.frames.collect();
        channel.samples.collect(cells_);
    }
    free_retired(lock);
}

void Client::warn(Warning warning, const std::string& text) {
    if (warnings_given_.insert(warning).second) std::fprintf(stderr, "warpglass: %s\n", text.c_str());
}

void Client::wake() const {
    eventfd_write(wake_.get(), 1);
}

}  // namespace warpglass::client
