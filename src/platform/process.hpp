#pragma once

#include <sys/types.h>

#include <cstdio>
#include <string>
#include <vector>

namespace warpglass::platform {

struct Child {
    pid_t id = 0;
    std::FILE* pipe = nullptr;
    int error_file = -1;   // holds the program's standard error, if that is captured
    std::string errors{};  // the start of that, once it has finished

    // Closes the pipe and waits. Returns the program's exit status, or -1 if it was killed or the pipe failed.
    int finish();
};

enum class Pipe { to_child, from_child };
enum class StandardError { shared, captured };

// Starts a program from the PATH, with no shell. It gets a process group of its own, so that Ctrl+C leaves it to
// finish. Throws std::system_error.
Child spawn(std::vector<std::string> arguments, Pipe direction, StandardError standard_error = StandardError::shared);

}  // namespace warpglass::platform
