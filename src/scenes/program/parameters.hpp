#pragma once

#include <optional>
#include <span>

#include "feed/feed.hpp"
#include "state/settings.hpp"

namespace warpglass::program {

namespace keys {
// Of the scene.
inline constexpr Key<double> share{"share"};
inline constexpr Key<int> fps{"fps"};
inline constexpr Key<int> columns{"columns"};
inline constexpr Key<std::string> enlarge{"enlarge"};
// Of each array.
inline constexpr Key<protocol::Kind> kind{"kind"};
inline constexpr Key<std::string> group{"group"};
inline constexpr Key<bool> hidden{"hidden"};
}  // namespace keys

std::vector<Parameter> scene_parameters();
// The array's own, and then its view's. The kind is not `automatic`.
std::span<const Parameter> array_parameters(protocol::Kind kind);

// A setting for the array of one name, or for every array that has the key.
struct ArraySetting {
    std::optional<std::string> name;
    std::string key;
    std::string text;

    // From NAME/KEY=VALUE or KEY=VALUE. Throws InputError unless some kind of array takes it.
    static ArraySetting parse(const std::string& assignment);
};

}  // namespace warpglass::program
