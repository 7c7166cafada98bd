#include "show/descriptor.hpp"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <mutex>
#include <set>
#include <system_error>

namespace warpglass::client {
namespace {

struct OpenDescriptors {
    std::mutex mutex;
    std::set<int> numbers;
};

// It is never destroyed, because owners may outlive any static object.
OpenDescriptors& open_descriptors() {
    static OpenDescriptors* const all = [] {
        pthread_atfork([] { open_descriptors().mutex.lock(); }, [] { open_descriptors().mutex.unlock(); },
                       [] {
                           for (const int number : std::exchange(open_descriptors().numbers, {})) close(number);
                           open_descriptors().mutex.unlock();
                       });
        return new OpenDescriptors;
    }();
    return *all;
}

}  // namespace

Descriptor::Descriptor(int number) : number_(number) {
    if (number < 0) return;
    const std::lock_guard lock(open_descriptors().mutex);
    open_descriptors().numbers.insert(number);
}

Descriptor::~Descriptor() {
    if (number_ < 0) return;
    const std::lock_guard lock(open_descriptors().mutex);
    if (open_descriptors().numbers.erase(number_) != 0) close(number_);
}

Descriptor spare_descriptor(int number) {
    require_success(number >= 0, "cannot open a descriptor for a copy");
    Descriptor taken(number);
    rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_NOFILE, &limit);
    // The system gives the lowest free number, so all below it are in use.
    if (static_cast<rlim_t>(number) > limit.rlim_cur - limit.rlim_cur / 8)
        throw std::runtime_error("the program is near its limit on open files");
    return taken;
}

void require_success(bool has_succeeded, const std::string& action) {
    if (!has_succeeded) throw std::system_error(errno, std::generic_category(), action);
}

}  // namespace warpglass::client
