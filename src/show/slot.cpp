#include "show/slot.hpp"

#include <fcntl.h>

#include <atomic>
#include <bit>
#include <utility>

namespace warpglass::client {
namespace {

constexpr std::size_t least_slot_bytes = std::size_t{64} << 10;
constexpr std::size_t device_granule = std::size_t{2} << 20;
constexpr std::size_t device_bytes_left_free = std::size_t{256} << 20;

std::atomic<std::uint64_t> last_allocation_id;

// A little more, so that an array that grows slowly keeps its slots. Pinned ones are the dearest to replace.
std::size_t with_room(std::size_t bytes, Slot::Memory memory) {
    const std::size_t step =
        std::max(least_slot_bytes, std::bit_floor(bytes) / (memory == Slot::Memory::pinned ? 4 : 16));
    return (bytes + step - 1) / step * step;
}

}  // namespace

// Delegating lets the destructor undo the steps before a failure.
Slot::Slot(Place place, std::size_t bytes) : Slot(place, with_room(bytes, place.memory), ++last_allocation_id) {
    if (place.memory == Memory::shared) {
        file_ = create_host_memory(bytes_);
        host_.emplace(file_, bytes_, true);
    } else if (!is_on_gpu()) {
        host_.emplace(bytes_);
    }
    if (place.context == nullptr) return;

    const cuda::Driver& driver = place.context->driver;
    const ContextScope scope(*place.context);
    if (is_on_gpu()) {
        std::size_t free = 0, total = 0;
        driver.memory_info(&free, &total);
        if (free < bytes_ + device_bytes_left_free) throw std::runtime_error("the GPU has no memory to spare");
        device_ = std::make_shared<DeviceMapping>(driver, place.context->device, bytes_);
        // A large allocation is not shared, since one small slot would keep all of it from being freed.
        if (bytes_ >= device_granule) bytes_ = device_->bytes();
        room_after_ = device_->bytes() - bytes_;
    } else {
        driver.register_host(host_->data(), bytes_, cuda::register_portable | cuda::register_for_kernels);
        is_registered_ = true;
    }
}

Slot::Slot(Slot& previous, std::size_t bytes)
    : Slot(previous.place_, with_room(bytes, Memory::device), previous.allocation_id_) {
    device_ = previous.device_;
    offset_ = previous.offset_ + previous.bytes_;
    room_after_ = std::exchange(previous.room_after_, 0) - bytes_;
}

Slot::~Slot() {
    if (place_.context == nullptr) return;
    try {
        const ContextScope scope(*place_.context);
        device_.reset();
        if (is_registered_) place_.context->driver.unregister_host(host_->data());
    } catch (const std::exception&) {
        // The context has gone, and its registrations with it.
    }
}

bool Slot::suits(Place place, std::size_t bytes) const {
    return place == place_ && bytes <= bytes_ && bytes_ <= std::max(least_slot_bytes, 3 * bytes);
}

bool Slot::has_room_after(Place place, std::size_t bytes) const {
    return place == place_ && with_room(bytes, place.memory) <= room_after_;
}

void Slot::fill(const Source& source) {
    if (source.context == nullptr) return source.plan.copy_on_host(host_data());
    source.copy_on_gpu(is_on_gpu() ? device_address() : reinterpret_cast<std::uintptr_t>(host_data()));
}

void Slot::fill_from(const Slot& other, std::size_t bytes) {
    if (!other.is_on_gpu()) {
        std::memcpy(host_data(), other.host_data(), bytes);
        return;
    }
    other.place_.context->transfer(host_data(), reinterpret_cast<const void*>(other.device_address()), bytes);
}

std::byte* Slot::address_for_kernels() const {
    if (place_.context == nullptr) return host_data();
    const ContextScope scope(*place_.context);
    cuda::Address address = 0;
    place_.context->driver.host_address(&address, host_data(), 0);
    return reinterpret_cast<std::byte*>(address);
}

Descriptor Slot::share() const {
    if (!is_on_gpu()) return spare_descriptor(fcntl(file_.get(), F_DUPFD_CLOEXEC, 0));
    const ContextScope scope(*place_.context);
    return device_->share();
}

}  // namespace warpglass::client
