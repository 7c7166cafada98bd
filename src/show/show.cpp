// The C interface: one Client for the process, and no exception past this file.
#include "warpglass/show.h"

#include <atomic>

#include "show/client.hpp"

namespace warpglass::client {
namespace {

// It is never destroyed, since other threads may still call at exit.
std::atomic<Client*> process_client;
std::mutex start_mutex;
bool is_forked = false;
char chosen_viewer[sizeof "browser"];
thread_local std::string last_error;

// A forked child has no client thread and cannot use its parent's CUDA context, so it leaves that client alone.
const int fork_handlers = pthread_atfork(nullptr, nullptr, [] {
    new (&start_mutex) std::mutex;
    process_client = nullptr;
    is_forked = true;
    chosen_viewer[0] = 0;
});

Client& start_client(warpglass_settings given, bool is_explicit) {
    const std::lock_guard lock(start_mutex);
    const char* const named_viewer = given.viewer;
    // A start that only changes the pace must not open a viewer that an earlier one declined.
    if (named_viewer == nullptr && chosen_viewer[0] != 0) given.viewer = chosen_viewer;
    if (process_client == nullptr) {
        process_client = new Client(Settings(given, is_forked));
        std::atexit(warpglass_finish);
    } else if (is_explicit) {
        process_client.load()->start(Settings(given, is_forked));
    }
    if (named_viewer != nullptr) std::snprintf(chosen_viewer, sizeof chosen_viewer, "%s", named_viewer);
    return *process_client;
}

Client& the_client() {
    Client* client = process_client.load(std::memory_order_acquire);
    return client != nullptr ? *client : start_client({}, false);
}

// Handlers run in reverse order, so this one runs before that of a CUDA runtime which started after the client.
void finish_before_cuda() {
    static std::atomic<bool> is_registered;
    if (!is_registered && cuda::loaded_driver() != nullptr && !is_registered.exchange(true))
        std::atexit(warpglass_finish);
}

template <class Call>
warpglass_status guarded(Call call) {
    try {
        return call();
    } catch (const std::invalid_argument& error) {
        last_error = error.what();
        return WARPGLASS_BAD_INPUT;
    } catch (const std::exception& error) {
        last_error = error.what();
        return WARPGLASS_FAILED;
    }
}

template <class T>
T* not_null(T* pointer, const char* what) {
    if (pointer == nullptr) throw std::invalid_argument(std::string(what) + " is a null pointer");
    return pointer;
}

}  // namespace
}  // namespace warpglass::client

using namespace warpglass::client;
using warpglass::protocol::ControlKind;

warpglass_status warpglass_start(const warpglass_settings* settings) {
    return guarded([&] {
        start_client(settings != nullptr ? *settings : warpglass_settings{}, true);
        return WARPGLASS_OK;
    });
}

warpglass_status warpglass_show(const char* name, const warpglass_array* array, const warpglass_options* options) {
    return guarded([&] {
        const Request request(name, array, options);
        const warpglass_status status = the_client().show(request);
        if (status == WARPGLASS_OK && array->memory != WARPGLASS_HOST_MEMORY) finish_before_cuda();
        return status;
    });
}

warpglass_status warpglass_wants(const char* name, int is_number) {
    return guarded([&] { return the_client().wants(not_null(name, "the name"), is_number != 0); });
}

size_t warpglass_unfinished(const char* name) {
    Client* client = process_client;
    return client != nullptr && name != nullptr ? client->unfinished(name) : 0;
}

warpglass_status warpglass_slider(const char* name, double* value, double min, double max, int is_whole) {
    return guarded([&] {
        const ControlKind kind = is_whole != 0 ? ControlKind::whole_slider : ControlKind::slider;
        *value = the_client().control(not_null(name, "the name"), kind, *not_null(value, "the value"), min, max);
        return WARPGLASS_OK;
    });
}

warpglass_status warpglass_checkbox(const char* name, int* value) {
    return guarded([&] {
        const double initial = *not_null(value, "the value") != 0 ? 1 : 0;
        *value = the_client().control(not_null(name, "the name"), ControlKind::checkbox, initial, 0, 1) != 0;
        return WARPGLASS_OK;
    });
}

warpglass_status warpglass_button(const char* name, int* was_pressed) {
    return guarded([&] {
        int& result = *not_null(was_pressed, "the result");
        result = the_client().control(not_null(name, "the name"), ControlKind::button, 0, 0, 1) != 0;
        return WARPGLASS_OK;
    });
}

warpglass_status warpglass_sync(double seconds) {
    return guarded([&] { return the_client().sync(seconds); });
}

warpglass_status warpglass_wait(double seconds) {
    return guarded([&] { return the_client().wait(seconds); });
}

warpglass_status warpglass_screenshot(const char* path, int width, int height) {
    return guarded([&] {
        last_error = the_client().screenshot(not_null(path, "the path"), width, height);
        return last_error.empty() ? WARPGLASS_OK : WARPGLASS_FAILED;
    });
}

warpglass_status warpglass_get_figures(warpglass_figures* figures) {
    return guarded([&] {
        *not_null(figures, "the result") = the_client().figures();
        return WARPGLASS_OK;
    });
}

void warpglass_finish() {
    if (Client* client = process_client) client->finish();
}

const char* warpglass_error() {
    return last_error.c_str();
}
