#include "show/mapping.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>

namespace warpglass::client {
namespace {

std::size_t number_after(const char* path, std::string_view key, std::size_t otherwise) {
    std::ifstream file(path);
    for (std::string word; !key.empty() && file >> word && word != key;) {
    }
    std::size_t number = 0;
    return file >> number ? number : otherwise;
}

// Linux would grant more than this, and then kill the program or signal it.
std::size_t host_memory_limit() {
    constexpr std::size_t unlimited = std::size_t{1} << 50;
    const std::size_t container = number_after("/sys/fs/cgroup/memory.max", "", unlimited);
    const std::size_t used =
        number_after("/sys/fs/cgroup/memory.stat", "anon", 0) + number_after("/sys/fs/cgroup/memory.stat", "shmem", 0);
    const std::size_t available = std::min(number_after("/proc/meminfo", "MemAvailable:", unlimited) * 1024,
                                           container - std::min(container, used));
    rlimit file_size{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_FSIZE, &file_size);
    return std::min<std::size_t>(available / 2, file_size.rlim_cur);
}

}  // namespace

Descriptor create_host_memory(std::size_t bytes) {
    const std::string shortage = "there is no host memory for a copy of " + std::to_string(bytes) + " bytes";
    if (bytes > host_memory_limit()) throw std::runtime_error(shortage);
    Descriptor file(memfd_create("warpglass-slot", MFD_CLOEXEC | MFD_ALLOW_SEALING));
    require_success(file && ftruncate(file.get(), static_cast<off_t>(bytes)) == 0, shortage);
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
    void* data = mmap(nullptr, bytes, PROT_READ | (is_writable ? PROT_WRITE : 0), MAP_SHARED, file.get(), 0);
    require_success(data != MAP_FAILED, "cannot map a slot of " + std::to_string(bytes) + " bytes");
    madvise(data, bytes, MADV_DONTFORK);
    data_ = static_cast<std::byte*>(data);
}

HostMapping::~HostMapping() {
    munmap(data_, bytes_);
}

DeviceMapping::DeviceMapping(const cuda::Driver& driver, int device, std::size_t bytes, Descriptor& exported)
    : DeviceMapping(driver, bytes) {
    cuda::AllocationProperties properties;
    properties.location.device = device;
    std::size_t granule = 0;
    driver.granularity(&granule, &properties, 0);
    bytes_ = (bytes + granule - 1) / granule * granule;
    cuda::Allocation allocation = 0;
    driver.create(&allocation, bytes_, &properties, 0);
    map(device, allocation);
    int number = -1;
    driver.export_allocation(&number, allocation, cuda::handle_type_descriptor, 0);
    exported = Descriptor(number);
    fcntl(number, F_SETFD, FD_CLOEXEC);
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
