// The program's CUDA contexts, and where its arrays lie. The driver's failures throw cuda::DriverError.
#pragma once

#include <deque>
#include <map>

#include "show/copy_plan.hpp"
#include "show/kernel_module.hpp"

namespace warpglass::client {

struct GpuContext {
    // A copy that waits for none of the program's streams. It returns when that has run.
    void transfer(void* to, const void* from, std::size_t bytes) const;
    // The context must be current. The first use may wait for the card.
    const KernelModule& kernels() { return module ? *module : module.emplace(driver, device); }

    const cuda::Driver& driver;
    cuda::Handle handle;
    unsigned long long id;  // cudaDeviceReset() keeps the handle and changes this
    int device = 0;
    protocol::Gpu gpu{};
    double bytes_per_second = 0;  // that its memory reads and writes
    cuda::Handle own_stream = nullptr;
    std::optional<KernelModule> module{};
};

// Makes a context current, and lets this thread call the driver without spoiling a graph that another stream captures.
// Throws if the context has been reset, since the handles that came from it are then invalid.
class ContextScope {
public:
    explicit ContextScope(const GpuContext& context);
    ~ContextScope();
    ContextScope(const ContextScope&) = delete;
    ContextScope& operator=(const ContextScope&) = delete;

private:
    const cuda::Driver& driver_;
    int capture_mode_ = cuda::capture_mode_relaxed;
};

// An array that is about to be copied.
struct Source {
    // Queues the copy on the array's stream. The context must be current.
    void copy_on_gpu(cuda::Address slot) const;
    // Enough for queueing work, which spoils no capture on another stream.
    std::optional<ContextScope> scope_unless_current() const;

    CopyPlan plan;
    GpuContext* context = nullptr;  // null for memory that only the host writes
    cuda::Handle stream = nullptr;
    unsigned long long stream_id = 0;  // unique, which a handle is not
    bool is_context_current = false;
    bool is_capturing = false;  // It then has no `stream_id`.
    // The host may write it next, as it may managed or mapped memory once its stream is idle.
    bool is_open_to_host = false;
};

class GpuContexts {
public:
    // The array has elements. Throws std::invalid_argument for a device array that a copy could not read.
    Source locate(std::string_view name, const warpglass_array& array);
    // A stream that waits for no other, in the device's primary context.
    cuda::Handle create_stream(int device);

private:
    cuda::Handle primary_context(const cuda::Driver& driver, int device);
    GpuContext& context_for(const cuda::Driver& driver, cuda::Handle handle);

    std::deque<GpuContext> contexts_;
    std::map<int, cuda::Handle> primary_contexts_;
};

}  // namespace warpglass::client
