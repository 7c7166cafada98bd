// What the legend of a view says of its layers.
#pragma once

#include "spaces/view.hpp"

namespace warpglass {

// Without a title. `names_layers` says that plain colours have their layers' names in the key, even with no label.
Legend::Contents legend_contents(std::span<const View::Member> members, bool names_layers);

// The first of the members that shares this one's range and colour bar, which may be itself. Layers share them where
// they colour the same quantity alike, and in a world that would otherwise have too many bars.
const View::Member& bar_leader(std::span<const View::Member> members, const View::Member& member);

}  // namespace warpglass
