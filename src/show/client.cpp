#include "show/client.hpp"

#include <sys/eventfd.h>
#include <unistd.h>

#include <csignal>

#include "show/plain_text.hpp"

namespace warpglass::client {
namespace {

constexpr double invitation_seconds = 15;
constexpr double exit_seconds = 15, goodbye_seconds = 2;

std::string attach_command(const char* words) {
    return "`warpglass " + (words + std::to_string(getpid())) + "`";
}

std::string host_name() {
    char name[256]{};
    gethostname(name, sizeof name - 1);
    return name;
}

}  // namespace

Client::Client(const Settings& settings, double stall_seconds)
    : stall_seconds_(stall_seconds), name_(settings.name), key_(program_key(settings)) {
    // The program's handlers must run on its own threads, and a new thread inherits the mask.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    try {
        wake_ = Descriptor(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
        require_success(bool(wake_), "cannot listen for a viewer");
        listener_.emplace(name_, key_);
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
    start_allowance();
    expects_attach_ = settings.expects_attach;
    link_descriptor_ = settings.link_descriptor;
    if (Viewer* main = viewer_in(Viewer::Role::main)) {
        main->is_closed = false;
    } else if (!is_starting() && !invite_viewer(settings)) {
        open_chosen_viewer(settings);
    }
}

// The program keeps the lock for its own kind of viewer, so that the viewer which it opens takes the other side.
bool Client::invite_viewer(const Settings& settings) {
    const bool takes_server = settings.has_no_terminal || settings.prefers_server;
    for (const ViewerKind kind : {takes_server ? ViewerKind::browser : ViewerKind::none, settings.viewer}) {
        if (kind == ViewerKind::none || !listener_) continue;
        handover_.reset();
        handover_ = HandoverLock::take(key_, kind, HandoverLock::Side::program);
        if (!handover_ || handover_->other() == 0) continue;
        invitation_ = {settings, protocol::now() + invitation_seconds};
        wake();
        return true;
    }
    return false;
}

void Client::open_chosen_viewer(const Settings& settings) {
    if (settings.viewer != ViewerKind::none) open_viewer(settings.viewer);
    if (settings.has_no_terminal && listener_)
        warn(Warning::no_terminal, "no display and no terminal, so no viewer is opened; to watch, run " +
                                       attach_command("serve --attach ") + " on " + host_name());
}

// The client's thread holds the mutex for less time than a sleeping thread takes to wake.
Client::Lock Client::lock_for_loop() {
    constexpr int tries = 20'000;
    Lock lock(mutex_, std::defer_lock);
    for (int attempt = 0; attempt < tries && !lock.try_lock(); ++attempt) {
    }
    if (!lock) lock.lock();
    return lock;
}

void Client::open_viewer(ViewerKind kind) {
    if (!listener_) return;
    try {
        children_.push_back({ViewerProcess(command_, kind, link_descriptor_), protocol::now() + start_seconds});
        wake();
    } catch (const std::exception& error) {
        viewer_failure_ = error.what();
        if (kind != ViewerKind::no_window) warn(Warning::viewer, viewer_failure_ + "; the program goes on without it");
    }
}

bool Client::is_starting(bool for_screenshots) const {
    if (invitation_ && !for_screenshots) return true;
    return std::ranges::any_of(children_, [&](const Child& child) {
        return child.awaited_until != 0 && (child.process.kind() == ViewerKind::no_window) == for_screenshots;
    });
}

Viewer* Client::viewer_in(Viewer::Role role) {
    const auto found =
        std::ranges::find_if(viewers_, [&](const Viewer& each) { return each.role == role && !each.has_left; });
    return found == viewers_.end() ? nullptr : &*found;
}

bool Client::is_link_due() const {
    return is_watched() && std::ranges::any_of(children_, [](const Child& child) { return child.process.owes_link(); });
}

std::string Client::link_file_of_viewer() {
    const Viewer* main = viewer_in(Viewer::Role::main);
    const std::string path = main != nullptr ? link_file_of(main->pid).string() : "";
    return access(path.c_str(), R_OK) == 0 ? path : "";
}

std::optional<std::string> Client::link_file() {
    const Lock lock(mutex_);
    if (is_starting() || is_link_due()) return std::nullopt;
    return link_file_of_viewer();
}

bool Client::dismiss_viewer() {
    const Lock lock(mutex_);
    Viewer* main = viewer_in(Viewer::Role::main);
    if (main == nullptr) return false;
    main->connection.send(protocol::Goodbye{1});
    main->has_left = true;
    for (const Child& child : children_) {
        if (child.process.includes(main->pid)) child.process.terminate();
    }
    wake();
    return true;
}

void Client::start_allowance() {
    pace_.renew_allowance();
    if (!passes_.is_copied()) passes_.end();
}

void Client::renew_allowance() {
    const Lock lock(mutex_);
    start_allowance();
}

std::uint64_t Client::last_call() {
    const Lock lock = lock_for_loop();
    return last_call_;
}

std::uint64_t Client::last_finished_call() {
    const Lock lock = lock_for_loop();
    take_finished_copies();
    return finished_call();
}

cuda::Handle Client::create_stream(int device) {
    const Lock lock(mutex_);
    return contexts_.create_stream(device);
}

double Client::control(std::string_view name, protocol::ControlKind kind, double initial, double min, double max) {
    const Lock lock = lock_for_loop();
    const std::optional<double> value = controls_.read(name, kind, initial, min, max);
    if (!value)
        warn(Warning::controls,
             "'" + std::string(name) +
                 "' and any further controls keep their initial values, since a program can have 128");
    return value.value_or(initial);
}

warpglass_status Client::sync(double seconds) {
    Lock lock = lock_for_loop();
    has_sync_ = true;
    is_held_ = false;
    if (!is_paused_) return WARPGLASS_OK;
    // No call is skipped during a pause, so after one more step the picture is of the step that is held.
    if (std::exchange(is_newly_paused_, false) && !names_behind().empty()) return WARPGLASS_OK;
    is_held_ = true;
    if (!wait_until(lock, seconds, [&] { return !is_paused_ || steps_ > 0; })) return WARPGLASS_TIMED_OUT;
    is_held_ = false;
    steps_ -= steps_ > 0 ? 1 : 0;
    return WARPGLASS_OK;
}

warpglass_status Client::wait(double seconds) {
    Lock lock(mutex_);
    const auto has_viewer = [&] {
        const Viewer* main = viewer_in(Viewer::Role::main);
        return (main != nullptr && !main->is_closed) || viewer_in(Viewer::Role::guest) != nullptr || is_starting();
    };
    if (!listener_) return WARPGLASS_OK;
    if (expects_attach_ && !has_viewer())
        warn(Warning::waiting, "waiting for a viewer: run " + attach_command("attach "));
    return wait_until(lock, seconds, [&] { return !has_viewer() && !expects_attach_; }) ? WARPGLASS_OK
                                                                                        : WARPGLASS_TIMED_OUT;
}

// Those whose last call was skipped, for a sentence.
std::string Client::names_behind() const {
    constexpr int most_named = 4;
    std::string list;
    int count = 0;
    for (const std::shared_ptr<Channel>& channel : channels_) {
        if (!channel || !channel->is_behind() || ++count > most_named) continue;
        list += (list.empty() ? "'" : ", '") + channel->name + "' " +
                (channel->copied_call == 0 ? "not at all"
                                           : "at step " + std::to_string(channel->copied_step) + " of " +
                                                 std::to_string(channel->skipped.step));
    }
    return count > most_named ? list + " and " + std::to_string(count - most_named) + " more" : list;
}

void Client::ask_for_commit(Viewer& viewer) {
    batches_.seal(protocol::now(), pace_.interval());
    viewer.awaited_call = last_call_;
    viewer.is_commit_due = true;
    wake();
}

warpglass_camera Client::camera(std::string_view name, const warpglass_pose* pose) {
    const Lock lock = lock_for_loop();
    const std::uint64_t before = inputs_.revision();
    const warpglass_camera camera = inputs_.camera(name, pose);
    if (inputs_.revision() != before) wake_soon(protocol::now());
    return camera;
}

std::optional<warpglass_click> Client::click(std::string_view name) {
    const Lock lock = lock_for_loop();
    return inputs_.take_click(name);
}

HeldBytes Client::held_bytes() const {
    HeldBytes held = slots_.held_bytes();
    held.device += checks_.device_bytes();
    return held;
}

warpglass_figures Client::figures() {
    const Lock lock(mutex_);
    const HeldBytes held = held_bytes();
    const Viewer* main = viewer_in(Viewer::Role::main);
    const Viewer* viewer = main != nullptr && main->is_watching() ? main : viewer_in(Viewer::Role::guest);
    if (viewer == nullptr || !viewer->is_watching()) return {0, 0, 0, 0, held.device, held.host, 0};
    const protocol::Heartbeat& heartbeat = viewer->heartbeat;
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
        await_checks(lock);
        for (Viewer& viewer : viewers_) {
            if (viewer.is_watching()) ask_for_commit(viewer);
            if (viewer.is_watching() && checks_.found()) viewer.queue_kept(checks_);
        }
        const auto is_served = [](const Viewer& viewer) {
            return !viewer.is_watching() ||
                   (!viewer.is_commit_due && viewer.kept.empty() && !viewer.connection.has_unsent());
        };
        // A short program ends before its viewer has started.
        wait_until(lock, exit_seconds, [&] {
            return (!is_starting() || channels_by_name_.empty()) && std::ranges::all_of(viewers_, is_served);
        });
        // Large rings take longer, and exist nowhere else.
        wait_until(lock, save_seconds, [&] {
            return std::ranges::none_of(
                viewers_, [](const Viewer& viewer) { return viewer.is_watching() && !viewer.kept.empty(); });
        });
        save_unseen_find(lock);
        // Without its link, nobody could open the pictures that stay.
        wait_until(lock, goodbye_seconds, [&] { return !is_link_due(); });
        // A viewer takes whoever holds the lock after the goodbye for the next run.
        invitation_.reset();
        handover_.reset();
        for (Viewer& viewer : viewers_) viewer.connection.send(protocol::Goodbye{});
        // A viewer hangs up once it has mapped all that was sent.
        wait_until(lock, goodbye_seconds, [&] { return std::ranges::all_of(viewers_, &Viewer::is_stalled); });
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
    invitation_.reset();
    handover_.reset();
    viewers_.clear();
    candidate_.reset();
    listener_.reset();
    viewer_failure_ = "watching has finished, as it does when the program exits";
    is_paused_ = false;
    changed_.notify_all();
    collect(protocol::now());
    channels_by_name_.clear();
    channels_.clear();
    batches_ = {};
    checks_.release_rings();
    slots_.retire_mapped();
    free_slots(lock);
}

void Client::warn(Warning warning, const std::string& text) {
    if (warnings_given_.insert(warning).second) print_line(text);
}

void Client::warn_not_shown(const Channel& channel, const std::exception& cause) {
    warn(Warning::copy, "'" + channel.name + "' is not shown, and the program goes on: " + cause.what());
}

void Client::wake_soon(double now) {
    constexpr double longest_delay = 0.05;
    if (wake_time_ > now + longest_delay) wake();
}

void Client::wake() {
    wake_time_ = 0;
    eventfd_write(wake_.get(), 1);
}

}  // namespace warpglass::client
