#pragma once

#include <cstdint>
#include <cstring>
#include <optional>

#include "warpglass/compute/memory.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass {

// Brings a small result to the host without stalling: ask in one frame, and it arrives in a later one.
template <class T>
class LateValue {
public:
    explicit LateValue(Device device) : landing_(device, Memory::Kind::pinned, sizeof(T)), arrived_(device) {}

    // True if no request is under way, so that computing a new result is worthwhile.
    bool idle() {
        if (pending_ && arrived_.reached()) {
            std::memcpy(&latest_.emplace(), landing_.data(), sizeof(T));
            latest_step_ = pending_step_;
            pending_ = false;
        }
        return !pending_;
    }

    void request(const Stream& stream, const T* result) {
        stream.copy(landing_.data(), result, sizeof(T));
        arrived_.record(stream.handle());
        pending_step_ = steps_;
        pending_ = true;
        is_stale_ = false;
    }

    // Call it when the subject changes, so that what has been asked for no longer counts as current.
    void invalidate() { is_stale_ = true; }
    // True if the subject has changed since the last request, and another can be made.
    bool is_due() { return idle() && is_stale_; }
    // True if the result that has been taken in is of the subject as it is now. This call takes in none.
    bool is_current() const { return !is_stale_ && !pending_; }

    const std::optional<T>& latest() {
        idle();
        return latest_;
    }

    // A scene tells of its steps, so that a result has an age.
    void add_steps(int count) { steps_ += count; }
    std::int64_t steps() const { return steps_; }
    // The steps since the result that latest() last gave was asked for. Empty if there was none.
    std::optional<std::int64_t> age() const { return latest_ ? std::optional(steps_ - latest_step_) : std::nullopt; }

private:
    Memory landing_;
    Event arrived_;
    bool pending_ = false, is_stale_ = true;
    std::optional<T> latest_;
    std::int64_t steps_ = 0, pending_step_ = 0, latest_step_ = 0;
};

}  // namespace warpglass
