#include "interop/batch.hpp"

namespace warpglass::detail {

void Batch::begin(StreamHandle stream) {
    stream_ = stream;
    try {
        map_and_acquire();
    } catch (...) {
        abandon();
        throw;
    }
}

void Batch::end() {
    try {
        send_and_unmap();
    } catch (...) {
        abandon();
        throw;
    }
    for (const Entry& entry : entries_) entry.path->publish(entry.access);
    clear();
}

void Batch::map_and_acquire() {
    for (const Entry& entry : entries_) {
        if (GraphicsHandle registration = entry.path->prepare(entry.access)) registrations_.push_back(registration);
    }
    if (registrations_.empty()) {
        const DeviceScope scope(route_.compute());
        for (Entry& entry : entries_) entry.target = entry.path->acquire(entry.access, stream_);
        return;
    }
    const DeviceScope scope(route_.display());
    display_stream_ = route_.cross_to_display(stream_);
    route_.display().cuda().map(registrations_, display_stream_);
    mapped_ = true;
    for (Entry& entry : entries_) entry.target = entry.path->acquire(entry.access, display_stream_);
    route_.cross_back(stream_);
}

void Batch::send_and_unmap() {
    if (registrations_.empty()) {
        const DeviceScope scope(route_.compute());
        for (const Entry& entry : entries_) entry.path->send(entry.access, stream_);
        // Nothing else orders GL after the kernels. Only the caller's stream waits, not the device.
        if (route_.compute().is_cuda()) route_.compute().cuda().synchronize(stream_);
        return;
    }
    const DeviceScope scope(route_.display());
    route_.cross_to_display(stream_);
    for (const Entry& entry : entries_) entry.path->send(entry.access, display_stream_);
    route_.display().cuda().unmap(registrations_, display_stream_);
    mapped_ = false;
    route_.cross_back(stream_);
}

void Batch::abandon() noexcept {
    try {
        if (std::exchange(mapped_, false)) {
            const DeviceScope scope(route_.display());
            route_.display().cuda().unmap(registrations_, display_stream_);
        } else if (!entries_.empty() && route_.compute().is_cuda()) {
            // A queued copy must not outlive the host memory of its path.
            route_.compute().cuda().synchronize(stream_);
        }
    } catch (const Error&) {
        // The failure that led here is the one to report.
    }
    clear();
}

void Batch::clear() noexcept {
    entries_.clear();
    registrations_.clear();
}

const Target* Batch::target_of(const Path* path) const {
    for (const Entry& entry : entries_) {
        if (entry.path == path) return &entry.target;
    }
    return nullptr;
}

}  // namespace warpglass::detail
