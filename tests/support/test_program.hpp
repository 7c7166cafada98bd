#pragma once

#include <thread>

#include "core/array_view.hpp"
#include "core/stopwatch.hpp"
#include "show/client.hpp"
#include "support/scratch_folder.hpp"

namespace warpglass {

// Calls it until it holds, and returns false if it never does.
template <class Condition>
bool eventually(Condition condition) {
    for (const Stopwatch clock; clock.milliseconds() < 30'000;) {
        if (condition()) return true;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return false;
}

inline warpglass_array shown(const ArrayView& view, void* stream = nullptr) {
    return {view.data, static_cast<std::int32_t>(view.type), view.rank, view.shape, view.strides, stream, 0};
}

// A program's end in this process, in a folder of its own. It starts no viewer.
class TestProgram {
public:
    explicit TestProgram(double stall_seconds = 60) {
        setenv("WARPGLASS_RUNTIME_DIR", (folder_ / "programs").c_str(), 1);
        warpglass_settings settings{};
        settings.viewer = "none";
        settings.name = "tested";
        client.emplace(client::Settings(settings, false), stall_seconds);
    }
    ~TestProgram() { unsetenv("WARPGLASS_RUNTIME_DIR"); }
    TestProgram(const TestProgram&) = delete;
    TestProgram& operator=(const TestProgram&) = delete;

    warpglass_status show(const char* name, const warpglass_array& array, const warpglass_options& options = {}) {
        return client->show({name, &array, &options});
    }
    warpglass_status show_always(const char* name, const warpglass_array& array, warpglass_options options = {}) {
        options.flags |= WARPGLASS_ALWAYS;
        return show(name, array, options);
    }
    // The call claims to have taken this long, which uses up the allowance for copies without the wait.
    warpglass_status show_slowly(const char* name, const warpglass_array& array, double seconds) {
        warpglass_options options{};
        options.call_time = protocol::now() - seconds;
        return show(name, array, options);
    }
    std::uint64_t held_bytes() { return client->figures().device_bytes + client->figures().host_bytes; }

private:
    ScratchFolder folder_;

public:
    std::optional<client::Client> client;
};

}  // namespace warpglass
