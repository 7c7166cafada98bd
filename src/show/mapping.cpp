#include "show/mapping.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/control_groups.hpp"

namespace warpglass::client {
namespace {

rlim_t limit_on(int resource) {
    rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(resource, &limit);
    return limit.rlim_cur;
}

std::string shortage_of(std::size_t bytes) {
    return "there is no host memory for a copy of " + std::to_string(bytes) + " bytes";
}

}  // namespace

// Linux would grant more than this, and then kill the program or signal it.
std::size_t host_memory_limit() {
    return platform::available_memory() / 2;
}

Descriptor create_host_memory(std::size_t bytes) {
    const std::string shortage = shortage_of(bytes);
    if (bytes > host_memory_limit() || bytes > limit_on(RLIMIT_FSIZE)) throw std::runtime_error(shortage);
    Descriptor file = spare_descriptor(memfd_create("warpglass-slot", MFD_CLOEXEC | MFD_ALLOW_SEALING));
    require_success(ftruncate(file.get(), static_cast<off_t>(bytes)) == 0, shortage);
    // A signal or an old kernel only leaves the pages to be allocated when they are written.
    require_success(fallocate(file.get(), 0, 0, static_cast<off_t>(bytes)) == 0 || (errno != ENOSPC && errno != ENOMEM),
                    shortage);
    require_success(fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) == 0, "cannot seal a slot");
    return file;
}

HostMapping::HostMapping(const Descriptor& file, std::size_t bytes, bool is_writable) : bytes_(bytes) {
    const int seals = fcntl(file.get(), F_GET_SEALS);
    if (seals < 0 || (seals & F_SEAL_SHRINK) == 0) throw std::runtime_error("a slot is not sealed against shrinking");
    struct stat facts {};
    if (fstat(file.get(), &facts) != 0 || static_cast<std::size_t>(facts.st_size) < bytes)
        throw std::runtime_error("a slot is smaller than the " + std::to_string(bytes) + " bytes that it claims");
    map(file.get(), PROT_READ | (is_writable ? PROT_WRITE : 0), MAP_SHARED);
}

HostMapping::HostMapping(std::size_t bytes) : bytes_(bytes) {
    if (bytes > host_memory_limit()) throw std::runtime_error(shortage_of(bytes));
    map(-1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS);
}

void HostMapping::map(int file, int protection, int flags) {
    void* data = mmap(nullptr, bytes_, protection, flags, file, 0);
    require_success(data != MAP_FAILED, shortage_of(bytes_));
    madvise(data, bytes_, MADV_DONTFORK);
    madvise(data, bytes_, MADV_HUGEPAGE);
    data_ = static_cast<std::byte*>(data);
}

HostMapping::~HostMapping() {
    munmap(data_, bytes_);
}

DeviceMapping::DeviceMapping(const cuda::Driver& driver, int device, std::size_t bytes) : DeviceMapping(driver, bytes) {
    cuda::AllocationProperties properties;
    properties.location.device = device;
    std::size_t granule = 0;
    driver.granularity(&granule, &properties, 0);
    bytes_ = (bytes + granule - 1) / granule * granule;
    cuda::Allocation allocation = 0;
    driver.create(&allocation, bytes_, &properties, 0);
    map(device, allocation);
}

Descriptor DeviceMapping::share() const {
    int number = -1;
    driver_.export_allocation(&number, allocation_.value(), cuda::handle_type_descriptor, 0);
    fcntl(number, F_SETFD, FD_CLOEXEC);
    return spare_descriptor(number);
}

DeviceMapping::DeviceMapping(const cuda::Driver& driver, int device, const Descriptor& imported, std::size_t bytes)
    : DeviceMapping(driver, bytes) {
    cuda::Allocation allocation = 0;
    driver.import_allocation(&allocation, reinterpret_cast<void*>(static_cast<std::intptr_t>(imported.get())),
                             cuda::handle_type_descriptor);
    // The driver refuses to map more than the allocation holds.
    map(device, allocation);
}

void DeviceMapping::map(int device, cuda::Allocation allocation) {
    allocation_ = allocation;
    cuda::Address address = 0;
    driver_.reserve(&address, bytes_, 0, 0, 0);
    address_ = address;
    driver_.map(address_, bytes_, 0, allocation, 0);
    is_mapped_ = true;
    const cuda::Access access{{.device = device}, cuda::access_read_write};
    driver_.set_access(address_, bytes_, &access, 1);
}

void DeviceMapping::release() noexcept {
    if (is_mapped_) driver_.unmap.attempt(address_, bytes_);
    if (address_ != 0) driver_.free_addresses.attempt(address_, bytes_);
    if (allocation_) driver_.release.attempt(*allocation_);
}

}  // namespace warpglass::client
