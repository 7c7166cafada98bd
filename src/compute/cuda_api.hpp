// The seam between the library and the CUDA runtime: one method for each call that the library makes.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "warpglass/compute/device.hpp"
#include "warpglass/compute/views.hpp"

struct cudaGraphicsResource;
struct cudaArray;

namespace warpglass {

namespace detail {
struct TextureLayout;
}

using GraphicsHandle = cudaGraphicsResource*;

enum class MapFlags { none, read_only, write_discard };

struct CudaVersions {
    int driver = 0;  // 13000 for 13.0; 0 with no driver
    int runtime = 0;
};

// A call that fails throws CudaError or OutOfMemory, and leaves no pending error behind. Releases never throw.
class CudaApi {
public:
    virtual ~CudaApi() = default;

    virtual CudaVersions versions() noexcept = 0;
    virtual int device_count() = 0;
    virtual DeviceInfo device_info(int device) = 0;
    virtual int current_device() = 0;
    virtual void set_device(int device) = 0;
    virtual void restore_device(int device) noexcept = 0;
    // Fails if this binary holds no code that the current device can run.
    virtual void require_kernel_image() = 0;
    // Lets the current device reach a peer directly; false where the hardware cannot.
    virtual bool enable_peer_access(int peer) = 0;

    virtual std::size_t free_memory() = 0;
    virtual void* allocate_device(std::size_t bytes) = 0;
    virtual void release_device(void* memory) noexcept = 0;
    // Page-locked, and addressable by kernels under the same pointer.
    virtual void* allocate_pinned(std::size_t bytes) = 0;
    virtual void release_pinned(void* memory) noexcept = 0;
    virtual void pin(void* memory, std::size_t bytes) = 0;
    virtual void unpin(void* memory) noexcept = 0;
    virtual void clear(void* memory, std::size_t bytes, StreamHandle stream) = 0;
    virtual void copy(void* to, const void* from, std::size_t bytes, StreamHandle stream) = 0;
    virtual void copy_peer(void* to, int to_device, const void* from, int from_device, std::size_t bytes,
                           StreamHandle stream) = 0;

    virtual cudaArray* create_array(const detail::TextureLayout& layout) = 0;
    virtual void copy_to_array(cudaArray* array, const void* texels, const detail::TextureLayout& layout,
                               StreamHandle stream) = 0;
    virtual unsigned long long create_texture(cudaArray* array, const detail::TextureLayout& layout) = 0;
    // With its texture object, unless that is 0. Waits for the kernels that may still read them.
    virtual void destroy_array(cudaArray* array, unsigned long long texture) noexcept = 0;

    virtual StreamHandle create_stream() = 0;
    virtual void destroy_stream(StreamHandle stream) noexcept = 0;
    virtual void synchronize(StreamHandle stream) = 0;
    virtual EventHandle create_event() = 0;
    virtual void destroy_event(EventHandle event) noexcept = 0;
    virtual void record(EventHandle event, StreamHandle stream) = 0;
    virtual void wait(StreamHandle stream, EventHandle event) = 0;
    virtual void synchronize(EventHandle event) = 0;
    virtual bool reached(EventHandle event) = 0;
    virtual float milliseconds_between(EventHandle start, EventHandle end) = 0;

    // The device behind the current GL context.
    virtual int gl_device() = 0;
    virtual GraphicsHandle register_buffer(unsigned buffer) = 0;
    virtual GraphicsHandle register_texture(unsigned texture) = 0;
    virtual void unregister(GraphicsHandle resource) noexcept = 0;
    virtual void set_map_flags(GraphicsHandle resource, MapFlags flags) = 0;
    virtual void map(std::span<GraphicsHandle> resources, StreamHandle stream) = 0;
    virtual void unmap(std::span<GraphicsHandle> resources, StreamHandle stream) = 0;
    virtual std::span<std::byte> mapped_bytes(GraphicsHandle resource) = 0;
    virtual cudaArray* mapped_array(GraphicsHandle resource) = 0;
    virtual unsigned long long create_surface(cudaArray* array) = 0;
    virtual void destroy_surface(unsigned long long surface) noexcept = 0;

    // Launches a kernel that stores probe_pixel() in every pixel.
    virtual void write_probe_pattern(ImageView<uchar4> image, unsigned round, StreamHandle stream) = 0;
};

// The real runtime, or null in a build without the CUDA Toolkit.
CudaApi* system_cuda();

// Why CUDA cannot compute on a device, in a user's terms; empty if it can.
std::string why_cuda_is_unusable(CudaApi* cuda, int device);

// "13.0" for 13000.
std::string cuda_version_text(int version);

WARPGLASS_HD uchar4 probe_pixel(int x, int y, unsigned round) {
    using Byte = unsigned char;
    return {static_cast<Byte>(x), static_cast<Byte>(y), static_cast<Byte>(x * y + round), static_cast<Byte>(~round)};
}

}  // namespace warpglass
