// CudaApi on the real CUDA runtime.
#include <GL/gl.h>  // On Arm, CUDA's header does not include it.
#include <cuda_gl_interop.h>

#include "compute/cuda_api.hpp"
#include "warpglass/compute/cuda_check.hpp"
#include "warpglass/compute/texture.hpp"

namespace warpglass {
namespace {

__global__ void probe_pattern(ImageView<uchar4> image, unsigned round) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y;
    if (image.contains(x, y)) image.store(x, y, probe_pixel(x, y, round));
}

// A release can only fail once CUDA is lost, and then there is nothing left to release.
void discard(cudaError_t status) noexcept {
    if (status != cudaSuccess) cudaGetLastError();
}

class Runtime final : public CudaApi {
public:
    CudaVersions versions() noexcept override {
        CudaVersions versions{.runtime = CUDART_VERSION};
        discard(cudaDriverGetVersion(&versions.driver));
        return versions;
    }
    int device_count() override {
        int count = 0;
        check(cudaGetDeviceCount(&count), "cudaGetDeviceCount");
        return count;
    }
    DeviceInfo device_info(int device) override {
        cudaDeviceProp properties{};
        check(cudaGetDeviceProperties(&properties, device), "cudaGetDeviceProperties");
        const auto attribute = [device](cudaDeviceAttr which) {
            int value = 0;
            check(cudaDeviceGetAttribute(&value, which, device), "cudaDeviceGetAttribute");
            return value;
        };
        return {.name = properties.name,
                .compute_capability = properties.major * 10 + properties.minor,
                .multiprocessors = properties.multiProcessorCount,
                .memory = properties.totalGlobalMem,
                .shared_memory_per_block = properties.sharedMemPerBlockOptin,
                .l2_cache = static_cast<std::size_t>(properties.l2CacheSize),
                .has_watchdog = attribute(cudaDevAttrKernelExecTimeout) != 0,
                .float_to_double_ratio = attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio),
                .clock_mhz = attribute(cudaDevAttrClockRate) / 1000};
    }
    int current_device() override {
        int device = 0;
        check(cudaGetDevice(&device), "cudaGetDevice");
        return device;
    }
    void set_device(int device) override { check(cudaSetDevice(device), "cudaSetDevice"); }
    void restore_device(int device) noexcept override { discard(cudaSetDevice(device)); }
    void require_kernel_image() override {
        cudaFuncAttributes attributes{};
        check(cudaFuncGetAttributes(&attributes, probe_pattern), "cudaFuncGetAttributes");
    }
    bool enable_peer_access(int peer) override {
        int possible = 0;
        check(cudaDeviceCanAccessPeer(&possible, current_device(), peer), "cudaDeviceCanAccessPeer");
        if (possible == 0) return false;
        const cudaError_t status = cudaDeviceEnablePeerAccess(peer, 0);
        discard(status);
        return status == cudaSuccess || status == cudaErrorPeerAccessAlreadyEnabled;
    }

    std::size_t free_memory() override {
        std::size_t free = 0;
        std::size_t total = 0;
        check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
        return free;
    }
    void* allocate_device(std::size_t bytes) override {
        void* memory = nullptr;
        check(cudaMalloc(&memory, bytes), "cudaMalloc");
        return memory;
    }
    void release_device(void* memory) noexcept override { discard(cudaFree(memory)); }
    void* allocate_pinned(std::size_t bytes) override {
        void* memory = nullptr;
        // Not write-combined: the GL upload reads this memory on the CPU.
        check(cudaHostAlloc(&memory, bytes, cudaHostAllocMapped | cudaHostAllocPortable), "cudaHostAlloc");
        return memory;
    }
    void release_pinned(void* memory) noexcept override { discard(cudaFreeHost(memory)); }
    void pin(void* memory, std::size_t bytes) override {
        check(cudaHostRegister(memory, bytes, cudaHostRegisterPortable), "cudaHostRegister");
    }
    void unpin(void* memory) noexcept override { discard(cudaHostUnregister(memory)); }
    void clear(void* memory, std::size_t bytes, StreamHandle stream) override {
        check(cudaMemsetAsync(memory, 0, bytes, stream), "cudaMemsetAsync");
    }
    void copy(void* to, const void* from, std::size_t bytes, StreamHandle stream) override {
        check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "cudaMemcpyAsync");
    }
    void copy_peer(void* to, int to_device, const void* from, int from_device, std::size_t bytes,
                   StreamHandle stream) override {
        check(cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, stream), "cudaMemcpyPeerAsync");
    }

    cudaArray* create_array(const detail::TextureLayout& layout) override {
        const int bits = 8 * layout.channel_bytes;
        const int other_bits = layout.channels == 4 ? bits : 0;
        const cudaChannelFormatDesc format{bits, other_bits, other_bits, other_bits,
                                           bits == 32 ? cudaChannelFormatKindFloat : cudaChannelFormatKindUnsigned};
        const int depth = layout.dimensions == 3 ? layout.size[2] : 0;  // 0 asks for a 2D array
        cudaArray* array = nullptr;
        check(cudaMalloc3DArray(&array, &format, make_cudaExtent(layout.size[0], layout.size[1], depth),
                                layout.is_writable ? cudaArraySurfaceLoadStore : cudaArrayDefault),
              "cudaMalloc3DArray");
        return array;
    }
    void copy_to_array(cudaArray* array, const void* texels, const detail::TextureLayout& layout,
                       StreamHandle stream) override {
        const auto [width, height, depth] = layout.size;
        cudaMemcpy3DParms copy{};
        copy.srcPtr = make_cudaPitchedPtr(const_cast<void*>(texels), width * layout.texel_bytes(), width, height);
        copy.dstArray = array;
        copy.extent = make_cudaExtent(width, height, depth);
        copy.kind = cudaMemcpyDefault;
        check(cudaMemcpy3DAsync(&copy, stream), "cudaMemcpy3DAsync");
    }
    unsigned long long create_texture(cudaArray* array, const detail::TextureLayout& layout) override {
        cudaResourceDesc resource{};
        resource.resType = cudaResourceTypeArray;
        resource.res.array.array = array;
        cudaTextureDesc reading{};
        for (cudaTextureAddressMode& mode : reading.addressMode)
            mode = layout.address == TextureAddress::wrap ? cudaAddressModeWrap : cudaAddressModeClamp;
        reading.filterMode = layout.filter == TextureFilter::linear ? cudaFilterModeLinear : cudaFilterModePoint;
        reading.readMode = layout.channel_bytes == 4 ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
        reading.normalizedCoords = layout.normalised ? 1 : 0;
        cudaTextureObject_t texture = 0;
        check(cudaCreateTextureObject(&texture, &resource, &reading, nullptr), "cudaCreateTextureObject");
        return texture;
    }
    void destroy_array(cudaArray* array, unsigned long long texture) noexcept override {
        discard(cudaFreeArray(array));  // first, because it waits for the device and the other does not
        if (texture != 0) discard(cudaDestroyTextureObject(texture));
    }

    StreamHandle create_stream() override {
        StreamHandle stream = nullptr;
        check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreate");
        return stream;
    }
    void destroy_stream(StreamHandle stream) noexcept override { discard(cudaStreamDestroy(stream)); }
    void synchronize(StreamHandle stream) override { check(cudaStreamSynchronize(stream), "cudaStreamSynchronize"); }
    EventHandle create_event() override {
        EventHandle event = nullptr;
        check(cudaEventCreate(&event), "cudaEventCreate");
        return event;
    }
    void destroy_event(EventHandle event) noexcept override { discard(cudaEventDestroy(event)); }
    void record(EventHandle event, StreamHandle stream) override {
        check(cudaEventRecord(event, stream), "cudaEventRecord");
    }
    void wait(StreamHandle stream, EventHandle event) override {
        check(cudaStreamWaitEvent(stream, event), "cudaStreamWaitEvent");
    }
    void synchronize(EventHandle event) override { check(cudaEventSynchronize(event), "cudaEventSynchronize"); }
    bool reached(EventHandle event) override {
        const cudaError_t status = cudaEventQuery(event);
        if (status != cudaErrorNotReady) check(status, "cudaEventQuery");
        return status == cudaSuccess;
    }
    float milliseconds_between(EventHandle start, EventHandle end) override {
        float milliseconds = 0;
        check(cudaEventElapsedTime(&milliseconds, start, end), "cudaEventElapsedTime");
        return milliseconds;
    }

    int gl_device() override {
        unsigned count = 0;
        int device = 0;
        check(cudaGLGetDevices(&count, &device, 1, cudaGLDeviceListAll), "cudaGLGetDevices");
        if (count == 0) check(cudaErrorNoDevice, "cudaGLGetDevices");
        return device;
    }
    GraphicsHandle register_buffer(unsigned buffer) override {
        GraphicsHandle resource = nullptr;
        check(cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsRegisterFlagsNone),
              "cudaGraphicsGLRegisterBuffer");
        return resource;
    }
    GraphicsHandle register_texture(unsigned texture) override {
        GraphicsHandle resource = nullptr;
        check(cudaGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_2D, cudaGraphicsRegisterFlagsSurfaceLoadStore),
              "cudaGraphicsGLRegisterImage");
        return resource;
    }
    void unregister(GraphicsHandle resource) noexcept override { discard(cudaGraphicsUnregisterResource(resource)); }
    void set_map_flags(GraphicsHandle resource, MapFlags flags) override {
        const unsigned value = flags == MapFlags::read_only       ? cudaGraphicsMapFlagsReadOnly
                               : flags == MapFlags::write_discard ? cudaGraphicsMapFlagsWriteDiscard
                                                                  : cudaGraphicsMapFlagsNone;
        check(cudaGraphicsResourceSetMapFlags(resource, value), "cudaGraphicsResourceSetMapFlags");
    }
    void map(std::span<GraphicsHandle> resources, StreamHandle stream) override {
        check(cudaGraphicsMapResources(static_cast<int>(resources.size()), resources.data(), stream),
              "cudaGraphicsMapResources");
    }
    void unmap(std::span<GraphicsHandle> resources, StreamHandle stream) override {
        check(cudaGraphicsUnmapResources(static_cast<int>(resources.size()), resources.data(), stream),
              "cudaGraphicsUnmapResources");
    }
    std::span<std::byte> mapped_bytes(GraphicsHandle resource) override {
        void* memory = nullptr;
        std::size_t bytes = 0;
        check(cudaGraphicsResourceGetMappedPointer(&memory, &bytes, resource), "cudaGraphicsResourceGetMappedPointer");
        return {static_cast<std::byte*>(memory), bytes};
    }
    cudaArray* mapped_array(GraphicsHandle resource) override {
        cudaArray* array = nullptr;
        check(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0), "cudaGraphicsSubResourceGetMappedArray");
        return array;
    }
    unsigned long long create_surface(cudaArray* array) override {
        cudaResourceDesc description{};
        description.resType = cudaResourceTypeArray;
        description.res.array.array = array;
        cudaSurfaceObject_t surface = 0;
        check(cudaCreateSurfaceObject(&surface, &description), "cudaCreateSurfaceObject");
        return surface;
    }
    void destroy_surface(unsigned long long surface) noexcept override { discard(cudaDestroySurfaceObject(surface)); }

    void write_probe_pattern(ImageView<uchar4> image, unsigned round, StreamHandle stream) override {
        constexpr int threads = 128;
        void* arguments[] = {&image, &round};
        // Unlike <<<>>>, this returns its own status, so an error that the caller has pending stays pending.
        check(cudaLaunchKernel(reinterpret_cast<const void*>(probe_pattern),
                               dim3(divide_up(image.width(), threads), image.height()), threads, arguments, 0, stream),
              "probe kernel");
    }
};

}  // namespace

CudaApi* system_cuda() {
    static Runtime runtime;  // holds nothing, so the order of exit cannot matter
    return &runtime;
}

}  // namespace warpglass
