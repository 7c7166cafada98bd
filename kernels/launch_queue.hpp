#pragma once

#include <array>
#include <cstring>
#include <span>
#include <vector>

#include "warpglass/compute/memory.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass {

// Merges the small launches of many views. A launch costs more than a small array's work does, so jobs of one kind
// wait here, and then run as one launch over a table of them. Jobs of one phase must not depend on each other.
class LaunchQueue {
public:
    // The jobs are one kind's structs, end to end. `on_device` holds the same.
    using Launcher = void (*)(const Stream& stream, std::span<const std::byte> jobs, const std::byte* on_device);

    explicit LaunchQueue(const Stream& stream) : stream_(stream) {}

    // Jobs wait only while this runs, and only on CUDA.
    template <class Work>
    void gather(const Work& work) {
        is_gathering_ = stream_.is_cuda();
        try {
            work();
        } catch (...) {
            finish_gathering();
            throw;
        }
        finish_gathering();
    }
    bool is_gathering() const { return is_gathering_; }

    template <class Job>
    void add(int phase, Launcher launcher, const Job& job) {
        static_assert(std::is_trivially_copyable_v<Job> && alignof(Job) <= alignment);
        std::vector<std::byte>& jobs = jobs_of(phase, launcher);
        jobs.resize(jobs.size() + sizeof job);
        std::memcpy(&jobs[jobs.size() - sizeof job], &job, sizeof job);
    }
    // Launches what has waited, by rising phase.
    void flush();

    template <class Job>
    static std::span<const Job> as(std::span<const std::byte> jobs) {
        return {reinterpret_cast<const Job*>(jobs.data()), jobs.size() / sizeof(Job)};
    }

private:
    static constexpr std::size_t alignment = 16;

    struct Kind {
        int phase;
        Launcher launcher;
        std::vector<std::byte> jobs;
    };
    // Pinned memory, which stays as it is until the device has read it.
    struct Staging {
        Memory memory;
        std::unique_ptr<Event> read;
    };

    void finish_gathering() {
        is_gathering_ = false;
        flush();
    }
    std::vector<std::byte>& jobs_of(int phase, Launcher launcher);
    void upload(std::size_t bytes);

    const Stream& stream_;
    bool is_gathering_ = false;
    std::vector<Kind> kinds_;  // by rising phase. They keep their capacity, so a steady frame allocates nothing.
    Memory table_;
    std::array<Staging, 4> stagings_;
    std::size_t capacity_ = 0, uploads_ = 0;
};

}  // namespace warpglass
