#pragma once

#include "core/array_view.hpp"
#include "core/series.hpp"
#include "show/protocol.hpp"

namespace warpglass {

// The newest copy that has arrived of one of a program's names.
struct FeedArray {
    bool has_arrived() const { return version != 0; }
    // The call had no elements, or no faces. Its ArrayViews then give only their types and shapes.
    bool is_empty() const { return !array || (kind == protocol::Kind::mesh && !faces); }

    std::string name;
    // When it changes, the earlier ArrayViews must not be given to another kernel.
    std::uint64_t version = 0;
    // As the program asked; `automatic` leaves it to usual_kind(). protocol::kind_names spells them.
    protocol::Kind kind = protocol::Kind::automatic;
    // On the feed's device, in the program's shape and not yet laid out, with any strides.
    // Only points and meshes have `values`, which is optional, and only meshes have `faces`.
    ArrayView array{}, values{}, faces{};
    // Set if the program shows numbers. Then `array` is their samples, as float64.
    std::optional<Series> series{};
    // All the keys and values of the call, in its order.
    std::vector<std::pair<std::string, std::string>> parameters{};
    protocol::Grid grid{};
    std::string note{};
    std::int64_t step = 0;
    // Of a later call than the one that is shown. It changes without the version.
    std::optional<std::int64_t> later_step{};
};

}  // namespace warpglass
