#include "show/frame_queue.hpp"

namespace warpglass::client {
namespace {

using State = Frame::State;

// A program that runs far ahead of its GPU needs a frame for each copy that is still in the queue.
constexpr std::size_t min_frame_limit = protocol::max_lent_frames + 1, max_frame_limit = 16;
constexpr std::size_t bytes_for_further_frames = std::size_t{512} << 20;

// Timing a copy on the GPU would count the program's own kernels, so these are the rates of a modest card.
constexpr double launch_seconds = 10e-6;
constexpr double device_bytes_per_second = 500e9, bus_bytes_per_second = 20e9, host_bytes_per_second = 5e9;

// Returns the seconds that it takes from the program.
double fill_slot(Slot& slot, const Source& source, bool is_new) {
    const double start = protocol::now();
    slot.fill(source);
    const auto bytes = static_cast<double>(source.plan.bytes);
    if (source.context != nullptr)
        return launch_seconds + bytes / (slot.is_on_gpu() ? device_bytes_per_second : bus_bytes_per_second);
    // The first copy also pays for page faults.
    return is_new ? bytes / host_bytes_per_second : protocol::now() - start;
}

}  // namespace

CopyEvent::State Frame::copy_state() {
    auto all = CopyEvent::State::finished;
    for (const auto& slot : slots) {
        const auto one = slot ? slot->copy_state() : CopyEvent::State::finished;
        if (one == CopyEvent::State::running) return one;
        if (one == CopyEvent::State::failed) all = one;
    }
    return all;
}

std::size_t FrameQueue::count(State state) const {
    return std::ranges::count(frames_, state, &Frame::state);
}

Frame* FrameQueue::newest(State state) const {
    Frame* found = nullptr;
    for (const auto& frame : frames_) {
        if (frame->state == state && (found == nullptr || frame->message.id > found->message.id)) found = frame.get();
    }
    return found;
}

std::size_t FrameQueue::frame_limit() const {
    return std::clamp(bytes_for_further_frames / frame_bytes_, min_frame_limit, max_frame_limit);
}

bool FrameQueue::has_room(double now) const {
    const std::size_t limit = frame_limit();
    if (count(State::copying) > 1 && now - last_push_ < copy_delay_ / static_cast<double>(limit - 2)) return false;
    return count(State::free) + count(State::ready) > 0 || (frames_in_use() < limit && now >= next_allocation_);
}

Slot::Place FrameQueue::place_for(const Source& source, const protocol::GpuId& viewer_gpu) const {
    return {source.context, source.context != nullptr && source.context->gpu == viewer_gpu && !avoids_gpu_};
}

// Retires the frames in this state that it finds to be of the wrong size or place.
Frame* FrameQueue::reusable(State state, const Sources& sources, const protocol::GpuId& viewer_gpu) {
    const auto suits = [&](const std::unique_ptr<Slot>& slot, const std::optional<Source>& source) {
        return slot && source ? slot->suits(place_for(*source, viewer_gpu), source->plan.bytes) : !slot && !source;
    };
    while (Frame* frame = newest(state)) {
        if (std::ranges::equal(frame->slots, sources, suits)) return frame;
        frame->state = State::retired;
    }
    return nullptr;
}

Frame* FrameQueue::allocate(const Sources& sources, const protocol::GpuId& viewer_gpu, bool must) {
    // It counts as retired until it is filled, so that a failure leaves its slots to be freed.
    Frame& frame = *frames_.emplace_back(std::make_unique<Frame>());
    frame.state = State::retired;
    for (std::size_t part = 0; part < sources.size(); ++part) {
        if (!sources[part]) continue;
        const Slot::Place place = place_for(*sources[part], viewer_gpu);
        try {
            frame.slots[part] = std::make_unique<Slot>(place, sources[part]->plan.bytes);
        } catch (const std::runtime_error&) {
            next_allocation_ = protocol::now() + 1;
            // Two frames are enough to go on with.
            if (!must && frames_in_use() >= 2) return nullptr;
            if (!place.is_on_gpu) throw;
            avoids_gpu_ = true;
            return allocate(sources, viewer_gpu, must);
        }
    }
    return &frame;
}

bool FrameQueue::push(const protocol::Frame& message, const Sources& sources, const protocol::GpuId& viewer_gpu,
                      bool must) {
    frame_bytes_ = 0;
    for (const auto& source : sources) frame_bytes_ += source ? source->plan.bytes : 0;

    Frame* frame = reusable(State::free, sources, viewer_gpu);
    if (frame == nullptr) frame = reusable(State::ready, sources, viewer_gpu);
    if (frame == nullptr && frames_in_use() >= frame_limit()) {
        if (!must) return false;
        frame = reusable(State::copying, sources, viewer_gpu);
    }
    const bool is_new = frame == nullptr;
    if (is_new) frame = allocate(sources, viewer_gpu, must);
    if (frame == nullptr) return false;

    frame->state = State::retired;
    frame->message = message;
    if (frame->first_unfinished == 0) frame->first_unfinished = message.id;
    copy_cost_ = 0;
    for (std::size_t part = 0; part < sources.size(); ++part) {
        if (!sources[part]) continue;
        copy_cost_ += fill_slot(*frame->slots[part], *sources[part], is_new);
        frame->message.parts[part] = sources[part]->plan.packed;
    }
    frame->state = State::copying;
    last_push_ = message.call_time;
    return true;
}

bool FrameQueue::collect() {
    bool is_copying = false;
    for (const auto& frame : frames_) {
        if (frame->first_unfinished == 0) continue;
        const CopyEvent::State copy = frame->copy_state();
        is_copying |= copy == CopyEvent::State::running;
        if (copy == CopyEvent::State::running) continue;
        frame->first_unfinished = 0;
        if (copy == CopyEvent::State::failed) frame->state = State::retired;
        if (frame->state != State::copying) continue;
        frame->state = State::ready;
        newest_finished_ = std::max(newest_finished_, frame->message.id);
        copy_delay_ = protocol::now() - frame->message.call_time;
    }
    for (const auto& frame : frames_) {
        if (frame->state == State::ready && frame->message.id < newest_finished_) frame->state = State::free;
    }
    return is_copying;
}

void FrameQueue::send(Connection& viewer) {
    Frame* frame = newest(State::ready);
    if (frame == nullptr || count(State::lent) >= protocol::max_lent_frames) return;
    for (std::size_t part = 0; part < frame->slots.size(); ++part) {
        Slot* slot = frame->slots[part].get();
        if (slot == nullptr) continue;
        if (!slot->is_sent())
            viewer.send(protocol::Slot{slot->id(), slot->bytes(), slot->is_on_gpu()}, slot->take_descriptor());
        frame->message.parts[part].slot = slot->id();
    }
    viewer.send(frame->message);
    frame->state = State::lent;
}

void FrameQueue::release(std::uint64_t id) {
    for (const auto& frame : frames_) {
        if (frame->state == State::lent && frame->message.id == id) frame->state = State::free;
    }
}

void FrameQueue::drop_unsent() {
    for (const auto& frame : frames_) {
        if (frame->state != State::lent) frame->state = State::retired;
    }
}

void FrameQueue::restart(std::uint64_t kept_id) {
    const auto suits_any_viewer = [](const auto& slot) { return !slot || (!slot->is_sent() && !slot->is_on_gpu()); };
    for (const auto& frame : frames_) {
        if (frame->message.id != kept_id || frame->state == State::retired) {
            frame->state = State::retired;
        } else if (!std::ranges::all_of(frame->slots, suits_any_viewer)) {
            frame->state = State::stranded;
        }
    }
    avoids_gpu_ = false;
}

Frame* FrameQueue::stranded() {
    Frame* frame = newest(State::stranded);
    return frame != nullptr && frame->first_unfinished == 0 ? frame : nullptr;
}

void FrameQueue::replace(Frame& frame, Slots& copies) {
    const bool is_wanted = std::exchange(frame.state, State::retired) == State::stranded;
    if (!is_wanted || !copies[0] || frame.message.id < newest_finished_) return;
    newest_finished_ = frame.message.id;
    frames_.push_back(std::make_unique<Frame>(Frame{std::move(copies), frame.message, State::ready}));
}

void FrameQueue::take_retired(std::vector<std::unique_ptr<Frame>>& retired) {
    for (auto& frame : frames_) {
        if (frame->state == State::retired && frame->first_unfinished == 0) retired.push_back(std::move(frame));
    }
    std::erase(frames_, nullptr);
}

bool FrameQueue::has_unsent(std::uint64_t last_id) const {
    return std::ranges::any_of(frames_, [&](const auto& frame) {
        const State state = frame->state;
        return frame->message.id <= last_id &&
               (state == State::copying || state == State::ready || state == State::stranded);
    });
}

std::optional<std::uint64_t> FrameQueue::first_unfinished() const {
    std::optional<std::uint64_t> first;
    for (const auto& frame : frames_) {
        if (frame->first_unfinished != 0) first = std::min(first.value_or(UINT64_MAX), frame->first_unfinished);
    }
    return first;
}

void FrameQueue::add_bytes(HeldBytes& held) const {
    for (const auto& frame : frames_) {
        for (const auto& slot : frame->slots) {
            if (slot) (slot->is_on_gpu() ? held.device : held.host) += slot->bytes();
        }
    }
}

}  // namespace warpglass::client
