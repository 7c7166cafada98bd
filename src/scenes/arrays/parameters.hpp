#pragma once

#include <span>

#include "core/array_kind.hpp"
#include "state/array_setting.hpp"
#include "state/settings.hpp"
#include "views/legend/page_style.hpp"

namespace warpglass {

namespace array_keys {
// Of the scene.
inline constexpr Key<double> share{"share"};
inline constexpr Key<int> fps{"fps"};
inline constexpr Key<std::optional<double>> history{"history"};
inline constexpr Key<std::string> step{"step"};
inline constexpr Key<int> columns{"columns"};
inline constexpr Key<std::string> names{"names"};
inline constexpr Key<std::string> enlarge{"enlarge"};
inline constexpr Key<std::string> mask{"mask"};
inline constexpr Key<Theme> theme{"theme"};
inline constexpr Key<float> scale{"scale"};
// Of each array.
inline constexpr Key<std::string> kind{"kind"};
inline constexpr Key<std::string> group{"group"};
inline constexpr Key<std::string> compare{"compare"};
inline constexpr Key<bool> hidden{"hidden"};
}  // namespace array_keys

inline constexpr int max_leading_axes = ArrayView::max_rank - 2;

// `index0`, `index1` and so on.
std::string index_key(int axis);

std::vector<Parameter> array_scene_parameters();
// It is one of those, and says how a file is read.
bool is_read_with_the_file(const std::string& key);
// Those that every array has.
std::vector<Parameter> common_array_parameters();
// Those, and then its layer's.
std::span<const Parameter> array_parameters(ArrayKind kind);

// For arrays that are yet to come. Throws InputError unless some kind takes it.
void require_known(const ArraySetting& setting);

}  // namespace warpglass
