#pragma once

#include <optional>
#include <string>

namespace warpglass::web {

// A listening TCP socket.
class Listener {
public:
    static constexpr int usual_port = 8470;

    // With no port it takes the usual one, or else any that is free; 0 is any. Throws InputError with the cause.
    Listener(const std::string& host, std::optional<int> port);
    ~Listener();
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

    int descriptor() const { return descriptor_; }
    int port() const { return port_; }
    // As a link gives it. A socket on every interface has the machine's name.
    const std::string& host() const { return host_; }
    bool is_loopback() const { return host_.starts_with("127.") || host_ == "[::1]"; }

private:
    bool listen_on(const std::string& host, int port);
    void find_address();

    int descriptor_ = -1;
    int port_ = 0;
    std::string host_;
};

std::string machine_name();

}  // namespace warpglass::web
