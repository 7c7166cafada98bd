#pragma once

#include <vector>

#include "show/connection.hpp"

namespace warpglass::client {

// The program's sliders, check boxes and buttons. They keep their values from one viewer to the next.
class Controls {
public:
    // Adds the control if it is new, and returns its value, or nothing past the limit on controls. Throws
    // std::invalid_argument.
    std::optional<double> read(std::string_view name, protocol::ControlKind kind, double initial, double min,
                               double max);

    // Ignores what fits no control.
    void apply(const protocol::SetControl& message);
    // Sends those that the program has changed since a revision, and returns the present one.
    std::uint64_t send_changes(Connection& viewer, std::uint64_t since) const;

private:
    struct Entry {
        protocol::Control control;  // a button's value counts the presses that the program has not read
        std::uint64_t revision = 0;
    };

    std::vector<Entry> entries_;
    std::uint64_t revision_ = 0;
};

}  // namespace warpglass::client
