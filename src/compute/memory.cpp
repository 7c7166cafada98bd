#include "warpglass/compute/memory.hpp"

#include <cstdlib>

#include "compute/cuda_api.hpp"
#include "core/bytes_text.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass {
namespace {

constexpr std::size_t host_alignment = 64;
constexpr std::size_t large_block = std::size_t{16} << 20;

OutOfMemory shortage(Device device, std::size_t bytes) {
    return OutOfMemory(std::string("not enough ") + (device.is_cuda() ? "GPU" : "host") + " memory: " +
                       bytes_text(bytes) + " more is needed and " + bytes_text(device.free_memory()) + " is free");
}

void* allocate(Device device, Memory::Kind kind, std::size_t bytes) {
    const bool on_gpu = device.is_cuda() && kind == Memory::Kind::device;
    // Linux grants more host memory than it has, and kills the process when it is touched.
    if (!on_gpu && bytes >= large_block) require_memory(Device(), bytes);
    if (!device.is_cuda() || kind == Memory::Kind::pageable) {
        void* data = std::aligned_alloc(host_alignment, divide_up(bytes, host_alignment) * host_alignment);
        if (data == nullptr) throw shortage(Device(), bytes);
        return data;
    }
    const DeviceScope scope(device);
    try {
        return on_gpu ? device.cuda().allocate_device(bytes) : device.cuda().allocate_pinned(bytes);
    } catch (const OutOfMemory&) {
        throw shortage(on_gpu ? device : Device(), bytes);
    }
}

}  // namespace

Memory::Memory(Device device, Kind kind, std::size_t bytes)
    : data_(bytes == 0 ? nullptr : static_cast<std::byte*>(allocate(device, kind, bytes)), {device, kind}) {}

void Memory::Release::operator()(std::byte* data) const noexcept {
    if (!device.is_cuda() || kind == Kind::pageable) {
        std::free(data);
    } else if (kind == Kind::device) {
        device.cuda().release_device(data);
    } else {
        device.cuda().release_pinned(data);
    }
}

void require_memory(Device device, std::size_t bytes) {
    if (bytes > device.free_memory()) throw shortage(device, bytes);
}

}  // namespace warpglass
