#pragma once

#include <chrono>

#include "device.hpp"
#include "types.hpp"

namespace warpglass {

// An ordered queue of work on a device. On the CPU, work is done by the time its call returns.
class Stream {
public:
    explicit Stream(Device device);
    // Stands for the caller's own cudaStream_t, which must outlive this.
    Stream(Device device, StreamHandle borrowed) : device_(device), handle_(borrowed) {}
    ~Stream();
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;

    Device device() const { return device_; }
    bool is_cuda() const { return device_.is_cuda(); }
    StreamHandle handle() const { return handle_; }

    void synchronize() const;
    // Between any two of host, pinned and device memory.
    void copy(void* to, const void* from, std::size_t bytes) const;
    void clear(void* memory, std::size_t bytes) const;

private:
    Device device_;
    StreamHandle handle_ = nullptr;
    bool owned_ = false;
};

// A moment in a stream.
class Event {
public:
    explicit Event(Device device);
    ~Event();
    Event(const Event&) = delete;
    Event& operator=(const Event&) = delete;

    EventHandle handle() const { return handle_; }

    void record(StreamHandle stream);
    void synchronize() const;
    // Never waits.
    bool reached() const;
    // Both events must have been reached.
    double milliseconds_since(const Event& start) const;

private:
    Device device_;
    EventHandle handle_ = nullptr;
    std::chrono::steady_clock::time_point host_time_;
};

}  // namespace warpglass
