#pragma once

#include "show/check_kernels.hpp"
#include "show/slot.hpp"

namespace warpglass::client {

// Zeros that kernels may read and write, on a GPU or, with no context, on the host. Throws std::runtime_error.
class KernelMemory {
public:
    // Only the first `zeros` bytes are set.
    KernelMemory(GpuContext* context, std::size_t bytes, std::size_t zeros);
    ~KernelMemory();
    KernelMemory(const KernelMemory&) = delete;
    KernelMemory& operator=(const KernelMemory&) = delete;

    std::byte* data() const;
    // They wait for the transfer, but not for the program's streams.
    void read(void* to, const std::byte* from, std::size_t bytes) const;
    void write(const void* from, std::size_t bytes, std::size_t offset = 0) const;

private:
    GpuContext* context_;
    std::optional<HostMapping> host_;
    std::optional<DeviceMapping> device_;
};

// The last calls of one name, in memory beside its arrays. check_kernels.hpp has the rules by which it freezes.
// No kernel may still use it when it is destroyed.
class Ring {
public:
    struct KeptCall {
        kernels::Entry entry;
        std::unique_ptr<Slot> slot;  // shared host memory
    };

    // It keeps fewer calls than are wanted if the memory is short. Throws std::runtime_error if not even one fits.
    Ring(GpuContext* context, std::shared_ptr<KernelMemory> finds, std::size_t wanted, std::size_t slot_bytes,
         bool excuses_first_nans);

    // The bytes of a slot for these parts.
    static std::size_t bytes_for(const Request& request);
    // Copies and checks the parts. On a GPU it only queues that, on the stream.
    void keep(const Request& request, std::int64_t run, std::int64_t step, bool counts_on, cuda::Handle stream) const;

    // After its find has been dealt with.
    void thaw();

    GpuContext* context() const { return context_; }
    std::size_t wanted() const { return wanted_; }
    std::size_t length() const { return view_.slot_count - 1; }
    std::size_t slot_bytes() const { return view_.slot_bytes; }
    std::size_t bytes() const { return view_.slot_count * view_.slot_bytes; }

    // Those that are whole by now.
    std::uint64_t calls() const;
    bool may_have_first_nans() const {
        return calls() == 0 ? view_.excuses_first_nans != 0 : report().has_first_nans != 0;
    }
    // Null until it has frozen at a bad value of its own.
    const kernels::Report* find() const;
    // Nothing if a later call has taken its place.
    std::optional<KeptCall> read(std::uint64_t call) const;

private:
    const kernels::Report& report() const { return *reinterpret_cast<const kernels::Report*>(report_.host_data()); }

    GpuContext* context_;
    std::shared_ptr<KernelMemory> finds_;
    std::size_t wanted_;
    Slot report_;
    std::optional<KernelMemory> memory_;
    kernels::Ring view_;
};

}  // namespace warpglass::client
