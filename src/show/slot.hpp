#pragma once

#include <memory>

#include "show/gpu_context.hpp"
#include "show/mapping.hpp"

namespace warpglass::client {

// Memory for the copy of one array. The driver allocates at least 2 MiB on a device, so small slots there share an
// allocation.
class Slot {
public:
    enum class Memory {
        device,  // which a viewer on the same GPU maps
        shared,  // on the host, for the viewers that were there when it was made
        local,   // on the host, while there is no viewer
        pinned   // on the host, for a GPU to write. No viewer maps it, so it can always be written again.
    };

    struct Place {
        Memory memory = Memory::local;
        GpuContext* context = nullptr;  // for device and pinned memory

        bool operator==(const Place&) const = default;
    };

    // Throws std::runtime_error if there is no memory or descriptor to spare.
    Slot(Place place, std::size_t bytes);
    // Takes the start of the room after another slot, and the rest of that room passes to this one.
    Slot(Slot& previous, std::size_t bytes);
    // Its copy must have ended. Freeing pinned memory waits for the card, and holds up the program's launches too.
    ~Slot();
    Slot(const Slot&) = delete;
    Slot& operator=(const Slot&) = delete;

    // It is neither too small nor far too large.
    bool suits(Place place, std::size_t bytes) const;
    bool has_room_after(Place place, std::size_t bytes) const;
    // For a GPU array it only queues the copy.
    void fill(const Source& source);
    // Takes the start of a slot whose copy has ended. It waits for that transfer, but not for the program's streams.
    void fill_from(const Slot& other, std::size_t bytes);
    // A new descriptor for a viewer. Shared memory has one only until close_file().
    Descriptor share() const;
    // An open file for each slot would use up the program's.
    void close_file() { file_ = {}; }

    // A viewer maps a whole allocation, and finds each slot at its offset.
    std::uint64_t allocation_id() const { return allocation_id_; }
    std::size_t allocation_bytes() const { return device_ ? device_->bytes() : bytes_; }
    std::size_t offset() const { return offset_; }
    std::size_t bytes() const { return bytes_; }
    Place place() const { return place_; }
    bool is_on_gpu() const { return place_.memory == Memory::device; }
    std::byte* host_data() const { return host_->data(); }
    // Of host memory that is pinned or has no context.
    std::byte* address_for_kernels() const;

private:
    Slot(Place place, std::size_t bytes, std::uint64_t allocation_id)
        : place_(place), bytes_(bytes), allocation_id_(allocation_id) {}

    cuda::Address device_address() const { return device_->address() + offset_; }

    Place place_;
    std::size_t bytes_;
    std::uint64_t allocation_id_;
    std::size_t offset_ = 0;
    std::size_t room_after_ = 0;  // Only the last slot of an allocation has any.
    Descriptor file_;
    std::optional<HostMapping> host_;
    std::shared_ptr<DeviceMapping> device_;
    bool is_registered_ = false;
};

}  // namespace warpglass::client
