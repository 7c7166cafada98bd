#include "feed/host_copies.hpp"

#include <utility>

#include "io/dataset.hpp"
#include "platform/host.hpp"

namespace warpglass {

HostArray download(const ArrayView& array, const Stream& stream, Progress& progress) {
    if (!array) return {array.type, array.lengths(), {}};
    if (array.device < 0) return io::packed(array, progress);
    std::size_t reach = size_of(array.type), before = 0;
    bool is_dense = true;
    for (int axis = array.rank - 1; axis >= 0; --axis) {
        const std::int64_t along = array.strides[axis] * (array.shape[axis] - 1);
        is_dense &= array.shape[axis] == 1 || array.strides[axis] == static_cast<std::int64_t>(reach);
        reach += std::abs(along);
        before += std::max<std::int64_t>(-along, 0);
    }
    platform::require_host_memory(reach);
    HostArray raw{array.type, array.lengths(), std::vector<std::byte>(reach)};
    // The driver may hold up other threads' launches during a copy to pageable memory, so each piece is short.
    constexpr std::size_t piece = 1 << 22;
    for (std::size_t first = 0; first < reach; first += piece) {
        progress.report(first, reach);
        stream.copy(raw.bytes.data() + first, array.data - before + first, std::min(piece, reach - first));
        stream.synchronize();
    }
    if (is_dense) return raw;
    ArrayView on_host = array;
    on_host.data = raw.bytes.data() + before;
    on_host.device = -1;
    return io::packed(on_host, unwatched());
}

StoredArray copy_to_host(const StoredArray& array, const Stream& stream, Progress& progress) {
    if (!array.memory.empty()) return array;
    StoredArray copy = array;
    for (ArrayView* part : {&copy.array, &copy.values, &copy.faces, &copy.extra}) {
        if (*part) *part = copy.keep(download(*part, stream, progress)).view();
    }
    if (std::optional<Series>& series = copy.series) {
        series->steps = copy.keep(std::vector(series->steps.begin(), series->steps.end()));
        series->steps_on_device = nullptr;
    }
    return copy;
}

HostCopier::~HostCopier() {
    {
        const std::lock_guard lock(mutex_);
        is_stopping_ = true;
    }
    changed_.notify_all();
    if (thread_.joinable()) thread_.join();
}

std::uint64_t HostCopier::add(Store arrays, Device device) {
    const std::lock_guard lock(mutex_);
    if (!thread_.joinable()) thread_ = std::thread(&HostCopier::run, this);
    waiting_.push_back({std::move(arrays), device});
    changed_.notify_all();
    return ++added_;
}

std::uint64_t HostCopier::finished() const {
    const std::lock_guard lock(mutex_);
    return added_ - waiting_.size();
}

std::size_t HostCopier::waiting_bytes() const {
    const std::lock_guard lock(mutex_);
    std::size_t bytes = 0;
    for (const Batch& batch : waiting_) {
        for (const StoredArray& array : batch.arrays) bytes += array.bytes();
    }
    return bytes;
}

void HostCopier::wait() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return waiting_.empty(); });
}

std::vector<Store> HostCopier::take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(copies_, {});
}

void HostCopier::run() {
    std::optional<Stream> stream;
    std::unique_lock lock(mutex_);
    for (;; waiting_.pop_front(), changed_.notify_all()) {
        changed_.wait(lock, [this] { return is_stopping_ || !waiting_.empty(); });
        if (is_stopping_) return;
        Batch batch = waiting_.front();
        lock.unlock();
        try {
            const DeviceScope scope(batch.device);
            if (!stream || stream->device() != batch.device) stream.emplace(batch.device);
            for (StoredArray& array : batch.arrays) {
                array = copy_to_host(array, *stream, unwatched());
                if (array.has_arrived()) array.version = StoredArray::new_version();
            }
        } catch (const std::exception&) {
            batch.arrays.clear();  // The window's own thread reports a lost device.
        }
        lock.lock();
        if (!batch.arrays.empty()) copies_.push_back(std::move(batch.arrays));
    }
}

}  // namespace warpglass
