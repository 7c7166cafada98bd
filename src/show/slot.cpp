#include "show/slot.hpp"

#include <atomic>
#include <bit>

#include "show/gather_kernel.hpp"

namespace warpglass::client {
namespace {

constexpr std::size_t host_granule = std::size_t{64} << 10;
constexpr std::size_t device_granule = std::size_t{2} << 20;
constexpr std::size_t device_bytes_left_free = std::size_t{256} << 20;

std::atomic<std::uint64_t> last_slot_id;

// Up to a sixteenth more, so that an array that grows slowly keeps its slots.
std::size_t with_room(std::size_t bytes) {
    const std::size_t step = std::max(host_granule, std::bit_floor(bytes) / 16);
    return (bytes + step - 1) / step * step;
}

void launch_gather(const Source& source, cuda::Address slot) {
    GpuContext& context = *source.context;
    if (context.gather == nullptr) {
        cuda::Handle module = nullptr;
        context.driver.load_module(&module, gather_ptx);
        context.driver.module_function(&context.gather, module, gather_name);
    }
    GatherArguments arguments(source.plan, slot);
    constexpr unsigned threads = 256;
    const auto blocks =
        static_cast<unsigned>(std::min<std::uint64_t>((arguments.words + threads - 1) / threads, 65535));
    void* parameters[]{&arguments};
    context.driver.launch(context.gather, blocks, 1, 1, threads, 1, 1, 0, source.stream, parameters, nullptr);
}

}  // namespace

// Delegating lets the destructor undo the steps before a failure.
Slot::Slot(Place place, std::size_t bytes) : Slot(place, with_room(bytes), ++last_slot_id) {
    if (!place.is_on_gpu) {
        descriptor_ = create_host_memory(bytes_);
        host_.emplace(descriptor_, bytes_, true);
    }
    if (place.context == nullptr) return;

    const cuda::Driver& driver = place.context->driver;
    const ContextScope scope(*place.context);
    event_.emplace(*place.context);
    if (place.is_on_gpu) {
        std::size_t free = 0, total = 0;
        driver.memory_info(&free, &total);
        if (free < bytes_ + device_bytes_left_free) throw std::runtime_error("the GPU has no memory to spare");
        device_.emplace(driver, place.context->device, bytes_, descriptor_);
        bytes_ = device_->bytes();
        address_ = device_->address();
    } else {
        driver.register_host(host_->data(), bytes_, cuda::register_device_map);
        is_pinned_ = true;
        driver.address_of_host(&address_, host_->data(), 0);
    }
}

Slot::~Slot() {
    if (place_.context == nullptr) return;
    try {
        const ContextScope scope(*place_.context);
        device_.reset();
        if (is_pinned_) place_.context->driver.unregister_host(host_->data());
    } catch (const std::exception&) {
        // The context has gone, and its registrations with it.
    }
}

bool Slot::suits(Place place, std::size_t bytes) const {
    return place == place_ && bytes <= bytes_ && bytes_ <= std::max(device_granule, 3 * bytes);
}

void Slot::fill(const Source& source) {
    const CopyPlan& plan = source.plan;
    if (source.context == nullptr) return plan.copy_on_host(host_->data());

    const cuda::Driver& driver = source.context->driver;
    const ContextScope scope(*source.context);
    event_->order_before(source.stream);
    const auto from = reinterpret_cast<std::uintptr_t>(plan.source);
    if (plan.axes > 0) {
        launch_gather(source, address_);
    } else if (place_.is_on_gpu) {
        driver.copy_on_device(address_, from, plan.bytes, source.stream);
    } else {
        driver.copy_to_host(host_->data(), from, plan.bytes, source.stream);
    }
    event_->record(source.stream);
}

std::unique_ptr<Slot> Slot::copy_to_host() const {
    auto copy = std::make_unique<Slot>(Place{}, bytes_);
    if (host_) {
        std::memcpy(copy->host_data(), host_->data(), bytes_);
        return copy;
    }
    const cuda::Driver& driver = place_.context->driver;
    const ContextScope scope(*place_.context);
    cuda::Handle stream = nullptr;
    driver.create_stream(&stream, cuda::stream_non_blocking);
    int code = driver.copy_to_host.attempt(copy->host_data(), address_, bytes_, stream);
    if (code == 0) code = driver.synchronize_stream.attempt(stream);
    driver.destroy_stream.attempt(stream);
    if (code != 0) throw cuda::DriverError("cuMemcpyDtoHAsync", code);
    return copy;
}

}  // namespace warpglass::client
