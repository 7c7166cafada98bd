// The client's own thread, which takes finished copies to the viewers.
#include <poll.h>
#include <sys/eventfd.h>

#include <cmath>

#include "show/client.hpp"

namespace warpglass::client {
namespace {

constexpr double awaited_poll_seconds = 0.001;  // for copies that a viewer's next frame needs
constexpr double busy_poll_seconds = 0.008;
constexpr double child_poll_seconds = 0.05;
constexpr double free_slot_seconds = 1;
constexpr double idle_seconds = 3600;
constexpr double status_seconds = 0.5;

}  // namespace

void Client::run() {
    pthread_setname_np(pthread_self(), "warpglass");
    Lock lock(mutex_);
    while (!is_stopping_) {
        try {
            for (Viewer& viewer : viewers_) listen_to(viewer);
            greet();
            remove_departed();
            watch_children();
            watch_invitation();
            collect(protocol::now());
            move_frames(lock);
            hand_over(protocol::now());
            checks_.poll();
            send_kept(lock);
            send_status(protocol::now());
            free_slots(lock);
        } catch (const std::exception& error) {
            if (!lock) lock.lock();
            warn(Warning::viewer, std::string("the viewer is cut off, and the program goes on: ") + error.what());
            for (Viewer& viewer : viewers_) viewer.has_left = true;
        }
        changed_.notify_all();
        sleep(lock, seconds_to_sleep(protocol::now()));
    }
}

double Client::seconds_to_sleep(double now) const {
    const bool sends_kept =
        std::ranges::any_of(viewers_, [](const Viewer& viewer) { return !viewer.is_stalled && !viewer.kept.empty(); });
    if (sends_kept || (batches_.has_sealed() && !viewers_.empty())) return awaited_poll_seconds;
    // Staying awake through a loop spares each of its calls the system call that wakes this thread.
    if (!viewers_.empty() || !copies_.is_empty()) return busy_poll_seconds;
    if (!children_.empty() || invitation_ || !checks_.is_empty() || now - last_copy_time_ < free_slot_seconds)
        return child_poll_seconds / 2;
    return slots_.has_free_slots() ? free_slot_seconds : idle_seconds;
}

void Client::sleep(Lock& lock, double seconds) {
    std::vector<pollfd> entries{{wake_.get(), POLLIN, 0}, {listener_->descriptor(), POLLIN, 0}};
    const auto add = [&](const Connection& connection) {
        entries.push_back(
            {connection.descriptor(), static_cast<short>(POLLIN | (connection.has_unsent() ? POLLOUT : 0)), 0});
    };
    for (const Viewer& viewer : viewers_) add(viewer.connection);
    if (candidate_) add(candidate_->connection);
    const timespec limit{static_cast<time_t>(seconds), static_cast<long>((seconds - std::floor(seconds)) * 1e9)};
    wake_time_ = protocol::now() + seconds;
    lock.unlock();
    ppoll(entries.data(), entries.size(), &limit, nullptr);
    eventfd_t count = 0;
    if (entries[0].revents != 0) eventfd_read(wake_.get(), &count);
    // A connection that cannot be accepted, for lack of descriptors, must not make this a busy loop.
    if (entries[1].revents != 0) std::this_thread::sleep_for(std::chrono::duration<double>(awaited_poll_seconds));
    lock.lock();
}

void Client::take_finished_copies() {
    copies_.collect([this](const CopyQueue::Purpose& purpose, std::optional<double> number) {
        if (purpose.on_end) return purpose.on_end(number);
        --purpose.channel->queued_numbers;
        if (number) add_to_curve(purpose, *number);
    });
}

void Client::collect(double now) {
    take_finished_copies();
    // A busy program seals its own batches, each with a pass that has just been made.
    const bool is_awaited = std::ranges::any_of(viewers_, [&](const Viewer& viewer) {
        return viewer.is_commit_due && !viewer.is_stalled && viewer.awaited_call >= batches_.first_open_call();
    });
    const bool is_late = is_watched() && now >= batches_.seal_time() + pace_.interval();
    const bool is_between_passes =
        passes_.is_whole() || !passes_.is_copied() || now - last_array_time_ >= Passes::quiet_seconds;
    if (batches_.has_open() && (is_awaited || is_late) && is_between_passes) batches_.seal(now, pace_.interval());
    publish(now);
}

void Client::publish(double now) {
    if (!batches_.publish(finished_call(), now)) return;
    for (Viewer& viewer : viewers_) viewer.is_commit_due |= viewer.is_watching();
}

// To shared host memory, for a viewer that cannot map it; or off the GPU, when no viewer is left there.
std::optional<Slot::Memory> Client::destination_of(const CopiedCall& frame) const {
    for (const Viewer& viewer : viewers_) {
        const bool is_served = viewer.is_watching() || (viewer.is_commit_due && !viewer.is_stalled);
        if (is_served && !viewer.can_take(frame)) return Slot::Memory::shared;
    }
    const bool is_stranded = frame.is_on_gpu() && !is_watched() && !is_starting();
    return is_stranded ? std::optional(Slot::Memory::local) : std::nullopt;
}

void Client::move_frames(Lock& lock) {
    // Names may be added while the lock is open, which an iterator would not survive.
    for (std::size_t index = 0; index < channels_.size() && protocol::now() >= next_move_; ++index) {
        const std::shared_ptr<Channel> channel = channels_[index];
        const std::shared_ptr<CopiedCall> frame = channel ? channel->newest : nullptr;
        const std::optional<Slot::Memory> destination = frame ? destination_of(*frame) : std::nullopt;
        if (!destination) continue;
        // Its descriptor stays open until the socket has room for it.
        const auto is_full = [](const Viewer& viewer) { return !viewer.is_stalled && viewer.connection.has_unsent(); };
        if (std::ranges::any_of(viewers_, is_full)) return;

        const auto moved = std::make_shared<CopiedCall>(*frame);
        const SlotPool::Writer writer{channel->index};
        is_moving_ = true;
        try {
            for (std::size_t part = 0; part < moved->slots.size(); ++part) {
                if (!frame->slots[part]) continue;
                const std::size_t bytes = frame->bytes[part];
                std::shared_ptr<Slot>& slot = moved->slots[part] =
                    slots_.reuse({*destination}, bytes, writer, finished_call());
                const bool is_new = !slot;
                lock.unlock();
                if (is_new) slot = std::make_shared<Slot>(Slot::Place{*destination}, bytes);
                slot->fill_from(*frame->slots[part], bytes);
                lock.lock();
                if (is_new) adopt(slot, writer);
            }
            if (channel->newest == frame) channel->newest = moved;
        } catch (const std::exception& error) {
            if (!lock) lock.lock();
            warn_not_shown(*channel, error);
            next_move_ = protocol::now() + 1;
        }
        is_moving_ = false;
    }
}

// Every viewer gets a shared slot at once, so that its file can be closed.
void Client::adopt(const std::shared_ptr<Slot>& slot, const SlotPool::Writer& writer) {
    if (slot->place().memory == Slot::Memory::shared) {
        try {
            for (Viewer& viewer : viewers_) {
                if (!viewer.is_stalled) viewer.send_slot(*slot);
            }
        } catch (const std::runtime_error&) {
            for (Viewer& viewer : viewers_) viewer.drop_slot(*slot);
            throw;
        }
        slot->close_file();
    }
    slots_.add(slot, writer);
}

void Client::hand_over(double now) {
    if (is_moving_) return;
    publish(now);
    const std::uint64_t published = batches_.published(finished_call());
    // Numbers ride along with arrays where those are on their way, since each commit has the viewer draw a frame.
    const bool has_arrays = batches_.has_sealed() || now - last_array_time_ < pace_.interval();
    const double interval = pace_.interval() * (has_arrays ? 2 : 1);
    for (Viewer& viewer : viewers_) {
        viewer.connection.flush();
        if (viewer.is_stalled) continue;
        viewer.send_controls(controls_, inputs_);
        if (viewer.is_watching() && !viewer.is_commit_due && now - viewer.commit_time >= interval)
            viewer.is_commit_due = viewer.has_news(channels_);
        const auto awaits_move = [&](const std::shared_ptr<Channel>& channel) {
            return now >= next_move_ && channel && channel->newest && !viewer.can_take(*channel->newest);
        };
        if (!viewer.is_commit_due || published < viewer.awaited_call || std::ranges::any_of(channels_, awaits_move))
            continue;
        try {
            if (!viewer.commit(channels_, published)) continue;
        } catch (const std::runtime_error& error) {
            warn(Warning::copy, std::string("arrays are not shown, and the program goes on: ") + error.what());
            continue;
        }
        viewer.is_commit_due = false;
        viewer.commit_time = now;
        ++viewer.commits;
        if (const double cost = viewer.heartbeat.draw_cost; viewer.is_watching() && viewer.gpu == gpu_.id)
            meter_.frame_effect.note_frame(now, cost / protocol::share_lost_during_frame, cost);
    }
}

void Client::send_status(double now) {
    const double elapsed = now - meter_.last_taken();
    const bool is_due = elapsed >= status_seconds;
    if (is_due) {
        std::int64_t most_calls = 0;
        for (const auto& [name, channel] : channels_by_name_)
            most_calls = std::max(most_calls, channel->calls - std::exchange(channel->calls_at_status, channel->calls));
        status_.calls_per_second = static_cast<double>(most_calls) / elapsed;
        double frame_seconds = 0, viewers_share = 0;
        for (const Viewer& viewer : viewers_) {
            if (!viewer.is_watching() || viewer.gpu != gpu_.id) continue;
            frame_seconds += viewer.heartbeat.draw_cost;
            viewers_share += viewer.heartbeat.gpu_share;
        }
        const CostMeter::Shares shares = meter_.take_shares(now, viewers_share);
        status_.cost = shares.total;
        pace_.number_share = shares.numbers;
        pace_.frame_cost = meter_.lost_seconds({0, frame_seconds});
    }
    const auto settings = std::tuple(pace_.share, pace_.fps, std::uint32_t{has_sync_}, std::uint32_t{is_held_});
    auto sent = std::tie(status_.share, status_.fps, status_.has_sync, status_.is_held);
    if (!is_due && sent == settings) return;
    sent = settings;
    const HeldBytes held = held_bytes();
    status_.interval = pace_.interval();
    status_.device_bytes = held.device;
    status_.host_bytes = held.host;
    for (Viewer& viewer : viewers_) {
        if (!viewer.is_stalled && viewer.connection.unsent_packets() < protocol::max_slots)
            viewer.connection.send(status_);
    }
}

void Client::free_slots(Lock& lock) {
    std::vector<std::shared_ptr<Slot>> unwanted = slots_.take_unwanted(finished_call(), protocol::now());
    if (unwanted.empty()) return;
    for (const std::shared_ptr<Slot>& slot : unwanted) {
        for (Viewer& viewer : viewers_) viewer.drop_slot(*slot);
    }
    lock.unlock();
    unwanted.clear();
    lock.lock();
}

}  // namespace warpglass::client
