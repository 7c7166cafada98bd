#include "show/connection.hpp"

#include <cerrno>

namespace warpglass::client {

ucred Connection::peer() const {
    ucred peer{0, static_cast<uid_t>(-1), static_cast<gid_t>(-1)};
    socklen_t size = sizeof peer;
    getsockopt(socket_.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size);
    return peer;
}

void Connection::flush() {
    for (; !unsent_.empty(); unsent_.pop_front()) {
        Packet& packet = unsent_.front();
        iovec bytes{packet.bytes.data(), packet.bytes.size()};
        msghdr header{};
        header.msg_iov = &bytes;
        header.msg_iovlen = 1;
        alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))]{};
        if (packet.descriptor) {
            header.msg_control = control;
            header.msg_controllen = sizeof control;
            cmsghdr* rights = CMSG_FIRSTHDR(&header);
            rights->cmsg_level = SOL_SOCKET;
            rights->cmsg_type = SCM_RIGHTS;
            rights->cmsg_len = CMSG_LEN(sizeof(int));
            const int number = packet.descriptor.get();
            std::memcpy(CMSG_DATA(rights), &number, sizeof number);
        }
        // With nobody at the other end the packet is dropped. Any other failure may pass.
        const bool is_sent = sendmsg(socket_.get(), &header, MSG_DONTWAIT | MSG_NOSIGNAL) >= 0;
        if (!is_sent && errno != EPIPE && errno != ECONNRESET && errno != ENOTCONN) return;
    }
}

std::optional<Packet> Connection::receive() {
    char buffer[protocol::max_message_bytes + 1];
    iovec bytes{buffer, sizeof buffer};
    alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))]{};
    msghdr header{};
    header.msg_iov = &bytes;
    header.msg_iovlen = 1;
    header.msg_control = control;
    header.msg_controllen = sizeof control;
    const auto read = [&] { return recvmsg(socket_.get(), &header, MSG_DONTWAIT | MSG_CMSG_CLOEXEC); };
    ssize_t size = read();
    // A peer that left some packets unread is reported once, ahead of the packets that it sent.
    if (size < 0 && errno == ECONNRESET) size = read();
    if (size < 0) {
        is_closed_ = errno != EAGAIN && errno != EINTR;
        return std::nullopt;
    }

    Packet packet{{buffer, static_cast<std::size_t>(size)}, {}};
    const cmsghdr* rights = CMSG_FIRSTHDR(&header);
    if (rights != nullptr && rights->cmsg_level == SOL_SOCKET && rights->cmsg_type == SCM_RIGHTS) {
        // The buffer's padding has room for a second descriptor, which must be closed too.
        for (std::size_t at = 0; CMSG_LEN(at + sizeof(int)) <= rights->cmsg_len; at += sizeof(int)) {
            int number = -1;
            std::memcpy(&number, CMSG_DATA(rights) + at, sizeof number);
            packet.descriptor = Descriptor(number);
        }
    }
    is_closed_ = size == 0;
    return is_closed_ ? std::nullopt : std::optional(std::move(packet));
}

}  // namespace warpglass::client
