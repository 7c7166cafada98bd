// Stands for libcuda.so.1, with one card whose memory is the host's. The program's stream runs its work only when it is
// waited for, or some time after the call, and a stream that the client makes runs it at once. MOCK_COMPUTE_MODE is the
// card's mode, and MOCK_LOG gets a line from each process that loads it.
#include <sys/mman.h>
#include <unistd.h>

#include <deque>
#include <fstream>
#include <functional>
#include <mutex>
#include <vector>

#include "show/check_kernels.hpp"
#include "show/cuda_driver.hpp"

namespace {

namespace cuda = warpglass::client::cuda;
using cuda::Address;
using cuda::Allocation;
using cuda::Handle;

std::mutex mutex;
std::deque<std::pair<double, std::function<void()>>> queue;
double delay = 0;
int context = 0;
bool is_capturing = false;
std::vector<std::function<void()>> graph;
constexpr std::size_t granule = std::size_t{2} << 20;

const char* variable(const char* name) {
    return std::getenv(name) != nullptr ? std::getenv(name) : "";
}

[[gnu::constructor]] void note_loading() {
    std::ofstream(variable("MOCK_LOG"), std::ios::app) << getpid() << ' ' << variable("CUDA_VISIBLE_DEVICES") << '\n';
}

int run_until(double time) {
    const std::lock_guard lock(mutex);
    for (; !queue.empty() && queue.front().first <= time; queue.pop_front()) queue.front().second();
    return 0;
}

int enqueue(std::function<void()> work) {
    const std::lock_guard lock(mutex);
    queue.emplace_back(warpglass::protocol::now() + delay, std::move(work));
    return 0;
}

template <class T>
int give(T* result, std::type_identity_t<T> value) {
    *result = value;
    return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter)
extern "C" {

void mock_set_delay(int milliseconds) {
    delay = milliseconds / 1000.0;
}

// Kernels go into one graph in between.
void mock_set_capturing(int captures) {
    is_capturing = captures != 0;
}
void mock_replay() {
    std::ranges::for_each(graph, enqueue);
}

int cuDeviceGetUuid_v2(warpglass::protocol::GpuId* id, int) {
    return give(id, {0xab, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15});
}
int cuDeviceGetAttribute(int* value, int key, int) {
    return give(value, key == cuda::device_compute_mode && *variable("MOCK_COMPUTE_MODE") == 'e' ? 3 : 0);
}
int cuDevicePrimaryCtxRetain(Handle* handle, int) {
    return give(handle, &context);
}
int cuCtxPushCurrent_v2(Handle) {
    return 0;
}
int cuCtxPopCurrent_v2(Handle*) {
    return 0;
}
int cuCtxGetId(Handle, unsigned long long* id) {
    return give(id, 1);
}
int cuCtxGetDevice(int* device) {
    return give(device, 0);
}
int cuThreadExchangeStreamCaptureMode(int*) {
    return 0;
}
int cuPointerGetAttributes(unsigned count, const int* keys, void** values, Address) {
    for (unsigned i = 0; i < count; ++i) {
        if (keys[i] == cuda::pointer_memory_type) *static_cast<unsigned*>(values[i]) = cuda::memory_type_device;
    }
    return 0;
}
int cuStreamCreate(Handle* stream, unsigned) {
    return give(stream, &queue);
}
int cuStreamGetId(Handle, unsigned long long* id) {
    return give(id, 1);
}
int cuStreamIsCapturing(Handle stream, int* status) {
    return give(status, is_capturing && stream != &queue);
}
int cuStreamSynchronize(Handle stream) {
    return stream == &queue ? 0 : run_until(1e300);
}
int cuCtxSynchronize() {
    return run_until(1e300);
}
int cuStreamGetCtx(Handle, Handle* handle) {
    return give(handle, &context);
}
int cuMemHostGetDevicePointer_v2(void** address, void* host, unsigned) {
    return give(address, host);
}
int cuMemHostRegister_v2(void*, std::size_t, unsigned) {
    return 0;
}
int cuMemHostUnregister(void*) {
    return 0;
}

// An allocation is a memfd.
int cuMemGetInfo_v2(std::size_t* free, std::size_t* total) {
    return give(free, *total = std::size_t{8} << 30);
}
int cuMemGetAllocationGranularity(std::size_t* bytes, const void*, int) {
    return give(bytes, granule);
}
int cuMemCreate(Allocation* allocation, std::size_t bytes, const void*, unsigned long long) {
    const int file = memfd_create("mock-device-memory", MFD_CLOEXEC);
    return ftruncate(file, static_cast<off_t>(bytes)) == 0 ? give(allocation, file) : 1;
}
int cuMemRelease(Allocation allocation) {
    return close(static_cast<int>(allocation));
}
int cuMemExportToShareableHandle(int* file, Allocation allocation, int, unsigned long long) {
    return give(file, dup(static_cast<int>(allocation)));
}
int cuMemAddressReserve(void** address, std::size_t bytes, std::size_t, Address, unsigned long long) {
    return give(address, mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}
int cuMemAddressFree(void* address, std::size_t bytes) {
    return munmap(address, bytes);
}
int cuMemMap(void* address, std::size_t bytes, std::size_t, Allocation allocation, unsigned long long) {
    return mmap(address, bytes, PROT_NONE, MAP_SHARED | MAP_FIXED, static_cast<int>(allocation), 0) == address ? 0 : 1;
}
int cuMemSetAccess(void* address, std::size_t bytes, const void*, std::size_t) {
    return mprotect(address, bytes, PROT_READ | PROT_WRITE);
}

int cuEventCreate(bool** event, unsigned) {
    return give(event, new bool(true));
}
int cuEventDestroy_v2(const bool* event) {
    return delete event, 0;
}
int cuEventRecord(bool* event, Handle) {
    return *event = false, enqueue([event] { *event = true; });
}
int cuEventSynchronize(Handle) {
    return run_until(1e300);
}
int cuEventQuery(const bool* event) {
    return run_until(warpglass::protocol::now()), *event ? 0 : cuda::not_ready;
}
int cuMemcpyAsync(void* to, const void* from, std::size_t bytes, Handle stream) {
    return stream == &queue ? (std::memcpy(to, from, bytes), 0) : enqueue([=] { std::memcpy(to, from, bytes); });
}

// A function is its name, and the threads of a grid run one after the other, the last first.
int cuModuleLoadData(Handle*, const char* ptx) {
    return std::strstr(ptx, ".entry finish_call") != nullptr ? 0 : 1;
}
int cuModuleGetFunction(const char** function, Handle, const char* name) {
    return give(function, name);
}
int cuLaunchKernel(const char* name, unsigned blocks, unsigned, unsigned, unsigned threads, unsigned, unsigned,
                   unsigned, Handle, void** arguments, void**) {
    namespace kernels = warpglass::client::kernels;
    std::function<void()> work;
    if (name == std::string_view("finish_call")) work = *static_cast<kernels::FinishCall*>(arguments[0]);
    if (name == std::string_view("keep_part")) {
        work = [keep = *static_cast<kernels::KeepPart*>(arguments[0]), count = std::int64_t{blocks} * threads] {
            for (std::int64_t thread = count - 1; thread >= 0; --thread) keep(thread, count);
        };
    }
    return !work ? 1 : is_capturing ? (graph.push_back(work), 0) : enqueue(work);
}
}
// NOLINTEND(readability-identifier-naming, readability-named-parameter)
