#include "python/owners.hpp"

#include "show/client.hpp"

namespace warpglass::python {
namespace {

// Past this, memory from a framework's own pool is left to that pool, so that watching cannot exhaust it. A pool frees
// in the order of the stream that allocated, which is nearly always the one that copies.
constexpr std::size_t most_pooled_bytes = std::size_t{256} << 20;

struct Owners {
    struct Held {
        client::Client* client;
        std::uint64_t call;
        Reference owner;
        std::size_t pooled_bytes;
    };

    std::mutex mutex;
    std::deque<Held> held;  // the oldest first
    std::size_t pooled_bytes = 0;
};

// Neither the end of the process nor a forked child may free a device array.
Owners* owners = new Owners;
const int fork_handler = pthread_atfork(nullptr, nullptr, [] { owners = new Owners; });

}  // namespace

void hold(Reference owner, std::size_t pooled_bytes) try {
    client::Client* client = client::running_client();
    if (client == nullptr) return;
    const std::lock_guard lock(owners->mutex);
    if (owners->pooled_bytes + pooled_bytes > most_pooled_bytes) return;
    const std::uint64_t call = client->last_call();
    owners->held.emplace_back() = {client, call, std::move(owner), pooled_bytes};
    owners->pooled_bytes += pooled_bytes;
} catch (const std::bad_alloc&) {
    static_cast<void>(owner.release());  // A leak is safer than a free beneath the copy.
}

void release_finished() try {
    // An owner's end may run any Python code, so it comes after the lock's.
    std::vector<Reference> released;
    const std::lock_guard lock(owners->mutex);
    std::deque<Owners::Held>& held = owners->held;
    if (held.empty()) return;
    client::Client* const client = held.front().client;
    const std::uint64_t finished = client->last_finished_call();
    for (; !held.empty() && held.front().client == client && held.front().call <= finished; held.pop_front()) {
        released.push_back(std::move(held.front().owner));
        owners->pooled_bytes -= held.front().pooled_bytes;
    }
} catch (const std::bad_alloc&) {  // The rest go the next time.
}

}  // namespace warpglass::python

using namespace warpglass::python;

void warpglass_python_hold(PyObject* owner, std::size_t pooled_bytes) {
    release_finished();
    Py_IncRef(owner);
    hold(Reference(owner), pooled_bytes);
}

void warpglass_python_release() {
    release_finished();
}

// A loop lets go by itself. Another thread would slow it, by handing the GIL back and forth.
void warpglass_python_await_old_owner() {
    for (std::uint64_t last_oldest = 0;; std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
        const std::lock_guard lock(owners->mutex);
        const std::uint64_t oldest = owners->held.empty() ? 0 : owners->held.front().call;
        if (oldest != 0 && oldest == last_oldest) return;
        last_oldest = oldest;
    }
}
