// The C interface: one Client for the process, and no exception past this file.
#include "warpglass/show.h"

#include <atomic>

#include "show/client.hpp"
#include "show/plain_text.hpp"

namespace warpglass::client {
namespace {

// It is never destroyed, since other threads may still call at exit. It is null while watching is off.
std::atomic<Client*> process_client;
std::atomic<bool> has_started;
std::mutex start_mutex;
bool is_forked = false;
char chosen_viewer[sizeof "browser"];
thread_local std::string last_error;

// A forked child has no client thread and cannot use its parent's CUDA context, so it leaves that client alone.
const int fork_handlers = pthread_atfork(nullptr, nullptr, [] {
    new (&start_mutex) std::mutex;
    is_forked = true;
    if (std::string_view(chosen_viewer) != "off") chosen_viewer[0] = 0;
    process_client = nullptr;
    has_started = false;
});

void start_client(warpglass_settings given, bool is_explicit) {
    const std::lock_guard lock(start_mutex);
    if (has_started && !is_explicit) return;
    const char* const named_viewer = given.viewer;
    // A start that only changes the pace must not open a viewer that an earlier one declined.
    if (named_viewer == nullptr && chosen_viewer[0] != 0) given.viewer = chosen_viewer;
    const Settings settings(given, is_forked);
    if (settings.viewer == ViewerKind::off) {
        if (Client* client = process_client.exchange(nullptr)) client->finish();
    } else if (process_client == nullptr) {
        process_client = new Client(settings);
        std::atexit(warpglass_finish);
    } else {
        process_client.load()->start(settings);
    }
    if (named_viewer != nullptr) std::snprintf(chosen_viewer, sizeof chosen_viewer, "%s", named_viewer);
    has_started = true;
}

Client* the_client() {
    if (!has_started.load(std::memory_order_acquire)) start_client({}, false);
    return process_client.load(std::memory_order_acquire);
}

double control(const char* name, protocol::ControlKind kind, double initial, double min, double max) {
    if (name == nullptr) throw std::invalid_argument("the name is a null pointer");
    Client* client = the_client();
    if (client != nullptr) return client->control(name, kind, initial, min, max);
    // With watching off, controls still give the same values and refuse the same mistakes.
    thread_local Controls unwatched;
    return unwatched.read(name, kind, initial, min, max).value_or(initial);
}

// Handlers run in reverse order, so this one runs before that of a CUDA runtime which started after the client.
void finish_before_cuda() {
    static std::atomic<bool> is_registered;
    if (!is_registered && cuda::loaded_driver() != nullptr && !is_registered.exchange(true))
        std::atexit(warpglass_finish);
}

// An exception that nothing catches runs no handlers of the exit, and a find would then not be saved.
void finish_at_terminate() {
    static const std::terminate_handler earlier = std::set_terminate([] {
        if (std::current_exception()) warpglass_finish();
        earlier();
    });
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

warpglass_status continue_film(const char* path, protocol::Screenshot::Purpose purpose) {
    return guarded([&] {
        not_null(path, "the path");
        Client* client = the_client();
        last_error = client != nullptr ? client->continue_film(path, purpose) : "the viewer is off";
        return last_error.empty() ? WARPGLASS_OK : WARPGLASS_FAILED;
    });
}

}  // namespace

Client* running_client() {
    return process_client;
}

}  // namespace warpglass::client

using namespace warpglass::client;
using warpglass::protocol::ControlKind;

warpglass_status warpglass_start(const warpglass_settings* settings) {
    return guarded([&] {
        start_client(settings != nullptr ? *settings : warpglass_settings{}, true);
        return WARPGLASS_OK;
    });
}

int warpglass_is_off() {
    return has_started && process_client == nullptr ? 1 : 0;
}

warpglass_status warpglass_show(const char* name, const warpglass_array* array, const warpglass_options* options) {
    return guarded([&] {
        const Request request(name, array, options);
        Client* client = the_client();
        if ((request.flags & WARPGLASS_CHECK_ONLY) != 0) {
            if (client != nullptr) client->count_check(request);
            return WARPGLASS_SKIPPED;
        }
        const warpglass_status status = client != nullptr ? client->show(request) : WARPGLASS_SKIPPED;
        if (request.keep > 0) finish_at_terminate();
        if (status != WARPGLASS_SKIPPED && array->memory != WARPGLASS_HOST_MEMORY) finish_before_cuda();
        return status;
    });
}

warpglass_status warpglass_step(int64_t step) {
    return guarded([&] {
        if (step < -warpglass::protocol::max_step || step > warpglass::protocol::max_step)
            throw std::invalid_argument("a step cannot be " + std::to_string(step) + ": it must be within 2^53 of 0");
        if (Client* client = the_client()) client->step(step);
        return WARPGLASS_OK;
    });
}

warpglass_status warpglass_remove(const char* name) {
    return guarded([&] {
        not_null(name, "the name");
        if (Client* client = process_client) client->remove(name);
        return WARPGLASS_OK;
    });
}

warpglass_status warpglass_clear() {
    return guarded([&] {
        if (Client* client = process_client) client->clear();
        return WARPGLASS_OK;
    });
}

void warpglass_renew_allowance() {
    if (Client* client = process_client) client->renew_allowance();
}

warpglass_status warpglass_create_stream(int device, void** stream) {
    return guarded([&] {
        Client* client = the_client();
        *not_null(stream, "the result") = client != nullptr ? client->create_stream(device) : nullptr;
        return client != nullptr ? WARPGLASS_OK : WARPGLASS_SKIPPED;
    });
}

warpglass_status warpglass_wants(const char* name) {
    return guarded([&] {
        not_null(name, "the name");
        Client* client = the_client();
        return client != nullptr ? client->wants(name) : WARPGLASS_SKIPPED;
    });
}

warpglass_status warpglass_slider(const char* name, double* value, double min, double max, int is_whole) {
    return guarded([&] {
        const ControlKind kind = is_whole != 0 ? ControlKind::whole_slider : ControlKind::slider;
        *value = control(name, kind, *not_null(value, "the value"), min, max);
        return WARPGLASS_OK;
    });
}

warpglass_status warpglass_checkbox(const char* name, int* value) {
    return guarded([&] {
        const double initial = *not_null(value, "the value") != 0 ? 1 : 0;
        *value = control(name, ControlKind::checkbox, initial, 0, 1) != 0;
        return WARPGLASS_OK;
    });
}

warpglass_status warpglass_button(const char* name, int* was_pressed) {
    return guarded([&] {
        int& result = *not_null(was_pressed, "the result");
        result = control(name, ControlKind::button, 0, 0, 1) != 0;
        return WARPGLASS_OK;
    });
}

warpglass_status warpglass_sync(double seconds) {
    return guarded([&] {
        Client* client = the_client();
        return client != nullptr ? client->sync(seconds) : WARPGLASS_OK;
    });
}

warpglass_status warpglass_wait(double seconds) {
    return guarded([&] {
        Client* client = the_client();
        return client != nullptr ? client->wait(seconds) : WARPGLASS_OK;
    });
}

warpglass_status warpglass_screenshot(const char* path, int width, int height) {
    const warpglass_picture picture{width, height, nullptr, nullptr, 0};
    return warpglass_save_picture(path, &picture);
}

warpglass_status warpglass_save_picture(const char* path, const warpglass_picture* picture) {
    return guarded([&] {
        not_null(path, "the path");
        Client* client = the_client();
        last_error = client != nullptr ? client->screenshot(path, picture != nullptr ? *picture : warpglass_picture{})
                                       : "the viewer is off";
        if (client == nullptr) print_line("there is no screenshot '" + std::string(path) + "': " + last_error);
        return last_error.empty() ? WARPGLASS_OK : WARPGLASS_FAILED;
    });
}

warpglass_status warpglass_start_film(const char* path, const warpglass_picture* picture, int frames_per_second) {
    return guarded([&] {
        not_null(path, "the path");
        if (Client* client = the_client()) {
            client->start_film(path, picture != nullptr ? *picture : warpglass_picture{}, frames_per_second);
            return WARPGLASS_OK;
        }
        last_error = "the viewer is off";
        print_line("there is no film '" + std::string(path) + "': " + last_error);
        return WARPGLASS_FAILED;
    });
}

warpglass_status warpglass_add_frame(const char* path) {
    return continue_film(path, warpglass::protocol::Screenshot::Purpose::film_frame);
}

warpglass_status warpglass_finish_film(const char* path) {
    return continue_film(path, warpglass::protocol::Screenshot::Purpose::film_end);
}

warpglass_status warpglass_get_camera(const char* name, const warpglass_pose* pose, warpglass_camera* camera) {
    return guarded([&] {
        not_null(name, "the name");
        Client* client = the_client();
        thread_local TileInputs unwatched;
        *not_null(camera, "the result") = client != nullptr ? client->camera(name, pose) : unwatched.camera(name, pose);
        return WARPGLASS_OK;
    });
}

warpglass_status warpglass_get_click(const char* name, warpglass_click* click) {
    return guarded([&] {
        require_name(not_null(name, "the name"));
        not_null(click, "the result");
        Client* client = the_client();
        const std::optional<warpglass_click> next = client != nullptr ? client->click(name) : std::nullopt;
        if (next) *click = *next;
        return next ? WARPGLASS_OK : WARPGLASS_SKIPPED;
    });
}

warpglass_status warpglass_first_not_finite(int waits, warpglass_found* found) {
    return guarded([&] {
        not_null(found, "the result");
        Client* client = process_client;
        const auto first = client != nullptr ? client->first_not_finite(waits != 0) : std::nullopt;
        if (!first) return WARPGLASS_SKIPPED;
        *found = {{}, {}, first->step, {}, static_cast<std::int32_t>(first->rank), first->value};
        first->name.view().copy(found->name, sizeof found->name - 1);
        first->within.view().copy(found->within, sizeof found->within - 1);
        std::ranges::copy(first->index, found->index);
        return WARPGLASS_OK;
    });
}

warpglass_status warpglass_save(const char* path) {
    return guarded([&] {
        not_null(path, "the path");
        Client* client = the_client();
        last_error = client != nullptr ? client->save(path) : "the viewer is off";
        if (!last_error.empty()) print_line("the run is not saved as '" + std::string(path) + "': " + last_error);
        return last_error.empty() ? WARPGLASS_OK : WARPGLASS_FAILED;
    });
}

warpglass_status warpglass_get_figures(warpglass_figures* figures) {
    return guarded([&] {
        Client* client = the_client();
        *not_null(figures, "the result") = client != nullptr ? client->figures() : warpglass_figures{};
        return WARPGLASS_OK;
    });
}

void warpglass_finish() {
    if (Client* client = process_client) client->finish();
}

const char* warpglass_error() {
    return last_error.c_str();
}
