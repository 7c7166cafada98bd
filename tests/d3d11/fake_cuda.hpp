// A double for the CUDA runtime, which records each breach of the rules in NVIDIA's reference.
//
// It takes every freedom that the reference gives. Work waits on its stream until something must have it, fresh and
// discarded memory holds junk, and a mapped resource has a new address each time. Device memory faults if the host
// touches it, or if work touches it after it was freed or unmapped.
#pragma once

#include <cuda_runtime_api.h>

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

struct CUstream_st {
    int device = 0;
    std::deque<std::function<void()>> work{};
    std::size_t finished = 0;
};

namespace fake_cuda {

inline constexpr int device_count = 2;
inline constexpr unsigned char junk = 0xCD;

struct Allocation {
    std::size_t bytes;
    int device;
};

struct State {
    // A test may set these.
    std::optional<int> adapter_device = 1;
    std::map<std::string, cudaError_t> failures;  // by the name of the call

    std::map<std::string, int> calls;
    std::vector<std::string> breaches;
    int current_device = 0;
    cudaError_t last_error = cudaSuccess;
    std::map<const std::byte*, Allocation> allocations;
    std::set<const void*> handles;              // of the streams, events and registrations that exist
    std::deque<CUstream_st> streams{{0}, {1}};  // The first are each device's default stream.
};

inline State state;

// Queues a kernel.
void launch(cudaStream_t stream, std::function<void()> kernel);

// The rest is for the double's own files.

// Counts the call, and returns what it is to fail with.
cudaError_t enter(const char* call);
cudaError_t fail(cudaError_t error);
cudaError_t breach(const char* call, const std::string& rule);

#define ENTER_CALL() \
    if (const cudaError_t injected = fake_cuda::enter(__func__)) return injected
#define REQUIRE(condition, rule) \
    if (!(condition)) return fake_cuda::breach(__func__, rule)

// Null unless it exists, and is of the current device.
CUstream_st* usable(cudaStream_t stream);
void finish(CUstream_st& stream);

std::byte* allocate(std::size_t bytes);
void release(const void* memory);
bool is_device_memory(const void* first, std::size_t bytes);
// Calls it with device memory open to the host.
void on_device(const std::function<void()>& work);
cudaError_t queue_copy(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch, std::size_t width,
                       std::size_t height, cudaMemcpyKind kind, cudaStream_t stream);

}  // namespace fake_cuda
