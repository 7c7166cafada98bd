// Devices, memory, streams and events.
#include "fake_cuda.hpp"

#include <windows.h>

#include <cstring>

#include "example.hpp"

using fake_cuda::state;

// It has happened once that much of the stream's work is finished.
struct CUevent_st {
    int device = 0;
    CUstream_st* stream = nullptr;
    std::size_t position = 0;
};

namespace fake_cuda {
namespace {

void protect(const void* memory, std::size_t bytes, DWORD protection) {
    DWORD before = 0;
    VirtualProtect(const_cast<void*>(memory), bytes, protection, &before);
}

void finish_to(CUstream_st& stream, std::size_t position) {
    for (; stream.finished < position; ++stream.finished) {
        const std::function<void()> work = std::move(stream.work.front());
        stream.work.pop_front();
        work();
    }
}

void await(const CUevent_st& event) {
    if (event.stream != nullptr) finish_to(*event.stream, event.position);
}

}  // namespace

cudaError_t enter(const char* call) {
    ++state.calls[call];
    const auto failure = state.failures.find(call);
    return failure == state.failures.end() ? cudaSuccess : fail(failure->second);
}

cudaError_t fail(cudaError_t error) {
    return state.last_error = error;
}

cudaError_t breach(const char* call, const std::string& rule) {
    state.breaches.push_back(std::string(call) + ": " + rule);
    return fail(cudaErrorUnknown);
}

CUstream_st* usable(cudaStream_t stream) {
    if (stream == nullptr) return &state.streams[state.current_device];
    return state.handles.contains(stream) && stream->device == state.current_device ? stream : nullptr;
}

void finish(CUstream_st& stream) {
    finish_to(stream, stream.finished + stream.work.size());
}

std::byte* allocate(std::size_t bytes) {
    auto* memory = static_cast<std::byte*>(VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE));
    std::memset(memory, junk, bytes);
    protect(memory, bytes, PAGE_NOACCESS);
    state.allocations[memory] = {bytes, state.current_device};
    return memory;
}

// The addresses stay reserved, so a late use faults.
void release(const void* memory) {
    state.allocations.erase(static_cast<const std::byte*>(memory));
}

bool is_device_memory(const void* first, std::size_t bytes) {
    const auto* start = static_cast<const std::byte*>(first);
    for (const auto& [memory, allocation] : state.allocations) {
        if (start >= memory && start + bytes <= memory + allocation.bytes)
            return allocation.device == state.current_device;
    }
    return false;
}

void on_device(const std::function<void()>& work) {
    for (const auto& [memory, allocation] : state.allocations) protect(memory, allocation.bytes, PAGE_READWRITE);
    work();
    for (const auto& [memory, allocation] : state.allocations) protect(memory, allocation.bytes, PAGE_NOACCESS);
}

void launch(cudaStream_t stream, std::function<void()> kernel) {
    if (CUstream_st* queue = usable(stream)) {
        queue->work.emplace_back([kernel = std::move(kernel)] { on_device(kernel); });
    } else {
        breach("a launch", "the stream is not of the current device");
    }
}

cudaError_t queue_copy(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch, std::size_t width,
                       std::size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    REQUIRE(width <= to_pitch && width <= from_pitch, "the width exceeds a pitch");
    REQUIRE(is_device_memory(to, to_pitch * (height - 1) + width) == (kind != cudaMemcpyDeviceToHost) &&
                is_device_memory(from, from_pitch * (height - 1) + width) == (kind != cudaMemcpyHostToDevice),
            "the memory does not match the direction, the size or the device");
    launch(stream, [=] {
        for (std::size_t y = 0; y < height; ++y)
            std::memcpy(static_cast<char*>(to) + y * to_pitch, static_cast<const char*>(from) + y * from_pitch, width);
    });
    return cudaSuccess;
}

}  // namespace fake_cuda

cudaError_t cudaGetLastError() {
    return std::exchange(state.last_error, cudaSuccess);
}

const char* cudaGetErrorString(cudaError_t error) {
    return error == cudaErrorMemoryAllocation ? "out of memory" : "an error of the double";
}

cudaError_t cudaGetDevice(int* device) {
    ENTER_CALL();
    *device = state.current_device;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    ENTER_CALL();
    if (device < 0 || device >= fake_cuda::device_count) return fake_cuda::fail(cudaErrorInvalidDevice);
    state.current_device = device;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void** devPtr, size_t size) {
    ENTER_CALL();
    *devPtr = fake_cuda::allocate(size);
    return cudaSuccess;
}

cudaError_t cudaFree(void* devPtr) {
    ENTER_CALL();
    REQUIRE(state.allocations.contains(static_cast<std::byte*>(devPtr)), "the memory is not allocated");
    fake_cuda::release(devPtr);
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* devPtr, int value, size_t count, cudaStream_t stream) {
    ENTER_CALL();
    REQUIRE(fake_cuda::is_device_memory(devPtr, count), "the memory is not the device's");
    fake_cuda::launch(stream, [=] { std::memset(devPtr, value, count); });
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count, cudaMemcpyKind kind, cudaStream_t stream) {
    ENTER_CALL();
    return fake_cuda::queue_copy(dst, count, src, count, count, 1, kind, stream);
}

cudaError_t cudaMemcpy2DAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
    ENTER_CALL();
    return fake_cuda::queue_copy(dst, dpitch, src, spitch, width, height, kind, stream);
}

cudaError_t cudaLaunchKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args, size_t /*sharedMem*/,
                             cudaStream_t stream) {
    ENTER_CALL();
    const KernelThread kernel = bind_example_kernel(func, args);
    REQUIRE(kernel, "there is no such kernel");
    REQUIRE(blockDim.x <= 1024, "a block has too many threads");
    fake_cuda::launch(stream, [=] {
        for (unsigned block = 0; block < gridDim.x; ++block) {
            for (unsigned thread = 0; thread < blockDim.x; ++thread) kernel({block, 0, 0}, {thread, 0, 0});
        }
    });
    return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t* pStream) {
    ENTER_CALL();
    state.handles.insert(*pStream = &state.streams.emplace_back(CUstream_st{state.current_device}));
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    ENTER_CALL();
    REQUIRE(state.handles.erase(stream) != 0, "there is no such stream");
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    ENTER_CALL();
    REQUIRE(fake_cuda::usable(stream), "the stream is not of the current device");
    fake_cuda::finish(*fake_cuda::usable(stream));
    return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    ENTER_CALL();
    REQUIRE(fake_cuda::usable(stream), "the stream is not of the current device");
    REQUIRE(state.handles.contains(event) && flags == 0, "the event or the flags are invalid");
    fake_cuda::usable(stream)->work.emplace_back([recorded = *event] { fake_cuda::await(recorded); });
    return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
    ENTER_CALL();
    state.handles.insert(*event = new CUevent_st{state.current_device});
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    ENTER_CALL();
    REQUIRE(state.handles.erase(event) != 0, "there is no such event");
    delete event;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    ENTER_CALL();
    CUstream_st* queue = fake_cuda::usable(stream);
    REQUIRE(state.handles.contains(event) && queue != nullptr && queue->device == event->device,
            "the event and the stream are not of one device");
    *event = {event->device, queue, queue->finished + queue->work.size()};
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    ENTER_CALL();
    REQUIRE(state.handles.contains(event), "there is no such event");
    fake_cuda::await(*event);
    return cudaSuccess;
}
