// Viewers that come and go, and what they say. The client's own thread runs all of it but announce().
#include <cmath>

#include "show/client.hpp"
#include "show/plain_text.hpp"

namespace warpglass::client {
namespace {

using Role = Viewer::Role;

constexpr int messages_in_a_turn = 1000;
constexpr std::size_t max_viewers = 8;

double within(double number, double most) {
    return number >= 0 ? std::min(number, most) : 0;
}

}  // namespace

// A connection counts as a viewer only when it has shown itself to be one.
void Client::greet() {
    constexpr double greeting_seconds = 1;
    const bool is_busy = candidate_ && protocol::now() - candidate_->accept_time < greeting_seconds;
    if (std::optional<Connection> accepted = is_busy ? std::nullopt : listener_->accept()) {
        candidate_.emplace(Candidate{std::move(*accepted)});
        candidate_->connection.send(protocol::Hello{});
        candidate_->connection.send(gpu_);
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
        if (use && candidate_->has_greeted && (use->is_guest == 0 || viewers_.size() < max_viewers)) admit(*use);
        candidate_.reset();
    }
}

void Client::admit(const protocol::UseGpu& use) {
    const bool is_for_screenshots = std::ranges::any_of(children_, [&](const Child& child) {
        return child.process.kind() == ViewerKind::no_window && child.process.includes(use.viewer_pid);
    });
    const Role role = use.is_guest != 0 ? Role::guest : is_for_screenshots ? Role::screenshots : Role::main;
    for (Viewer& earlier : viewers_) {
        if (role != Role::main || earlier.role == Role::guest) continue;
        earlier.connection.send(protocol::Goodbye{1});
        earlier.has_left = true;
    }
    for (Child& child : children_) {
        if (role != Role::guest && (child.process.kind() == ViewerKind::no_window) == is_for_screenshots)
            child.awaited_until = 0;
    }
    viewers_.emplace_back(std::move(candidate_.value().connection), role, use.gpu, last_call_).pid = use.viewer_pid;
    slots_.retire_mapped();
    if (role != Role::screenshots) expects_attach_ = false;
    status_.share = 0;  // so that a status goes out at once
    viewer_failure_.clear();
}

void Client::announce(const protocol::Gpu& gpu) {
    gpu_ = gpu;
    if (candidate_) candidate_->connection.send(gpu);
    for (Viewer& viewer : viewers_) viewer.connection.send(gpu);
}

void Client::listen_to(Viewer& viewer) {
    const double now = protocol::now();
    for (int count = 0; count < messages_in_a_turn && !viewer.has_left; ++count) {
        const std::optional<Packet> packet = viewer.connection.receive();
        if (!packet) break;
        viewer.last_heard = now;
        if (std::exchange(viewer.is_stalled, false)) lend_afresh(viewer);
        handle(viewer, packet->bytes);
    }
    if (!viewer.has_left && viewer.connection.is_closed()) {
        if (viewer.role == Role::main)
            warn(Warning::viewer, "the viewer ended unexpectedly; the program goes on without it");
        viewer.has_left = true;
    } else if (!viewer.is_stalled && now - viewer.last_heard > stall_seconds_) {
        viewer.is_stalled = true;
        is_paused_ &= viewer.role != Role::main;
        lend_afresh(viewer);
    }
}

void Client::handle(Viewer& viewer, std::string_view message) {
    using protocol::decode;
    if (const auto release = decode<protocol::Release>(message)) {
        viewer.release(release->loan);
    } else if (const auto heartbeat = decode<protocol::Heartbeat>(message)) {
        viewer.heartbeat = {within(heartbeat->draw_cost, 1), within(heartbeat->gpu_share, 1),
                            within(heartbeat->frames_per_second, 1e6), heartbeat->latency};
    } else if (const auto control = decode<protocol::SetControl>(message)) {
        controls_.apply(*control);
    } else if (const auto pace = decode<protocol::SetPace>(message)) {
        if (Pace::is_share(pace->share)) pace_.share = pace->share;
        if (Pace::is_fps(pace->fps)) pace_.fps = pace->fps;
    } else if (const auto sight = decode<protocol::SetSight>(message); sight && sight->name < channels_.size()) {
        viewer.set_in_sight(sight->name, sight->is_in_sight != 0);
        is_next_pass_due_ |= sight->is_in_sight != 0 && channels_[sight->name];
    } else if (const auto run = decode<protocol::Run>(message)) {
        if (viewer.role != Role::main) return;
        is_newly_paused_ |= run->is_paused != 0 && !is_paused_;
        steps_ = run->is_paused != 0 ? (is_paused_ ? steps_ : 0) + run->steps : 0;
        is_paused_ = run->is_paused != 0;
    } else if (const auto closed = decode<protocol::SetClosed>(message)) {
        viewer.is_closed = closed->is_closed != 0;
    } else if (const auto done = decode<protocol::ScreenshotDone>(message)) {
        const auto reply = screenshot_replies_.find(done->id);
        if (reply != screenshot_replies_.end()) reply->second = plain_text(done->error.view(), sizeof done->error);
    } else if (const auto camera = decode<protocol::CameraMoved>(message)) {
        if (viewer.role != Role::guest) inputs_.apply(*camera);
    } else if (const auto click = decode<protocol::Click>(message)) {
        inputs_.apply(*click);
    } else if (const auto notice = decode<protocol::Notice>(message)) {
        // Each viewer finds the same things to say of an array.
        if (notices_given_.size() == max_remembered_notices) notices_given_.clear();
        if (notices_given_.emplace(notice->text.view()).second) print_line(notice->text.view());
    } else if (const auto use = decode<protocol::UseGpu>(message)) {
        // A viewer that has given up its GPU could not map some of the frames that it was lent.
        if (std::exchange(viewer.gpu, use->gpu) != protocol::GpuId{}) lend_afresh(viewer);
    } else if (decode<protocol::Goodbye>(message)) {
        viewer.has_left = true;
    } else {
        warn(Warning::viewer,
             "a viewer is cut off, and the program goes on: it sent a message that is not of protocol " +
                 std::to_string(protocol::version));
        viewer.has_left = true;
    }
}

void Client::lend_afresh(Viewer& viewer) {
    slots_.retire_mapped();
    viewer.forget_slots();
    viewer.is_commit_due |= viewer.role != Role::screenshots;
}

void Client::remove_departed() {
    viewers_.remove_if([this](const Viewer& viewer) {
        if (!viewer.has_left) return false;
        slots_.retire_mapped();
        is_paused_ &= viewer.role != Role::main;
        return true;
    });
    // The copies that were made for a viewer leave the GPU once they are the newest.
    const auto is_on_gpu = [](const auto& channel) { return channel && channel->open && channel->open->is_on_gpu(); };
    if (!is_watched() && !is_starting() && std::ranges::any_of(channels_, is_on_gpu))
        batches_.seal(protocol::now(), pace_.interval());
}

void Client::watch_children() {
    const double now = protocol::now();
    for (auto child = children_.begin(); child != children_.end();) {
        const bool is_running = child->process.poll() || (child->process.has_given_link() && child->awaited_until != 0);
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
    }
}

void Client::watch_invitation() {
    if (!invitation_) return;
    const bool has_come = viewer_in(Role::main) != nullptr, is_late = protocol::now() > invitation_->awaited_until;
    if (!has_come && !is_late && handover_->other() != 0) return;
    const Settings settings = invitation_->settings;
    invitation_.reset();
    if (has_come) {
        if (const std::string file = link_file_of_viewer(); !file.empty()) pass_on_link(file, link_descriptor_);
        return;
    }
    // A viewer that was stopped must not come later, and replace the one that opens now.
    if (is_late) handover_.reset();
    open_chosen_viewer(settings);
}

}  // namespace warpglass::client
