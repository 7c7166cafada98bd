#include "interop/route.hpp"

#include "compute/cuda_api.hpp"
#include "core/input_error.hpp"
#include "interop/mode_traits.hpp"

namespace warpglass::detail {

Route::Route(const InteropOptions& options, CudaApi* cuda) {
    if (options.backend == Backend::cpu) return;

    int count = 0;
    std::optional<int> gl_device;
    try {
        if (cuda != nullptr) count = cuda->device_count();
        if (count > 0) gl_device = cuda->gl_device();
    } catch (const Error& error) {
        gl_warning_ = error.what();
    }

    const int index = options.device.value_or(gl_device.value_or(0));
    const std::string obstacle = why_cuda_is_unusable(cuda, index);
    if (obstacle.empty()) {
        compute_ = Device(*cuda, index);
        display_ = Device(*cuda, gl_device.value_or(index));
        return;
    }
    if (count > 0 && (index < 0 || index >= count)) throw InputError(obstacle);
    if (options.strict && (options.backend || options.device)) throw Error("cannot use CUDA: " + obstacle);
    options.warn("running on the CPU back end: " + obstacle);
}

Route::Crossing::Crossing(Device compute, Device display) : stream(display), computed(compute), delivered(display) {
    const DeviceScope scope(display);
    direct = display.cuda().enable_peer_access(compute.index());
}

StreamHandle Route::cross_to_display(StreamHandle caller) {
    if (!spans_two_gpus()) return caller;
    if (!crossing_) crossing_.emplace(compute_, display_);
    const DeviceScope scope(compute_);
    crossing_->computed.record(caller);
    compute_.cuda().wait(crossing_->stream.handle(), crossing_->computed.handle());
    return crossing_->stream.handle();
}

void Route::cross_back(StreamHandle caller) {
    if (!crossing_) return;
    const DeviceScope scope(compute_);
    crossing_->delivered.record(crossing_->stream.handle());
    compute_.cuda().wait(caller, crossing_->delivered.handle());
}

std::string Route::describe(Mode mode) const {
    switch (mode) {
        case Mode::copy:
            return compute_.is_cuda() ? "device -> pageable host memory -> GL upload" : "host memory -> GL upload";
        case Mode::zero_copy: return "kernel writes pinned host memory -> GL upload";
        case Mode::ring:
            if (!compute_.is_cuda()) return "kernel writes a ring of mapped GL memory";
            return ring_is_pinned_ ? "device -> DMA into a pinned ring of GL memory"
                                   : "device -> copy into a pageable ring of GL memory";
        case Mode::p2p:
            if (!spans_two_gpus()) return "one GPU: device-to-device copy -> mapped buffer";
            return "GPU " + std::to_string(compute_.index()) +
                   (crossing_ && !crossing_->direct ? " -> through the host" : " -> peer copy") +
                   " -> mapped buffer on GPU " + std::to_string(display_.index());
        case Mode::surface: return "kernel writes the mapped texture (VBOs: interop)";
        default: return std::string(traits_of(mode).summary);
    }
}

}  // namespace warpglass::detail
