#pragma once

#include <chrono>

#include "device.hpp"
#include "types.hpp"

namespace warpglass {

// An ordered queue of work on a device. On the CPU, work is done by the time its call returns.
class Stream {
public:
    // A new stream, which does not synchronise with the default stream.
    explicit Stream(Device device);
    // Stands for the caller's own cudaStream_t, which must outlive this.
    Stream(Device device, StreamHandle borrowed) : device_(device), handle_(borrowed) {}
    ~Stream();
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;

    Device device() const { return device_; }
    bool is_cuda() const { return device_.is_cuda(); }
    // The cudaStream_t; null on the CPU.
    StreamHandle handle() const { return handle_; }

    // Waits for all work queued so far. Throws CudaError if any of it failed.
    void synchronize() const;
    // Queues a copy between any two of host, pinned and device memory. Both must last until it is done.
    void copy(void* to, const void* from, std::size_t bytes) const;
    // Queues the zeroing of device memory.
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

    // Marks the end of the work queued on the stream so far.
    void record(StreamHandle stream);
    // Waits until the marked work is done.
    void synchronize() const;
    // Whether the marked work is done. Never waits.
    bool reached() const;
    // The time between two events, both of which must have been reached.
    double milliseconds_since(const Event& start) const;

private:
    Device device_;
    EventHandle handle_ = nullptr;
    std::chrono::steady_clock::time_point host_time_;
};

}  // namespace warpglass
