// The private folder where a user's programs listen. Each has PID.socket, and holds a lock on PID.name while it runs.
// A server keeps its link there as PID.link, and its other secrets for a notebook as PID.key.
// These calls throw std::runtime_error if the folder is not private or a system call fails.
#pragma once

#include <filesystem>
#include <vector>

#include "show/connection.hpp"

namespace warpglass::client {

struct ListedProgram {
    int pid = 0;
    std::string name;
    std::string key{};  // of its HandoverLock
};

// It is made if it is missing.
std::filesystem::path private_folder();

// In order of their ids. It removes the files of programs that have gone.
std::vector<ListedProgram> list_programs();

// Where the server of this process id keeps its link.
std::filesystem::path link_file_of(int pid);
// The server prints this, and then the file's path.
inline constexpr std::string_view link_file_announcement = "The link to Warpglass is in the private file ";

// Also throws if another user is at the other end.
Connection connect_to_program(int pid);

// This process's entry in the folder.
class Listener {
public:
    Listener(const std::string& name, const std::string& key);
    ~Listener();
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

    int descriptor() const { return socket_.get(); }
    // The next connection from this user. Those from others are closed.
    std::optional<Connection> accept();

private:
    std::filesystem::path folder_;
    int pid_;
    Descriptor name_file_, socket_;
};

}  // namespace warpglass::client
