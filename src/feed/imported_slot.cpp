#include "feed/imported_slot.hpp"

namespace warpglass {

protocol::GpuId gpu_id_of(int index) {
    const client::cuda::Driver* driver = client::cuda::loaded_driver();
    protocol::GpuId id{};
    int handle = 0;
    const bool is_known =
        driver != nullptr && driver->device.attempt(&handle, index) == 0 && driver->device_id.attempt(&id, handle) == 0;
    return is_known ? id : protocol::GpuId{};
}

protocol::GpuId gpu_id_of(Device device) {
    if (!device.is_cuda()) return {};
    // This makes the runtime load the driver and create the device's context.
    device.free_memory();
    return gpu_id_of(device.index());
}

ImportedSlot::ImportedSlot(const protocol::Slot& slot, const client::Descriptor& memory, Device device)
    : device_(device) {
    if (slot.is_on_gpu == 0) {
        on_host_.emplace(memory, slot.bytes, false);
        return;
    }
    const client::cuda::Driver* driver = client::cuda::loaded_driver();
    if (!device.is_cuda() || driver == nullptr) throw std::runtime_error("a slot is on a GPU, and the viewer has none");
    const DeviceScope scope(device);
    on_gpu_.emplace(*driver, device.index(), memory, slot.bytes);
}

ImportedSlot::~ImportedSlot() {
    try {
        const DeviceScope scope(on_gpu_ ? device_ : Device());
        on_gpu_.reset();
    } catch (const std::exception&) {
        // After a fault the device cannot be made current, and the member unmaps what it still can.
    }
}

const std::byte* ImportedSlot::data() const {
    return on_gpu_ ? reinterpret_cast<const std::byte*>(on_gpu_->address()) : on_host_->data();
}

}  // namespace warpglass
