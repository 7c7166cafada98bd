// The client's own thread.
#include <poll.h>
#include <sys/eventfd.h>

#include "show/client.hpp"
#include "show/plain_text.hpp"

namespace warpglass::client {
namespace {

// An event is polled, because a host function in the program's stream would hold that stream up.
constexpr double copy_poll_seconds = 0.0005;
constexpr double viewer_poll_seconds = 0.008;
constexpr double child_poll_seconds = 0.05;
constexpr double idle_seconds = 3600;
constexpr double status_seconds = 0.5;
constexpr int messages_in_a_turn = 1000;

}  // namespace

void Client::run() {
    pthread_setname_np(pthread_self(), "warpglass");
    Lock lock(mutex_);
    while (!is_stopping_) {
        bool has_unfinished_samples = false;
        try {
            listen_to_viewer();
            greet();
            watch_children();
            rescue_stranded(lock);
            free_retired(lock);
            is_polling_copies_ = false;
            for (Channel& channel : channels_) {
                is_polling_copies_ |= channel.frames.collect() || channel.frames.has_work();
                has_unfinished_samples |= channel.samples.collect(cells_);
            }
            if (viewer_) send_all();
        } catch (const std::exception& error) {
            if (!lock) lock.lock();
            warn(Warning::viewer, std::string("the viewer is cut off, and the program goes on: ") + error.what());
            if (viewer_) detach(false);
        }
        changed_.notify_all();
        const bool is_active = viewer_ || has_unfinished_samples || cells_.is_idle();
        sleep(lock, is_polling_copies_  ? copy_poll_seconds
                    : is_active         ? viewer_poll_seconds
                    : children_.empty() ? idle_seconds
                                        : child_poll_seconds);
    }
}

void Client::sleep(Lock& lock, double seconds) {
    const auto entry = [](const std::optional<Viewer>& viewer) {
        if (!viewer) return pollfd{-1, 0, 0};
        const short events = viewer->connection.has_unsent() ? POLLIN | POLLOUT : POLLIN;
        return pollfd{viewer->connection.descriptor(), events, 0};
    };
    pollfd entries[]{{wake_.get(), POLLIN, 0}, {listener_->descriptor(), POLLIN, 0}, entry(viewer_), entry(candidate_)};
    const timespec limit{static_cast<time_t>(seconds), static_cast<long>((seconds - std::floor(seconds)) * 1e9)};
    lock.unlock();
    ppoll(entries, std::size(entries), &limit, nullptr);
    eventfd_t count = 0;
    if (entries[0].revents != 0) eventfd_read(wake_.get(), &count);
    // A connection that cannot be accepted, for lack of descriptors, must not make this a busy loop.
    if (entries[1].revents != 0) std::this_thread::sleep_for(std::chrono::duration<double>(copy_poll_seconds));
    lock.lock();
}

// A connection replaces the viewer only when it has shown itself to be one.
void Client::greet() {
    if (std::optional<Connection> accepted = listener_->accept()) {
        candidate_.emplace(Viewer{std::move(*accepted)});
        candidate_->connection.send(protocol::Hello{});
    }
    while (candidate_) {
        const std::optional<Packet> packet = candidate_->connection.receive();
        if (!packet) {
            if (candidate_->connection.is_closed()) candidate_.reset();
            return;
        }
        const auto hello = protocol::decode<protocol::Hello>(packet->bytes);
        if (hello && hello->magic == protocol::magic && !std::exchange(candidate_->has_greeted, true)) {
            if (hello->version == protocol::version) continue;
            warn(Warning::viewer, "a viewer that speaks protocol " + std::to_string(hello->version) +
                                      " was refused, since this program speaks " + std::to_string(protocol::version));
        }
        const auto use = protocol::decode<protocol::UseGpu>(packet->bytes);
        if (!use || !candidate_->has_greeted) return candidate_.reset();

        if (viewer_) detach(true);
        viewer_ = std::exchange(candidate_, std::nullopt);
        viewer_->gpu = use->gpu;
        viewer_->last_heard = status_time_ = protocol::now();
        viewer_->is_for_screenshots = std::ranges::any_of(children_, [&](const Child& child) {
            return child.process.kind() == ViewerKind::no_window && child.process.includes(use->viewer_pid);
        });
        for (Child& child : children_) {
            if ((child.process.kind() == ViewerKind::no_window) == viewer_->is_for_screenshots) child.awaited_until = 0;
        }
        if (!viewer_->is_for_screenshots) expects_attach_ = false;
        for (Channel& channel : channels_) channel.calls = 0;
        ++attaches_;
        status_ = {};
        seconds_spent_ = 0;
        viewer_failure_.clear();
    }
}

void Client::listen_to_viewer() {
    if (!viewer_) return;
    const double now = protocol::now();
    for (int count = 0; count < messages_in_a_turn && !viewer_->has_left; ++count) {
        const std::optional<Packet> packet = viewer_->connection.receive();
        if (!packet) break;
        viewer_->last_heard = now;
        viewer_->is_stalled = false;
        handle(packet->bytes);
    }
    if (viewer_->has_left || viewer_->connection.is_closed()) {
        if (!viewer_->has_left && !viewer_->is_for_screenshots)
            warn(Warning::viewer, "the viewer ended unexpectedly; the program goes on without it");
        detach(false);
    } else if (!viewer_->is_stalled && now - viewer_->last_heard > stall_seconds_) {
        viewer_->is_stalled = true;
        is_paused_ = false;
        restart_frames();
    }
}

void Client::handle(std::string_view message) {
    using protocol::decode;
    if (const auto release = decode<protocol::Release>(message)) {
        if (release->name < channels_.size()) channels_[release->name].frames.release(release->frame);
    } else if (const auto heartbeat = decode<protocol::Heartbeat>(message)) {
        viewer_->heartbeat = *heartbeat;
        pace_.draw_cost = heartbeat->draw_cost >= 0 ? std::min(heartbeat->draw_cost, 1.0) : 0;
    } else if (const auto control = decode<protocol::SetControl>(message)) {
        controls_.apply(*control);
    } else if (const auto pace = decode<protocol::SetPace>(message)) {
        if (Pace::is_share(pace->share)) pace_.share = pace->share;
        if (Pace::is_fps(pace->fps)) pace_.fps = pace->fps;
    } else if (const auto run = decode<protocol::Run>(message)) {
        is_newly_paused_ |= run->is_paused != 0 && !is_paused_;
        steps_ = run->is_paused != 0 ? (is_paused_ ? steps_ : 0) + run->steps : 0;
        is_paused_ = run->is_paused != 0;
    } else if (const auto done = decode<protocol::ScreenshotDone>(message)) {
        const auto reply = screenshot_replies_.find(done->id);
        if (reply != screenshot_replies_.end()) reply->second = plain_text(done->error.view(), sizeof done->error);
    } else if (const auto notice = decode<protocol::Notice>(message)) {
        std::fprintf(stderr, "warpglass: %s\n", plain_text(notice->text.view(), sizeof notice->text).c_str());
    } else if (const auto use = decode<protocol::UseGpu>(message)) {
        viewer_->gpu = use->gpu;
        restart_frames();
    } else if (decode<protocol::Goodbye>(message)) {
        viewer_->has_left = true;
    } else {
        throw std::runtime_error("it sent a message that is not of protocol " + std::to_string(protocol::version));
    }
}

void Client::detach(bool is_replaced) {
    if (is_replaced) viewer_->connection.send(protocol::Goodbye{1});
    viewer_.reset();
    restart_frames();
    for (Channel& channel : channels_) channel.samples.repeat_last();
    controls_.restart();
    is_paused_ = false;
    pace_.draw_cost = 0;
}

void Client::restart_frames() {
    for (Channel& channel : channels_) channel.frames.restart(channel.is_current ? channel.ids.back() : 0);
}

void Client::watch_children() {
    const double now = protocol::now();
    for (auto child = children_.begin(); child != children_.end();) {
        const bool is_running = child->process.poll();
        std::string failure = child->process.failure();
        if (failure.empty() && child->awaited_until != 0 && (!is_running || now > child->awaited_until)) {
            failure = is_running ? "the viewer has not attached" : "the viewer ended before it attached";
            child->awaited_until = 0;
        }
        if (!failure.empty()) {
            viewer_failure_ = failure;
            if (child->process.kind() != ViewerKind::no_window)
                warn(Warning::viewer, failure + "; the program goes on without it");
        }
        child = is_running ? child + 1 : children_.erase(child);
        // The frames that were copied while it started are no longer needed.
        if (!failure.empty() && !viewer_ && !is_starting()) restart_frames();
    }
}

void Client::send_names() {
    while (viewer_->names_sent < channels_.size())
        viewer_->connection.send(protocol::Name{{channels_[viewer_->names_sent++].name}});
}

void Client::send_all() {
    Connection& connection = viewer_->connection;
    connection.flush();
    if (viewer_->is_stalled) return;
    send_names();
    controls_.send_changes(connection);
    // Samples wait for a tick, or each would have the viewer draw a frame.
    const std::uint64_t tick = pace_.tick(protocol::now());
    for (Channel& channel : channels_) {
        channel.frames.send(connection);
        if (tick != samples_tick_ || channel.samples.has_unsent(urgent_id_))
            channel.samples.send(connection, channel.index);
    }
    if (connection.has_unsent()) return;
    samples_tick_ = tick;
    send_status();
}

void Client::send_status() {
    const double now = protocol::now(), elapsed = now - status_time_;
    const bool is_due = elapsed >= status_seconds;
    if (is_due) {
        std::uint64_t most_calls = 0;
        for (Channel& channel : channels_) most_calls = std::max(most_calls, std::exchange(channel.calls, 0));
        status_.calls_per_second = static_cast<double>(most_calls) / elapsed;
        const double drawing = pace_.draw_cost * viewer_->heartbeat.frames_per_second;
        status_.cost = std::min(1.0, std::exchange(seconds_spent_, 0) / elapsed + (drawing > 0 ? drawing : 0));
        status_time_ = now;
    }
    const auto settings = std::tuple(pace_.share, pace_.fps, std::uint32_t{has_sync_}, std::uint32_t{is_held_});
    auto sent = std::tie(status_.share, status_.fps, status_.has_sync, status_.is_held);
    if (!is_due && sent == settings) return;
    sent = settings;
    const HeldBytes held = held_bytes();
    status_.interval = pace_.interval();
    status_.device_bytes = held.device;
    status_.host_bytes = held.host;
    viewer_->connection.send(status_);
}

void Client::free_retired(Lock& lock) {
    std::vector<std::unique_ptr<Frame>> retired;
    for (Channel& channel : channels_) channel.frames.take_retired(retired);
    std::optional<SampleCells> cells;
    if (!viewer_ && !is_starting() && cells_.is_idle()) cells = std::exchange(cells_, {});
    if (retired.empty() && !cells) return;
    for (const auto& frame : retired) {
        // A viewer ignores a slot that it never had.
        for (const auto& slot : frame->slots) {
            if (viewer_ && slot && slot->is_sent()) viewer_->connection.send(protocol::DropSlot{slot->id()});
        }
    }
    lock.unlock();
    retired.clear();
    cells.reset();
    lock.lock();
}

void Client::rescue_stranded(Lock& lock) {
    // Names may be added while the lock is open, which an iterator would not survive.
    for (std::size_t index = 0; index < channels_.size(); ++index) {
        Frame* frame = channels_[index].frames.stranded();
        if (frame == nullptr) continue;
        lock.unlock();
        Slots copies;
        try {
            for (std::size_t part = 0; part < copies.size(); ++part) {
                if (frame->slots[part]) copies[part] = frame->slots[part]->copy_to_host();
            }
        } catch (const std::runtime_error&) {
            // The next viewer then waits for the program's next call.
            copies = {};
        }
        lock.lock();
        channels_[index].frames.replace(*frame, copies);
    }
}

HeldBytes Client::held_bytes() const {
    HeldBytes held;
    for (const Channel& channel : channels_) channel.frames.add_bytes(held);
    return held;
}

}  // namespace warpglass::client
