#include "app/commands.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstdlib>

#include "core/error_text.hpp"
#include "core/input_error.hpp"
#include "platform/log.hpp"

namespace warpglass {
namespace {

volatile std::sig_atomic_t signal_arrived = 0;

void catch_signals() {
    signal_arrived = 0;
    struct sigaction action {};
    action.sa_handler = [](int /*signal*/) { signal_arrived = 1; };
    action.sa_flags = SA_RESETHAND | SA_RESTART;  // a second Ctrl+C kills
    sigaction(SIGINT, &action, nullptr);
    // A terminal that closes, and `timeout`, send theirs twice.
    action.sa_flags = SA_RESTART;
    sigaction(SIGTERM, &action, nullptr);
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, nullptr);  // unless under nohup
}

void dispatch(const Options& options) {
    switch (options.command) {
        case Command::render: return run_render(options);
        case Command::attach: return run_attach(options);
        case Command::serve: return run_serve(options);
        case Command::bench: return run_bench(options);
        case Command::window: return run_window(options);
        case Command::doctor: return run_doctor(options);
        case Command::list: return run_list(options);
    }
}

}  // namespace

void exit_if_cuda_is_lost(const std::exception& error) {
    if (!is_sticky(error)) return;
    fmt::print(stderr, "warpglass: {}\nCUDA is lost until the program restarts; --backend cpu runs without it.\n",
               error.what());
    std::fflush(nullptr);
    std::_Exit(1);
}

bool interrupted() {
    return signal_arrived != 0;
}

int run(int argc, const char* const* argv, std::span<const SceneInfo> scenes) {
    try {
        catch_signals();
        if (const std::optional<Options> options = parse_options(argc, argv, scenes)) dispatch(*options);
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw Error("cannot write to standard output");
        return 0;
    } catch (const std::exception& error) {
        exit_if_cuda_is_lost(error);
        log_line(cause_of(error));
        return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
    }
}

}  // namespace warpglass
