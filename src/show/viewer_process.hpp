#pragma once

#include <sys/types.h>

#include "show/descriptor.hpp"
#include "show/settings.hpp"

namespace warpglass::client {

// A viewer that this program has started. It has a session of its own, and none of the program's files, so it outlives
// the program without keeping its pipes open.
class ViewerProcess {
public:
    // Returns as soon as the command is running. A server's link is printed to the descriptor, or else stays in its
    // private file. Throws std::system_error.
    ViewerProcess(std::vector<std::string> command, ViewerKind kind, int link_descriptor);

    ViewerKind kind() const { return kind_; }
    // The command may be a script that runs the app.
    bool includes(pid_t process) const;

    // Prints a link that the viewer has announced, and returns whether it still runs.
    bool poll();
    bool owes_link() const { return kind_ == ViewerKind::browser && !has_printed_link_; }
    // A server goes on in the background once it has given its link.
    bool has_given_link() const { return has_printed_link_; }
    // How it ended, with its last line of output. Empty if it runs, or ended well.
    const std::string& failure() const { return failure_; }
    void terminate() const;

private:
    void read_output();

    ViewerKind kind_;
    int link_descriptor_;
    pid_t pid_ = 0;
    Descriptor output_;
    off_t bytes_read_ = 0;
    bool has_printed_link_ = false;
    std::string line_, last_line_, failure_;
};

// Prints the link in that file to the descriptor, or else the file's name on standard error.
void pass_on_link(const std::string& file, int link_descriptor);

}  // namespace warpglass::client
