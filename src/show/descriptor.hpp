#pragma once

#include <string>
#include <utility>

namespace warpglass::client {

// Owns a file descriptor. A forked child closes them all, or it would keep sockets open and slots allocated.
class Descriptor {
public:
    Descriptor() = default;
    // Takes a system call's result. A negative one gives an empty owner, and leaves errno as it is.
    explicit Descriptor(int number);
    ~Descriptor();
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }

    int get() const { return number_; }
    explicit operator bool() const { return number_ >= 0; }

private:
    int number_ = -1;
};

// Takes a system call's result. Throws std::runtime_error if that failed, or if it leaves the program few descriptors.
Descriptor spare_descriptor(int number);

// Throws std::system_error for errno, unless a system call succeeded.
void require_success(bool has_succeeded, const std::string& action);

}  // namespace warpglass::client
