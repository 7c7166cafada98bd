#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "core/progress.hpp"
#include "store/store.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass {

// It owns all its memory, on the host, and has the same version. Throws OutOfMemory.
StoredArray copy_to_host(const StoredArray& array, const Stream& stream, Progress& progress);
// A dense copy of an array that lies on the host or on the stream's device.
HostArray download(const ArrayView& array, const Stream& stream, Progress& progress);

// Copies arrays to the host on a thread and a stream of its own, so that no frame waits for them.
class HostCopier {
public:
    HostCopier() = default;
    // It waits only for the batch at hand.
    ~HostCopier();
    HostCopier(const HostCopier&) = delete;
    HostCopier& operator=(const HostCopier&) = delete;

    // Their elements are complete, and must stay until finished() has passed the number that this returns. A batch for
    // which there is no memory is left out.
    std::uint64_t add(Store arrays, Device device);
    std::uint64_t added() const { return added_; }
    std::uint64_t finished() const;
    std::size_t waiting_bytes() const;
    void wait();
    // The copies so far, each with a new version.
    std::vector<Store> take();

private:
    struct Batch {
        Store arrays;
        Device device;
    };

    void run();

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Batch> waiting_;  // The first is being copied.
    std::vector<Store> copies_;
    std::uint64_t added_ = 0;
    bool is_stopping_ = false;
    std::thread thread_;
};

}  // namespace warpglass
