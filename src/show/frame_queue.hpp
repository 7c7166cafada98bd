#pragma once

#include <vector>

#include "show/connection.hpp"
#include "show/slot.hpp"

namespace warpglass::client {

using Sources = std::array<std::optional<Source>, protocol::part_count>;
using Slots = std::array<std::unique_ptr<Slot>, protocol::part_count>;

// The copy of one call.
struct Frame {
    // free -> copying -> ready -> lent -> free. A newer ready frame frees an older one.
    // A stranded frame is the newest, in slots that a past viewer had. It is copied to the host for the next one.
    enum class State { free, copying, ready, lent, stranded, retired };

    CopyEvent::State copy_state();

    Slots slots;
    protocol::Frame message;
    State state = State::free;
    std::uint64_t first_unfinished = 0;  // the id of the earliest copy into it that may still run; 0 for none
};

struct HeldBytes {
    std::uint64_t device = 0, host = 0;
};

// The frames of one name. Ids rise with each call that is copied. Only take_retired() removes a frame.
class FrameQueue {
public:
    // Whether push() would find a frame, and whether that would keep the pictures evenly spaced.
    bool has_room(double now) const;

    // Copies the call. Without `must`, it returns false if there is no frame to spare. Arrays on the viewer's GPU stay
    // there. Throws std::runtime_error if there is no memory or the driver fails.
    bool push(const protocol::Frame& message, const Sources& sources, const protocol::GpuId& viewer_gpu, bool must);
    // An estimate of the seconds that the last push() took from the program.
    double copy_cost() const { return copy_cost_; }

    // Notices the copies that have ended, and returns whether any still runs.
    bool collect();
    // Lends the newest ready frame, if the viewer does not hold too many.
    void send(Connection& viewer);
    void release(std::uint64_t id);

    // Gives up every frame that has not been lent.
    void drop_unsent();
    // Gives up all that a viewer may still map. The frame with this id is kept for the next viewer.
    void restart(std::uint64_t kept_id);
    // A stranded frame whose copy has ended. Its slots are not written again, so they can be read without the lock.
    Frame* stranded();
    // Replaces that frame with its copy, if it is still wanted. Empty slots mean that there was no memory for one.
    void replace(Frame& frame, Slots& copies);
    void take_retired(std::vector<std::unique_ptr<Frame>>& retired);

    // Some frame waits to be replaced or taken.
    bool has_work() const { return count(Frame::State::stranded) + count(Frame::State::retired) > 0; }
    bool has_unsent(std::uint64_t last_id) const;
    std::optional<std::uint64_t> first_unfinished() const;
    void add_bytes(HeldBytes& held) const;

private:
    std::size_t count(Frame::State state) const;
    Frame* newest(Frame::State state) const;
    std::size_t frames_in_use() const { return frames_.size() - count(Frame::State::retired); }
    std::size_t frame_limit() const;
    Frame* reusable(Frame::State state, const Sources& sources, const protocol::GpuId& viewer_gpu);
    Frame* allocate(const Sources& sources, const protocol::GpuId& viewer_gpu, bool must);
    Slot::Place place_for(const Source& source, const protocol::GpuId& viewer_gpu) const;

    std::vector<std::unique_ptr<Frame>> frames_;
    std::uint64_t newest_finished_ = 0;
    std::size_t frame_bytes_ = 1;
    double last_push_ = 0;
    double next_allocation_ = 0;  // a failed one is not tried again at once
    double copy_delay_ = 0;       // from a call to the end of its copy
    double copy_cost_ = 0;
    bool avoids_gpu_ = false;
};

}  // namespace warpglass::client
