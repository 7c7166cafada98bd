#include "show/gpu_context.hpp"

namespace warpglass::client {
namespace {

struct PointerFacts {
    cuda::Handle context = nullptr;  // null for memory from a pool or from cuMemCreate
    unsigned memory_type = 0;        // 0 for memory that the driver does not know
    unsigned is_managed = 0;
    int device = 0;

    bool is_on_gpu() const { return memory_type == cuda::memory_type_device || is_managed != 0; }
};

PointerFacts facts_of(const cuda::Driver* driver, const void* pointer) {
    const auto address = reinterpret_cast<std::uintptr_t>(pointer);
    PointerFacts facts;
    int keys[]{cuda::pointer_context, cuda::pointer_memory_type, cuda::pointer_is_managed, cuda::pointer_device};
    void* values[]{&facts.context, &facts.memory_type, &facts.is_managed, &facts.device};
    // It fails if the program has not initialised the driver.
    return driver != nullptr && driver->pointer_attributes.attempt(4, keys, values, address) == 0 ? facts
                                                                                                  : PointerFacts{};
}

// The null, legacy and per-thread streams belong to whichever context is current.
bool is_default(cuda::Handle stream) {
    return reinterpret_cast<std::uintptr_t>(stream) <= 2;
}

bool is_capturing(const cuda::Driver& driver, cuda::Handle stream) {
    int status = 0;
    const int code = driver.capture_status.attempt(stream, &status);
    // The legacy stream cannot be used while a stream that it would wait for is capturing.
    if (code != 0 && code != cuda::capture_implicit) throw cuda::DriverError("cuStreamIsCapturing", code);
    return code != 0 || status != 0;
}

}  // namespace

ContextScope::ContextScope(const GpuContext& context) : driver_(context.driver) {
    unsigned long long id = 0;
    driver_.context_id(context.handle, &id);
    constexpr int context_is_destroyed = 709;
    if (id != context.id) throw cuda::DriverError("cuCtxGetId", context_is_destroyed);
    driver_.push_context(context.handle);
    driver_.exchange_capture_mode.attempt(&capture_mode_);
}

ContextScope::~ContextScope() {
    driver_.exchange_capture_mode.attempt(&capture_mode_);
    cuda::Handle popped = nullptr;
    driver_.pop_context.attempt(&popped);
}

void GpuContext::transfer(void* to, const void* from, std::size_t bytes) const {
    const ContextScope scope(*this);
    // The driver may hold up the program's launches during a copy to pageable memory, so each piece is short.
    constexpr std::size_t piece = std::size_t{4} << 20;
    for (std::size_t done = 0; done < bytes; done += piece) {
        driver.copy(reinterpret_cast<std::uintptr_t>(to) + done, reinterpret_cast<std::uintptr_t>(from) + done,
                    std::min(piece, bytes - done), own_stream);
    }
    driver.synchronize_stream(own_stream);
}

void Source::copy_on_gpu(cuda::Address slot) const {
    const cuda::Driver& driver = context->driver;
    if (plan.axes == 0) return driver.copy(slot, reinterpret_cast<std::uintptr_t>(plan.source), plan.bytes, stream);
    plan.for_each_box(slot, [&](const cuda::BoxCopy& box) {
        // The driver limits a box's pitch, and so its width.
        if (box.height == 1) return driver.copy(box.to.address, box.from.address, box.width, stream);
        driver.copy_box(&box, stream);
    });
}

std::optional<ContextScope> Source::scope_unless_current() const {
    return is_context_current ? std::nullopt : std::optional<ContextScope>(std::in_place, *context);
}

Source GpuContexts::locate(std::string_view name, const warpglass_array& array) {
    const auto bad_input = [&](const std::string& cause) {
        return std::invalid_argument("cannot show '" + std::string(name) + "': " + cause);
    };
    const cuda::Driver* driver = array.memory == WARPGLASS_HOST_MEMORY ? nullptr : cuda::loaded_driver();
    const PointerFacts facts = facts_of(driver, array.data);
    const bool is_declared = array.memory == WARPGLASS_CUDA_MEMORY;
    if (is_declared && facts.memory_type == 0)
        throw bad_input("its pointer is not to memory that CUDA has allocated in this process");
    const bool is_for_gpu = is_declared || facts.is_on_gpu();
    Source source{.plan = CopyPlan(array, is_for_gpu), .stream = array.stream};
    if (!is_for_gpu) return source;

    // A copy that read outside CUDA's memory could take the program's context down with it.
    for (const std::byte* end : {source.plan.source, source.plan.last_byte()}) {
        if (array.rank > 0 && facts_of(driver, end).memory_type != facts.memory_type)
            throw bad_input("its shape and strides lead outside device memory");
    }
    cuda::Handle handle = facts.context;
    source.is_capturing = !is_default(source.stream) && is_capturing(*driver, source.stream);
    if (!is_default(source.stream) && !source.is_capturing) {
        driver->stream_context(source.stream, &handle);
    } else if (handle == nullptr) {
        handle = primary_context(*driver, facts.device);
    }
    source.context = &context_for(*driver, handle);
    const bool is_device_only = facts.memory_type == cuda::memory_type_device && facts.is_managed == 0;
    if (is_device_only && source.context->device != facts.device)
        throw bad_input("it is on CUDA device " + std::to_string(facts.device) + ", and its stream is on device " +
                        std::to_string(source.context->device));

    cuda::Handle current = nullptr;
    source.is_context_current = is_device_only && driver->current_context.attempt(&current) == 0 && current == handle;
    const std::optional<ContextScope> scope = source.scope_unless_current();
    source.is_capturing |= is_default(source.stream) && is_capturing(*driver, source.stream);
    if (source.is_capturing) return source;
    driver->stream_id(source.stream, &source.stream_id);
    source.is_open_to_host = !is_device_only && driver->query_stream.attempt(source.stream) == 0;
    return source;
}

cuda::Handle GpuContexts::create_stream(int device) {
    const cuda::Driver* driver = cuda::loaded_driver();
    if (driver == nullptr) throw std::invalid_argument("this process has not loaded the CUDA driver");
    const ContextScope scope(context_for(*driver, primary_context(*driver, device)));
    cuda::Handle stream = nullptr;
    driver->create_stream(&stream, cuda::stream_non_blocking);
    return stream;
}

cuda::Handle GpuContexts::primary_context(const cuda::Driver& driver, int device) {
    cuda::Handle& primary = primary_contexts_[device];
    if (primary == nullptr) driver.retain_primary_context(&primary, device);
    return primary;
}

GpuContext& GpuContexts::context_for(const cuda::Driver& driver, cuda::Handle handle) {
    GpuContext context{driver, handle, 0};
    driver.context_id(handle, &context.id);
    for (GpuContext& known : contexts_) {
        if (known.handle == handle && known.id == context.id) return known;
    }
    const ContextScope scope(context);
    driver.context_device(&context.device);
    driver.create_stream(&context.own_stream, cuda::stream_non_blocking);
    driver.device_id(&context.gpu.id, context.device);
    const auto attribute = [&](int key) {
        int value = 0;
        driver.device_attribute(&value, key, context.device);
        return value;
    };
    context.gpu.is_exclusive = attribute(cuda::device_compute_mode) != 0 ? 1 : 0;
    // The bus moves data on both edges of its clock. A card that shares the host's memory may report none.
    constexpr double slowest_bytes_per_second = 50e9;
    context.bytes_per_second = std::max(slowest_bytes_per_second, 2e3 * attribute(cuda::device_memory_kilohertz) *
                                                                      attribute(cuda::device_memory_bus_bits) / 8);
    return contexts_.emplace_back(context);
}

}  // namespace warpglass::client
