// The program's CUDA contexts, and where its arrays lie. The driver's failures throw cuda::DriverError.
#pragma once

#include <deque>
#include <map>

#include "show/copy_plan.hpp"
#include "show/cuda_driver.hpp"

namespace warpglass::client {

struct GpuContext {
    const cuda::Driver& driver;
    cuda::Handle handle;
    unsigned long long id;  // cudaDeviceReset() keeps the handle and changes this
    int device = 0;
    protocol::GpuId gpu{};
    cuda::Handle gather = nullptr;  // loaded for the first array that needs it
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

// The end of a copy on the GPU.
class CopyEvent {
public:
    enum class State { running, finished, failed };

    // Making it and recording it need the context to be current.
    explicit CopyEvent(const GpuContext& context);
    ~CopyEvent();
    CopyEvent(const CopyEvent&) = delete;
    CopyEvent& operator=(const CopyEvent&) = delete;

    void record(cuda::Handle stream);
    // Puts a stream's later work after the copy, unless that is known to have ended.
    void order_before(cuda::Handle stream) const;
    State query() noexcept;

private:
    const GpuContext& context_;
    cuda::Handle handle_ = nullptr;
    State state_ = State::finished;
};

// An array that is about to be copied.
struct Source {
    CopyPlan plan;
    GpuContext* context = nullptr;  // null on the host
    cuda::Handle stream = nullptr;
    bool is_capturing = false;
};

class GpuContexts {
public:
    // Throws std::invalid_argument for a device array that a copy could not read.
    Source locate(std::string_view name, const warpglass_array& array);

private:
    GpuContext& context_for(const cuda::Driver& driver, cuda::Handle handle);

    std::deque<GpuContext> contexts_;
    std::map<int, cuda::Handle> primary_contexts_;
};

}  // namespace warpglass::client
