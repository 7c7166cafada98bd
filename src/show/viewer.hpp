#pragma once

#include <map>
#include <set>

#include "show/checks.hpp"
#include "show/connection.hpp"
#include "show/controls.hpp"
#include "show/tile_inputs.hpp"

namespace warpglass::client {

// The client's end of one attached viewer: what it has been sent, and the frames that it has on loan.
class Viewer {
public:
    enum class Role {
        main,        // It steers, and replaces an earlier one.
        guest,       // It only looks.
        screenshots  // The program started it, with no window. It is sent nothing between screenshots.
    };

    Viewer(Connection connection, Role role, const protocol::GpuId& gpu, std::uint64_t last_call);

    // It gets arrays as they come.
    bool is_watching() const { return role != Role::screenshots && !is_stalled; }
    bool has_in_sight(const Channel& channel) const;
    void set_in_sight(std::size_t index, bool is_in_sight) { sent_.at(index).is_in_sight = is_in_sight; }
    // Whether it has the frame, or could be lent it as it lies.
    bool can_take(const CopiedCall& frame) const;
    // These act on the slot's whole allocation. Sending throws std::runtime_error if there is no descriptor to spare.
    void send_slot(const Slot& slot);
    void drop_slot(const Slot& slot);
    void release(std::uint64_t loan) { lent_.erase(loan); }
    // Forgets its slots and loans. The slots must not be written again, since it may still show them.
    void forget_slots();

    bool has_news(const Channels& channels) const;
    // Sends what has changed, and then a Commit. Returns false if the viewer has no room for all of it yet.
    bool commit(const Channels& channels, std::uint64_t published_call);
    // The channel's curve has gone back to this step.
    void note_rewind(const Channel& channel, std::int64_t step);
    void send_controls(const Controls& controls, const TileInputs& inputs);
    // Puts what the rings hold into `kept`, less what it has had since the find. It sends that find first.
    void queue_kept(const Checks& checks);
    void send_kept(const Channel& channel, const Ring::KeptCall& call);

    std::uint64_t id;
    Connection connection;
    Role role;
    protocol::GpuId gpu;
    protocol::Heartbeat heartbeat{};
    double last_heard;
    bool is_stalled = false;
    bool has_left = false;
    bool is_closed = false;  // by the user, though it is still attached
    int pid = 0;
    std::uint64_t awaited_call;  // No commit is made until every copy up to this one is published.
    bool is_commit_due = true;
    std::uint64_t commits = 0;
    double commit_time = 0;
    std::deque<Checks::Kept> kept;  // that it is still to be sent

private:
    // What it has of the name at one index.
    struct Sent {
        std::weak_ptr<Channel> channel;
        bool has_name = false, is_in_sight = true;
        std::uint64_t frame = 0, skipped = 0, numbers = 0;
        std::int64_t forget_from = INT64_MAX;
        std::shared_ptr<Appearance> appearance{};
    };

    bool has_new_name(std::size_t index, const Channels& channels) const;
    bool has_new_frame(const Channel& channel) const;
    protocol::Skipped last_missed(const Channel& channel) const;
    bool has_room_for_new_frames(const Channels& channels) const;
    void send_curve(const Channel& channel);
    void send_frame(const Channel& channel);

    std::array<Sent, protocol::max_names> sent_{};
    std::set<std::uint64_t> allocations_;
    std::map<std::uint64_t, std::shared_ptr<CopiedCall>> lent_;
    std::uint64_t last_loan_ = 0;
    std::uint64_t controls_sent_ = 0, cameras_sent_ = 0;
    std::uint64_t find_sent_ = 0, delivery_ = 0;
    Checks::Taken kept_calls_;
};

}  // namespace warpglass::client
