#include "kernels/launch_queue.hpp"

#include <algorithm>
#include <bit>

#include "warpglass/compute/for_each.hpp"

namespace warpglass {
namespace {

// A kernel brings the table over, because a copy would go to another engine. Beside a busy program, each wait for
// another engine gives the card away for a whole time slice.
struct FetchTable {
    const uint4* from;
    uint4* to;

    WARPGLASS_HD void operator()(std::size_t index) const { to[index] = from[index]; }
};

std::size_t padded(std::size_t bytes) {
    return divide_up(bytes, sizeof(uint4)) * sizeof(uint4);
}

}  // namespace

std::vector<std::byte>& LaunchQueue::jobs_of(int phase, Launcher launcher) {
    auto kind = std::ranges::lower_bound(kinds_, phase, {}, &Kind::phase);
    while (kind != kinds_.end() && kind->phase == phase && kind->launcher != launcher) ++kind;
    if (kind == kinds_.end() || kind->phase != phase) kind = kinds_.insert(kind, {phase, launcher, {}});
    return kind->jobs;
}

void LaunchQueue::upload(std::size_t bytes) {
    const Device device = stream_.device();
    if (bytes > capacity_) {
        stream_.synchronize();
        capacity_ = 0;
        const std::size_t capacity = std::bit_ceil(std::max<std::size_t>(bytes, 64 << 10));
        table_ = {device, Memory::Kind::device, capacity};
        for (Staging& staging : stagings_) staging = {{device, Memory::Kind::pinned, capacity}, nullptr};
        capacity_ = capacity;
    }
    Staging& staging = stagings_[uploads_++ % stagings_.size()];
    if (staging.read) staging.read->synchronize();
    std::byte* next = staging.memory.data();
    for (const Kind& kind : kinds_) {
        std::copy(kind.jobs.begin(), kind.jobs.end(), next);
        next += padded(kind.jobs.size());
    }
    for_each(
        stream_, bytes / sizeof(uint4),
        FetchTable{reinterpret_cast<const uint4*>(staging.memory.data()), reinterpret_cast<uint4*>(table_.data())});
    if (!staging.read) staging.read = std::make_unique<Event>(device);
    staging.read->record(stream_.handle());
}

void LaunchQueue::flush() {
    std::size_t bytes = 0;
    for (const Kind& kind : kinds_) bytes += padded(kind.jobs.size());
    if (bytes == 0) return;
    const auto forget = [&] {
        for (Kind& kind : kinds_) kind.jobs.clear();
    };
    try {
        upload(bytes);
        const std::byte* next = table_.data();
        for (const Kind& kind : kinds_) {
            if (!kind.jobs.empty()) kind.launcher(stream_, kind.jobs, next);
            next += padded(kind.jobs.size());
        }
    } catch (...) {
        forget();
        throw;
    }
    forget();
}

}  // namespace warpglass
