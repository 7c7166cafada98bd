#include "web/listener.hpp"

#include <fmt/format.h>
#include <netdb.h>
#include <unistd.h>

#include <memory>
#include <system_error>

#include "core/input_error.hpp"

namespace warpglass::web {

std::string machine_name() {
    char name[256]{};
    gethostname(name, sizeof name - 1);
    return name;
}

Listener::Listener(const std::string& host, std::optional<int> port) {
    if (!listen_on(host, port.value_or(usual_port)) && (port || !listen_on(host, 0))) {
        throw InputError(fmt::format("cannot listen on {}, port {}: {}", host, port.value_or(usual_port),
                                     std::generic_category().message(errno)));
    }
    find_address();
}

Listener::~Listener() {
    close(descriptor_);
}

bool Listener::listen_on(const std::string& host, int port) {
    addrinfo hints{}, *found = nullptr;
    hints.ai_socktype = SOCK_STREAM;
    if (const int error = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found))
        throw InputError(fmt::format("cannot listen on {}: {}", host, gai_strerror(error)));
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> address(found, freeaddrinfo);

    descriptor_ = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    // A server that has just ended must not keep the next one off its port.
    const int yes = 1;
    setsockopt(descriptor_, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    if (bind(descriptor_, address->ai_addr, address->ai_addrlen) == 0 && listen(descriptor_, SOMAXCONN) == 0)
        return true;
    const int error = errno;
    close(descriptor_);
    errno = error;
    return false;
}

void Listener::find_address() {
    sockaddr_storage address{};
    socklen_t size = sizeof address;
    getsockname(descriptor_, reinterpret_cast<sockaddr*>(&address), &size);
    char host[NI_MAXHOST]{}, port[NI_MAXSERV]{};
    getnameinfo(reinterpret_cast<sockaddr*>(&address), size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    port_ = std::stoi(port);
    host_ = address.ss_family == AF_INET6 ? fmt::format("[{}]", host) : host;
    if (host_ == "0.0.0.0" || host_ == "[::]") host_ = machine_name();
}

}  // namespace warpglass::web
