#pragma once

#include <cstddef>
#include <memory>

#include "device.hpp"

namespace warpglass {

// An owned block of uninitialised bytes, aligned to 64 or more. On the CPU back end every kind is host memory.
class Memory {
public:
    enum class Kind { device, pinned, pageable };

    Memory() = default;
    // Throws OutOfMemory.
    Memory(Device device, Kind kind, std::size_t bytes);

    std::byte* data() const { return data_.get(); }

private:
    struct Release {
        Device device;
        Kind kind;
        void operator()(std::byte* data) const noexcept;
    };

    std::unique_ptr<std::byte, Release> data_;
};

// Throws OutOfMemory, naming both amounts, unless this much is free.
void require_memory(Device device, std::size_t bytes);

}  // namespace warpglass
