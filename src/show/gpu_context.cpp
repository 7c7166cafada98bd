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

PointerFacts facts_of(const cuda::Driver* driver, std::uintptr_t address) {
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

CopyEvent::CopyEvent(const GpuContext& context) : context_(context) {
    context.driver.create_event(&handle_, cuda::event_disable_timing);
}

CopyEvent::~CopyEvent() {
    try {
        const ContextScope scope(context_);
        context_.driver.destroy_event(handle_);
    } catch (const std::exception&) {
        // The event has gone with its context.
    }
}

void CopyEvent::record(cuda::Handle stream) {
    state_ = State::failed;
    context_.driver.record_event(handle_, stream);
    state_ = State::running;
}

void CopyEvent::order_before(cuda::Handle stream) const {
    if (state_ == State::running) context_.driver.wait_for_event(stream, handle_, 0);
}

CopyEvent::State CopyEvent::query() noexcept {
    if (state_ != State::running) return state_;
    try {
        const ContextScope scope(context_);
        const int code = context_.driver.query_event.attempt(handle_);
        state_ = code == 0 ? State::finished : code == cuda::not_ready ? State::running : State::failed;
    } catch (const std::exception&) {
        state_ = State::failed;
    }
    return state_;
}

Source GpuContexts::locate(std::string_view name, const warpglass_array& array) {
    Source source{.plan = CopyPlan(array), .stream = array.stream};
    if (array.memory == WARPGLASS_HOST_MEMORY) return source;
    const auto bad_input = [&](const std::string& cause) {
        return std::invalid_argument("cannot show '" + std::string(name) + "': " + cause);
    };
    const cuda::Driver* driver = cuda::loaded_driver();
    const PointerFacts facts = facts_of(driver, reinterpret_cast<std::uintptr_t>(array.data));
    if (!facts.is_on_gpu()) {
        if (array.memory == WARPGLASS_CUDA_MEMORY && facts.memory_type == 0)
            throw bad_input("its pointer is not to memory that CUDA has allocated in this process");
        return source;
    }
    // A kernel that read outside device memory would take the program's context down with it.
    const auto [lowest, highest] = source.plan.extent();
    if (!facts_of(driver, lowest).is_on_gpu() || !facts_of(driver, highest).is_on_gpu())
        throw bad_input("its shape and strides lead outside device memory");

    cuda::Handle handle = facts.context;
    if (!is_default(source.stream)) {
        source.is_capturing = is_capturing(*driver, source.stream);
        if (source.is_capturing) return source;
        driver->stream_context(source.stream, &handle);
    } else if (handle == nullptr) {
        cuda::Handle& primary = primary_contexts_[facts.device];
        if (primary == nullptr) driver->retain_primary_context(&primary, facts.device);
        handle = primary;
    }
    source.context = &context_for(*driver, handle);
    if (source.context->device != facts.device && facts.is_managed == 0)
        throw bad_input("it is on CUDA device " + std::to_string(facts.device) + ", and its stream is on device " +
                        std::to_string(source.context->device));
    if (is_default(source.stream)) {
        const ContextScope scope(*source.context);
        source.is_capturing = is_capturing(*driver, source.stream);
    }
    return source;
}

GpuContext& GpuContexts::context_for(const cuda::Driver& driver, cuda::Handle handle) {
    GpuContext context{driver, handle, 0};
    driver.context_id(handle, &context.id);
    for (GpuContext& known : contexts_) {
        if (known.handle == handle && known.id == context.id) return known;
    }
    const ContextScope scope(context);
    driver.context_device(&context.device);
    driver.device_id(&context.gpu, context.device);
    return contexts_.emplace_back(context);
}

}  // namespace warpglass::client
