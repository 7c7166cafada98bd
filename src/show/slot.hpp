#pragma once

#include <memory>

#include "show/gpu_context.hpp"
#include "show/mapping.hpp"

namespace warpglass::client {

// Shared memory for the copy of one array.
class Slot {
public:
    // With a context, the GPU writes it: it is then on that device, or else pinned host memory.
    struct Place {
        GpuContext* context = nullptr;
        bool is_on_gpu = false;

        bool operator==(const Place&) const = default;
    };

    // Throws std::runtime_error if there is no memory to spare.
    Slot(Place place, std::size_t bytes);
    // Its copy must have ended. Freeing may wait for the GPU, so the program's threads leave it to the client's own.
    ~Slot();
    Slot(const Slot&) = delete;
    Slot& operator=(const Slot&) = delete;

    // It is neither too small nor far too large.
    bool suits(Place place, std::size_t bytes) const;
    // A copy that is still running ends before this one starts.
    void fill(const Source& source);
    CopyEvent::State copy_state() { return event_ ? event_->query() : CopyEvent::State::finished; }
    // A new host slot with the same contents. It waits for that transfer, but not for the program's streams.
    std::unique_ptr<Slot> copy_to_host() const;

    std::uint64_t id() const { return id_; }
    std::size_t bytes() const { return bytes_; }
    bool is_on_gpu() const { return place_.is_on_gpu; }
    std::byte* host_data() const { return host_->data(); }

    // Only one viewer ever gets it, which spares the program an open file for each slot.
    Descriptor take_descriptor() { return std::move(descriptor_); }
    bool is_sent() const { return !descriptor_; }

private:
    Slot(Place place, std::size_t bytes, std::uint64_t id) : place_(place), bytes_(bytes), id_(id) {}

    Place place_;
    std::size_t bytes_;
    std::uint64_t id_;
    Descriptor descriptor_;
    std::optional<HostMapping> host_;
    std::optional<DeviceMapping> device_;
    std::optional<CopyEvent> event_;
    bool is_pinned_ = false;
    cuda::Address address_ = 0;  // for kernels
};

}  // namespace warpglass::client
