// One call of warpglass_show(), checked. The checks run whether or not anyone is watching, so they allocate nothing.
#pragma once

#include <span>

#include "core/element_type.hpp"
#include "show/protocol.hpp"
#include "warpglass/show.h"

namespace warpglass::client {

struct Request {
    // Throws std::invalid_argument, which names the shape or the type, and what would work.
    Request(const char* given_name, const warpglass_array* array, const warpglass_options* options);

    protocol::ParameterText parameter_text() const;

    std::string_view name;
    protocol::Kind kind = protocol::Kind::automatic;
    std::array<const warpglass_array*, protocol::part_count> parts{};
    std::span<const warpglass_parameter> parameters;
    std::uint32_t flags = 0;
    bool is_number = false;
};

inline ElementType type_of(const warpglass_array& array) {
    return static_cast<ElementType>(array.type);
}

// Throws std::invalid_argument unless the name of an array or a control can be sent.
void require_name(std::string_view name);

}  // namespace warpglass::client
