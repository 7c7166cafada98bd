#pragma once

#include "compute/cuda_api.hpp"
#include "warpglass/interop/mode.hpp"

namespace warpglass::detail {

// A GL object made known to CUDA. It must go before the object does.
class Registration {
public:
    enum class Of { buffer, texture };

    Registration(Device display, Of kind, unsigned name) : cuda_(display.cuda()) {
        const DeviceScope scope(display);
        handle_ = kind == Of::buffer ? cuda_.register_buffer(name) : cuda_.register_texture(name);
    }
    ~Registration() { cuda_.unregister(handle_); }
    Registration(const Registration&) = delete;
    Registration& operator=(const Registration&) = delete;

    GraphicsHandle handle() const { return handle_; }

    // Tells the driver what the next map may skip.
    GraphicsHandle ready_for(Access access) {
        const MapFlags wanted = access == Access::write  ? MapFlags::write_discard
                                : access == Access::read ? MapFlags::read_only
                                                         : MapFlags::none;
        if (wanted != flags_) cuda_.set_map_flags(handle_, wanted);
        flags_ = wanted;
        return handle_;
    }

private:
    CudaApi& cuda_;
    GraphicsHandle handle_ = nullptr;
    MapFlags flags_ = MapFlags::none;
};

}  // namespace warpglass::detail
