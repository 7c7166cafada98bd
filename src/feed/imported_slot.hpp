#pragma once

#include "show/mapping.hpp"
#include "warpglass/compute/device.hpp"

namespace warpglass {

// The device's UUID, by which a program knows it. It is all zeros for the CPU, or if the driver does not tell.
protocol::GpuId gpu_id_of(Device device);
// The same for a CUDA device, without making a context there. CUDA must have started.
protocol::GpuId gpu_id_of(int index);

// A program's slot, mapped into this process. The memory stays when the program goes.
class ImportedSlot {
public:
    // Throws std::runtime_error.
    ImportedSlot(const protocol::Slot& slot, const client::Descriptor& memory, Device device);
    // No kernel may still read it.
    ~ImportedSlot();
    ImportedSlot(const ImportedSlot&) = delete;
    ImportedSlot& operator=(const ImportedSlot&) = delete;

    bool is_on_gpu() const { return on_gpu_.has_value(); }
    const std::byte* data() const;

private:
    Device device_;
    std::optional<client::HostMapping> on_host_;
    std::optional<client::DeviceMapping> on_gpu_;
};

}  // namespace warpglass
