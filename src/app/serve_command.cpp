#include <pwd.h>
#include <unistd.h>

#include <list>

#include "app/commands.hpp"
#include "app/interactive_run.hpp"
#include "app/json.hpp"
#include "platform/background.hpp"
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

// Holds a secret for as long as the server runs.
class PrivateFile {
public:
    PrivateFile(std::filesystem::path path, const std::string& text) : path_(std::move(path)) {
        std::filesystem::remove(path_);
        // The folder is private too, so nobody can open the file before it is closed to them.
        platform::write_file(path_, text);
        permissions(path_, std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
    }
    ~PrivateFile() { unlink(path_.c_str()); }
    PrivateFile(const PrivateFile&) = delete;
    PrivateFile& operator=(const PrivateFile&) = delete;

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

// Others may read a job's log, so the token goes only to a terminal, or where JSON was asked for. The programs that the
// server shows find it in the files.
void give_link(const web::Server& server, bool as_json, std::list<PrivateFile>& files) {
    const std::string tunnel = tunnel_command(server.listener());
    const std::string text = fmt::format("From another machine, first run:  {}\nOpen Warpglass in a browser:      {}\n",
                                         tunnel, server.link());
    const bool is_terminal = isatty(STDOUT_FILENO) != 0;
    try {
        files.emplace_back(client::link_file_of(getpid()).replace_extension(".key"),
                           fmt::format("{} {}", server.access().proxy_key(), server.access().proof()));
        files.emplace_back(client::link_file_of(getpid()), text);
    } catch (const std::exception&) {
        if (!as_json && !is_terminal) throw;
    }
    if (as_json) {
        fmt::print("{}\n", Json{{"url", server.link()}, {"ssh", tunnel}}.dump());
    } else if (is_terminal) {
        fmt::print("{}", text);
    } else {
        fmt::print("{}{}\n", client::link_file_announcement, files.back().path().string());
    }
    std::fflush(stdout);
    if (server.listener().is_loopback()) return;
    log_line(
        "other machines can connect, and nothing is encrypted. Whoever sees the link can read your files and run "
        "kernels as you; an SSH tunnel without --host is safer.");
}

}  // namespace

void run_serve(const Options& options) {
    std::optional<platform::Background> background;
    if (options.goes_to_background) background.emplace();
    Preferences preferences = Preferences::load();
    const ProgramDevice device = options.first_device();
    Browser browser(options.server, device.options(), options.size);
    web::Tabs& tabs = browser.server().tabs();
    InteractiveRun run(browser, options, device, preferences, options.size.value_or(first_picture));
    AppController& app = run.app();
    app.host.on_saved = [&](const std::filesystem::path& path) { tabs.offer_download(path); };
    tabs.gpu_jpeg.start(app.engine()->stream().device());
    run.await_file();
    std::list<PrivateFile> link_files;
    give_link(browser.server(), options.json, link_files);
    if (background) background->release();

    for (Stopwatch unwatched; run.run_frame();) {
        if (app.engine() != nullptr) tabs.gpu_jpeg.start(app.engine()->stream().device());
        tabs.gpu_jpeg.set_suspended(app.program.is_attached());
        // A tab that was closed on one run says nothing of the next.
        app.program.is_attached() ? app.program.source()->feed().set_closed(tabs.are_closed()) : tabs.forget_closing();
        const bool has_ended = app.program.source() != nullptr && !app.program.is_attached();
        if (!has_ended || !tabs.is_empty()) unwatched.lap();
        if (unwatched.milliseconds() > abandoned_ms) break;
    }
    run.finish();
    preferences.save();
    run.throw_if_work_was_lost();
}

}  // namespace warpglass
