#include "show/program_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "core/text.hpp"
#include "show/plain_text.hpp"

namespace warpglass::client {
namespace {

namespace fs = std::filesystem;

fs::path file_of(const fs::path& folder, int pid, const char* extension) {
    return folder / (std::to_string(pid) + extension);
}

void remove_files(const fs::path& folder, int pid) {
    for (const char* extension : {".socket", ".name"}) unlink(file_of(folder, pid, extension).c_str());
}

// Calls bind() or connect() on a new socket.
template <class Call>
Descriptor open_socket(const fs::path& folder, int pid, Call call, const std::string& action) {
    const std::string path = file_of(folder, pid, ".socket");
    sockaddr_un address{};
    address.sun_family = AF_UNIX;
    if (path.size() >= sizeof address.sun_path)
        throw std::runtime_error(path + " is too long for a socket: set WARPGLASS_RUNTIME_DIR to a shorter folder");
    path.copy(address.sun_path, path.size());
    Descriptor opened(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    require_success(opened && call(opened.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0,
                    action);
    return opened;
}

}  // namespace

// XDG_RUNTIME_DIR would not do: a batch job and a login have different ones, and it goes at logout.
fs::path private_folder() {
    const char* chosen = std::getenv("WARPGLASS_RUNTIME_DIR");
    const std::string folder = chosen != nullptr && *chosen != 0 ? fs::absolute(chosen).string()
                                                                 : "/tmp/warpglass-" + std::to_string(geteuid());
    require_success(mkdir(folder.c_str(), 0700) == 0 || errno == EEXIST, "cannot create " + folder);
    struct stat facts {};
    require_success(lstat(folder.c_str(), &facts) == 0, "cannot read " + folder);
    if (!S_ISDIR(facts.st_mode) || facts.st_uid != geteuid() || (facts.st_mode & 077) != 0)
        throw std::runtime_error(folder + " is not a folder that only you can use: set WARPGLASS_RUNTIME_DIR to one");
    return folder;
}

std::vector<ListedProgram> list_programs() {
    const fs::path folder = private_folder();
    std::vector<ListedProgram> programs;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        const int pid = parse_number<int>(entry.path().stem().string()).value_or(0);
        if (pid <= 0 || entry.path().extension() != ".name") continue;
        const Descriptor file(open(entry.path().c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
        if (!file) continue;
        char text[2 * protocol::max_name_bytes];
        if (flock(file.get(), LOCK_SH | LOCK_NB) == 0) {
            if (kill(pid, 0) != 0 && errno == ESRCH) remove_files(folder, pid);
        } else if (const ssize_t size = read(file.get(), text, sizeof text); size > 0) {
            const std::string_view lines(text, size), name = lines.substr(0, lines.find('\n'));
            const std::string_view key = lines.substr(std::min(name.size() + 1, lines.size()));
            programs.push_back({pid, plain_text(name, protocol::max_name_bytes),
                                std::string(std::ranges::all_of(key, is_digit) ? key : "")});
        }
    }
    std::ranges::sort(programs, {}, &ListedProgram::pid);
    return programs;
}

fs::path link_file_of(int pid) {
    return file_of(private_folder(), pid, ".link");
}

Connection connect_to_program(int pid) {
    const std::string process = "process " + std::to_string(pid);
    Connection connection(open_socket(private_folder(), pid, connect, "cannot attach to " + process));
    if (connection.peer().uid != geteuid()) throw std::runtime_error(process + " belongs to another user");
    return connection;
}

Listener::Listener(const std::string& name, const std::string& key) : folder_(private_folder()), pid_(getpid()) {
    const std::string path = file_of(folder_, pid_, ".name");
    name_file_ = Descriptor(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    require_success(bool(name_file_), "cannot create " + path);
    // A viewer that lists the programs holds the lock for a moment.
    for (int tries = 0; flock(name_file_.get(), LOCK_EX | LOCK_NB) != 0; ++tries) {
        if (tries == 20) throw std::runtime_error("another copy of warpglass::show already holds " + path);
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    unlink(file_of(folder_, pid_, ".socket").c_str());
    socket_ = open_socket(folder_, pid_, bind, "cannot create a socket in " + folder_.string());
    require_success(listen(socket_.get(), 16) == 0, "cannot listen in " + folder_.string());
    // The name comes last, because it puts the program on the list.
    const std::string lines = name + '\n' + key;
    require_success(ftruncate(name_file_.get(), 0) == 0 && write(name_file_.get(), lines.data(), lines.size()) > 0,
                    "cannot write " + path);
}

Listener::~Listener() {
    remove_files(folder_, pid_);
}

std::optional<Connection> Listener::accept() {
    while (Descriptor accepted{accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK)}) {
        Connection connection(std::move(accepted));
        if (connection.peer().uid == geteuid()) return connection;
    }
    return std::nullopt;
}

}  // namespace warpglass::client
