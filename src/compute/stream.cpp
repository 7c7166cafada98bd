#include "warpglass/compute/stream.hpp"

#include <cstring>

#include "compute/cuda_api.hpp"

namespace warpglass {

Stream::Stream(Device device) : device_(device), owned_(device.is_cuda()) {
    const DeviceScope scope(device);
    if (owned_) handle_ = device.cuda().create_stream();
}

Stream::~Stream() {
    if (owned_) device_.cuda().destroy_stream(handle_);
}

void Stream::synchronize() const {
    if (is_cuda()) device_.cuda().synchronize(handle_);
}

void Stream::copy(void* to, const void* from, std::size_t bytes) const {
    if (bytes == 0) return;
    if (is_cuda()) {
        device_.cuda().copy(to, from, bytes, handle_);
    } else {
        std::memcpy(to, from, bytes);
    }
}

void Stream::clear(void* memory, std::size_t bytes) const {
    if (bytes == 0) return;
    if (is_cuda()) {
        device_.cuda().clear(memory, bytes, handle_);
    } else {
        std::memset(memory, 0, bytes);
    }
}

Event::Event(Device device) : device_(device) {
    const DeviceScope scope(device);
    if (device.is_cuda()) handle_ = device.cuda().create_event();
}

Event::~Event() {
    if (device_.is_cuda()) device_.cuda().destroy_event(handle_);
}

void Event::record(StreamHandle stream) {
    if (device_.is_cuda()) {
        device_.cuda().record(handle_, stream);
    } else {
        host_time_ = std::chrono::steady_clock::now();
    }
}

void Event::synchronize() const {
    if (device_.is_cuda()) device_.cuda().synchronize(handle_);
}

bool Event::reached() const {
    return !device_.is_cuda() || device_.cuda().reached(handle_);
}

double Event::milliseconds_since(const Event& start) const {
    if (device_.is_cuda()) return device_.cuda().milliseconds_between(start.handle_, handle_);
    return std::chrono::duration<double, std::milli>(host_time_ - start.host_time_).count();
}

}  // namespace warpglass
