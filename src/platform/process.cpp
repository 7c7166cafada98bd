#include "platform/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <system_error>
#include <utility>

#include "platform/signals.hpp"

namespace warpglass::platform {

int Child::finish() {
    if (pipe == nullptr) return -1;
    const bool closed = std::fclose(std::exchange(pipe, nullptr)) == 0;
    int status = 0;
    pid_t ended = waitpid(id, &status, 0);
    while (ended < 0 && errno == EINTR) ended = waitpid(id, &status, 0);
    if (error_file >= 0) {
        std::array<char, 4096> text{};
        errors.assign(text.data(), std::max<ssize_t>(pread(error_file, text.data(), text.size(), 0), 0));
        close(std::exchange(error_file, -1));
    }
    return ended == id && WIFEXITED(status) && closed ? WEXITSTATUS(status) : -1;
}

Child spawn(std::vector<std::string> arguments, Pipe direction, StandardError standard_error) {
    std::vector<char*> pointers;
    pointers.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) pointers.push_back(argument.data());
    pointers.push_back(nullptr);

    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
    const bool to_child = direction == Pipe::to_child;
    const int theirs = ends[to_child ? 0 : 1];
    const int ours = ends[to_child ? 1 : 0];

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, theirs, to_child ? STDIN_FILENO : STDOUT_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    Child child;
    int error = 0;
    if (standard_error == StandardError::captured) {
        // A file in memory neither blocks the program when nobody reads it, nor needs room on a disk.
        child.error_file = memfd_create("standard error", MFD_CLOEXEC);
        error =
            child.error_file < 0 ? errno : posix_spawn_file_actions_adddup2(&actions, child.error_file, STDERR_FILENO);
    }
    if (error == 0) error = posix_spawnp(&child.id, pointers.front(), &actions, &attributes, pointers.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(theirs);
    if (error != 0) {
        close(ours);
        if (child.error_file >= 0) close(child.error_file);
        throw std::system_error(error, std::generic_category());
    }
    if (to_child) ignore_broken_pipe_signal();
    child.pipe = fdopen(ours, to_child ? "wb" : "rb");
    return child;
}

}  // namespace warpglass::platform
