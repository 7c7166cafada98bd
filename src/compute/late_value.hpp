#pragma once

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
            pending_ = false;
        }
        return !pending_;
    }

    void request(const Stream& stream, const T* result) {
        stream.copy(landing_.data(), result, sizeof(T));
        arrived_.record(stream.handle());
        pending_ = true;
    }

    const std::optional<T>& latest() {
        idle();
        return latest_;
    }

private:
    Memory landing_;
    Event arrived_;
    bool pending_ = false;
    std::optional<T> latest_;
};

}  // namespace warpglass
