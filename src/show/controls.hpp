#pragma once

#include <vector>

#include "show/connection.hpp"

namespace warpglass::client {

// The program's sliders, check boxes and buttons. They keep their values from one viewer to the next.
class Controls {
public:
    // Adds the control if it is new, and returns its value. Throws std::invalid_argument.
    double read(std::string_view name, protocol::ControlKind kind, double initial, double min, double max);

    // Ignores what fits no control.
    void apply(const protocol::SetControl& message);
    void send_changes(Connection& viewer);
    // The next viewer gets them all.
    void restart();

private:
    struct Entry {
        protocol::Control control;  // a button's value counts the presses that the program has not read
        bool is_sent = false;
    };

    std::vector<Entry> entries_;
};

}  // namespace warpglass::client
