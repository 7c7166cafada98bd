#pragma once

#include <sys/socket.h>

#include <deque>

#include "show/descriptor.hpp"
#include "show/protocol.hpp"

namespace warpglass::client {

struct Packet {
    std::string bytes;
    Descriptor descriptor;
};

// One end of the socket between a program and a viewer. No call waits.
class Connection {
public:
    explicit Connection(Descriptor socket) : socket_(std::move(socket)) {}

    int descriptor() const { return socket_.get(); }
    ucred peer() const;

    // What the socket has no room for is kept for flush().
    template <class Message>
    void send(const Message& message, Descriptor descriptor = {}) {
        unsent_.push_back({protocol::encode(message), std::move(descriptor)});
        if (unsent_.size() == 1) flush();
    }
    void flush();
    bool has_unsent() const { return !unsent_.empty(); }
    std::size_t unsent_packets() const { return unsent_.size(); }

    // A packet that is too long comes cut to a size that no message has.
    std::optional<Packet> receive();
    // The other end has gone, and all that it sent has been received.
    bool is_closed() const { return is_closed_; }

private:
    Descriptor socket_;
    std::deque<Packet> unsent_;
    bool is_closed_ = false;
};

}  // namespace warpglass::client
