// Memory for copies, most of which two processes share. A failure throws std::runtime_error, and leaves nothing
// allocated.
#pragma once

#include "show/cuda_driver.hpp"
#include "show/descriptor.hpp"

namespace warpglass::client {

// That one allocation may take: half of what is free.
std::size_t host_memory_limit();

// A memfd with all of its pages, sealed at this size.
Descriptor create_host_memory(std::size_t bytes);

class HostMapping {
public:
    // Refuses a file that is shorter or could become so, since reading past its end would raise SIGBUS.
    HostMapping(const Descriptor& file, std::size_t bytes, bool is_writable);
    // Memory of this process alone, which needs no descriptor.
    explicit HostMapping(std::size_t bytes);
    ~HostMapping();
    HostMapping(const HostMapping&) = delete;
    HostMapping& operator=(const HostMapping&) = delete;

    std::byte* data() const { return data_; }

private:
    void map(int file, int protection, int flags);

    std::byte* data_ = nullptr;
    std::size_t bytes_;
};

// Memory from cuMemCreate. A context of the device must be current.
class DeviceMapping {
public:
    // Allocates at least this much.
    DeviceMapping(const cuda::Driver& driver, int device, std::size_t bytes);
    // Maps what another process has allocated.
    DeviceMapping(const cuda::Driver& driver, int device, const Descriptor& imported, std::size_t bytes);
    ~DeviceMapping() { release(); }
    DeviceMapping(const DeviceMapping&) = delete;
    DeviceMapping& operator=(const DeviceMapping&) = delete;

    cuda::Address address() const { return address_; }
    std::size_t bytes() const { return bytes_; }
    // A new descriptor, by which another process maps it.
    Descriptor share() const;

private:
    // The others delegate to it, so that the destructor undoes the steps before a failure.
    DeviceMapping(const cuda::Driver& driver, std::size_t bytes) : driver_(driver), bytes_(bytes) {}
    void map(int device, cuda::Allocation allocation);
    void release() noexcept;

    const cuda::Driver& driver_;
    std::size_t bytes_;
    std::optional<cuda::Allocation> allocation_;
    cuda::Address address_ = 0;
    bool is_mapped_ = false;
};

}  // namespace warpglass::client
