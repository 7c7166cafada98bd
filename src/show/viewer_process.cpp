#include "show/viewer_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "show/plain_text.hpp"
#include "show/program_folder.hpp"

namespace warpglass::client {

ViewerProcess::ViewerProcess(std::vector<std::string> command, ViewerKind kind, int link_descriptor)
    : kind_(kind), link_descriptor_(link_descriptor), output_(memfd_create("warpglass-viewer-output", MFD_CLOEXEC)) {
    require_success(bool(output_), "cannot start the viewer");
    if (kind == ViewerKind::browser) {
        command.insert(command.end(), {"serve", "--background", "--attach"});
    } else {
        command.emplace_back("attach");
    }
    command.push_back(std::to_string(getpid()));
    if (kind == ViewerKind::no_window) command.emplace_back("--no-window");
    std::vector<char*> words(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i) words[i] = command[i].data();

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, output_.get(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, output_.get(), STDERR_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
#if __GLIBC_PREREQ(2, 34)
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
#endif
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    const int error = posix_spawnp(&pid_, words[0], &files, &attributes, words.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    errno = error;
    require_success(error == 0, "cannot start the viewer '" + command[0] + "'");
}

bool ViewerProcess::includes(pid_t process) const {
    return pid_ != 0 && (process == pid_ || getsid(process) == pid_);
}

void ViewerProcess::read_output() {
    constexpr std::size_t longest_line = 600;
    char letters[4096];
    for (ssize_t size = 0; (size = pread(output_.get(), letters, sizeof letters, bytes_read_)) > 0;
         bytes_read_ += size) {
        for (const char letter : std::string_view(letters, size)) {
            if (letter != '\n') {
                if (line_.size() < longest_line) line_ += letter;
            } else if (!line_.empty()) {
                last_line_ = plain_text(std::exchange(line_, {}), longest_line);
                if (!owes_link() || !last_line_.starts_with(link_file_announcement)) continue;
                has_printed_link_ = true;
                pass_on_link(last_line_.substr(link_file_announcement.size()), link_descriptor_);
            }
        }
    }
}

bool ViewerProcess::poll() {
    if (pid_ == 0) return false;
    int status = 0;
    // If the program has reaped it, this fails and the status stays 0.
    const bool has_ended = waitpid(pid_, &status, WNOHANG) != 0;
    read_output();
    if (!has_ended) return true;
    pid_ = 0;
    if (WIFSIGNALED(status)) {
        failure_ = "the viewer was ended by signal " + std::to_string(WTERMSIG(status));
    } else if (WEXITSTATUS(status) != 0) {
        failure_ = "the viewer failed with status " + std::to_string(WEXITSTATUS(status));
        if (!last_line_.empty()) failure_ += " (" + last_line_ + ")";
    }
    return false;
}

void ViewerProcess::terminate() const {
    if (pid_ != 0 && waitpid(pid_, nullptr, WNOHANG) == 0) kill(pid_, SIGTERM);
}

void pass_on_link(const std::string& file, int link_descriptor) {
    std::string link;
    std::getline(std::ifstream(file), link, '\0');
    if (link_descriptor < 0 || link.empty() || dprintf(link_descriptor, "%s", link.c_str()) < 0)
        std::fprintf(stderr, "%s\n", (std::string(link_file_announcement) + file).c_str());
}

}  // namespace warpglass::client
