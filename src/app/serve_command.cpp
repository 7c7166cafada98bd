#include <pwd.h>
#include <unistd.h>

#include "app/commands.hpp"
#include "app/interactive_run.hpp"
#include "app/json.hpp"
#include "platform/file.hpp"
#include "platform/log.hpp"
#include "present/browser.hpp"
#include "show/program_folder.hpp"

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

// Holds a server's link for as long as the server runs.
class LinkFile {
public:
    explicit LinkFile(const std::string& text) {
        std::filesystem::remove(path_);
        // The folder is private too, so nobody can open the file before it is closed to them.
        platform::write_file(path_, text);
        permissions(path_, std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
        fmt::print("{}{}\n", client::link_file_announcement, path_.string());
    }
    ~LinkFile() { unlink(path_.c_str()); }
    LinkFile(const LinkFile&) = delete;
    LinkFile& operator=(const LinkFile&) = delete;

private:
    std::filesystem::path path_ = client::link_file_of(getpid());
};

// Others may read a job's log, so the token goes only to a terminal, or where JSON was asked for.
void give_link(const web::Server& server, bool as_json, std::optional<LinkFile>& file) {
    const std::string tunnel = tunnel_command(server.listener());
    const std::string text = fmt::format("From another machine, first run:  {}\nOpen Warpglass in a browser:      {}\n",
                                         tunnel, server.link());
    if (as_json) {
        fmt::print("{}\n", Json{{"url", server.link()}, {"ssh", tunnel}}.dump());
    } else if (isatty(STDOUT_FILENO) != 0) {
        fmt::print("{}", text);
    } else {
        file.emplace(text);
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
    const ProgramDevice device = options.first_device();
    Browser browser(options.server, device.options(), options.size);
    web::Tabs& tabs = browser.server().tabs();
    InteractiveRun run(browser, options, device, preferences, options.size.value_or(first_picture));
    AppController& app = run.app();
    app.host.on_saved = [&](const std::filesystem::path& path) { tabs.offer_download(path); };
    tabs.gpu_jpeg.start(app.engine()->stream().device());
    run.await_file();
    std::optional<LinkFile> link_file;
    give_link(browser.server(), options.json, link_file);

    for (Stopwatch unwatched; run.run_frame();) {
        if (app.engine() != nullptr) tabs.gpu_jpeg.start(app.engine()->stream().device());
        tabs.gpu_jpeg.set_suspended(app.program.is_attached());
        const bool has_ended = app.program.source() != nullptr && !app.program.is_attached();
        if (!has_ended || !tabs.is_empty()) unwatched.lap();
        if (unwatched.milliseconds() > abandoned_ms) break;
    }
    run.finish();
    preferences.save();
    run.throw_if_work_was_lost();
}

}  // namespace warpglass
