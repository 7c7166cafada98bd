#include "platform/background.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <system_error>

namespace warpglass::platform {
namespace {

[[noreturn]] void stand_in_for(pid_t child, int pipe) {
    if (char byte = 0; read(pipe, &byte, 1) == 1) std::_Exit(0);
    int status = 0;
    waitpid(child, &status, 0);
    if (WIFSIGNALED(status)) {
        std::signal(WTERMSIG(status), SIG_DFL);
        std::raise(WTERMSIG(status));
    }
    std::_Exit(WEXITSTATUS(status));
}

}  // namespace

Background::Background() {
    int ends[2];
    const pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot go into the background");
    close(ends[child == 0 ? 0 : 1]);
    if (child != 0) stand_in_for(child, ends[0]);
    pipe_ = ends[1];
}

Background::~Background() {
    close(pipe_);
}

void Background::release() const {
    // It fails only if the first process has been killed.
    [[maybe_unused]] const ssize_t written = write(pipe_, "", 1);
}

}  // namespace warpglass::platform
