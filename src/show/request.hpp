// One call of warpglass_show(), checked. The checks run whether or not anyone is watching, so they allocate nothing
// once they have seen a call like it.
#pragma once

#include <span>

#include "core/element_type.hpp"
#include "show/parameters.hpp"
#include "warpglass/show.h"

namespace warpglass::client {

struct Request {
    // Throws std::invalid_argument, which names the shape or the type, and what would work.
    Request(const char* given_name, const warpglass_array* array, const warpglass_options* options);

    // Those that the call may be drawn as. The lengths of its axes may depend on the data, so only their count narrows
    // that down.
    Kinds possible_kinds() const;

    std::string_view name;
    protocol::Kind kind = protocol::Kind::automatic;
    std::array<const warpglass_array*, protocol::part_count> parts{};
    std::span<const warpglass_parameter> parameters;
    std::span<const warpglass_number_parameter> number_parameters;
    std::string_view note;
    std::uint64_t appearance_hash = 0;  // of the parameters and the note
    protocol::Grid grid;
    protocol::Totals totals;
    std::optional<std::int64_t> step;
    std::size_t keep = 0;
    double limit = INFINITY;
    double call_time = 0;
    std::uint32_t flags = 0;
    bool is_too_large = false;
    bool is_number = false;
};

inline ElementType type_of(const warpglass_array& array) {
    return static_cast<ElementType>(array.type);
}

inline bool is_empty(const warpglass_array& array) {
    return std::count(array.shape, array.shape + array.rank, 0) > 0;
}

// Throws std::invalid_argument unless the name of an array or a control can be sent.
void require_name(std::string_view name);

}  // namespace warpglass::client
