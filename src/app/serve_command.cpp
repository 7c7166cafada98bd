#include <pwd.h>
#include <unistd.h>

#include "app/commands.hpp"
#include "app/interactive_run.hpp"
#include "app/json.hpp"
#include "platform/log.hpp"
#include "present/browser.hpp"

namespace warpglass {
namespace {

constexpr Size first_picture{1280, 720};
// Nobody may ever look at what a finished job left, and its server must not hold the GPU for good.
constexpr double abandoned_ms = 10 * 60 * 1000;

std::string tunnel_command(const web::Listener& listener) {
    const passwd* user = getpwuid(geteuid());
    return fmt::format("ssh -N -L {0}:{1}:{0} {2}{3}", listener.port(), listener.host(),
                       user != nullptr ? std::string(user->pw_name) + "@" : "", web::machine_name());
}

void print_link(const web::Server& server, bool as_json) {
    const std::string tunnel = tunnel_command(server.listener());
    if (as_json) {
        fmt::print("{}\n", Json{{"url", server.link()}, {"ssh", tunnel}}.dump());
    } else {
        fmt::print("From another machine, first run:  {}\nOpen Warpglass in a browser:      {}\n", tunnel,
                   server.link());
    }
    std::fflush(stdout);
    if (server.listener().is_loopback()) return;
    log_line(
        "other machines can connect, and nothing is encrypted. Whoever sees the link can read your files and run "
        "kernels as you; an SSH tunnel without --host is safer.");
}

}  // namespace

void run_serve(const Options& options) {
    Preferences preferences = Preferences::load();
    Browser browser(options.server, options.interop.device, options.size);
    web::Tabs& tabs = browser.server().tabs();
    InteractiveRun run(browser, options, preferences, options.size.value_or(first_picture));
    AppController& app = run.app();
    app.host.on_saved = [&](const std::filesystem::path& path) { tabs.offer_download(path); };
    tabs.gpu_jpeg.start(app.engine()->stream().device());
    run.await_file();
    print_link(browser.server(), options.json);

    for (Stopwatch unwatched; run.run_frame();) {
        const bool has_ended = app.program.scene() != nullptr && !app.program.is_attached();
        if (!has_ended || !tabs.is_empty()) unwatched.lap();
        if (unwatched.milliseconds() > abandoned_ms) break;
    }
    run.finish();
    preferences.save();
}

}  // namespace warpglass
