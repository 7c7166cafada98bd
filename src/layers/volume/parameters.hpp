#pragma once

#include <glm/vec3.hpp>
#include <optional>

#include "kernels/volume/lighting.hpp"
#include "state/parameter.hpp"

namespace warpglass {

// What VolumeLayer takes. The defaults suit any data.
std::vector<Parameter> volume_parameters();

namespace volume {

// In the order of the choices of `view`.
enum class Style { slice, maximum, composite, path_trace, surface, three_slices };

inline bool is_flat(Style style) {
    return style == Style::slice || style == Style::three_slices;
}

// Nothing for `auto`. Throws InputError with the cause.
std::optional<glm::dvec3> parse_spacing(const std::string& text);
// Of length 1, or zero for `none`. Throws InputError with the cause.
Vec3 parse_clip_normal(const std::string& text);

}  // namespace volume

namespace volume_keys {
inline constexpr Key<volume::Style> style{"view"};
inline constexpr Key<std::string> transfer{"transfer"};
inline constexpr Key<float> density{"density"};
inline constexpr Key<std::optional<double>> surface_value{"surface_value"};
inline constexpr Key<bool> smooth{"smooth"};
inline constexpr Key<std::string> clip{"clip"};
inline constexpr Key<float> clip_at{"clip_at"};
inline constexpr Key<std::string> spacing{"spacing"};
inline constexpr Key<bool> marks{"mark_not_finite"};
inline constexpr Key<int> bounces{"bounces"};
inline constexpr Key<float> lamp{"lamp"};
inline constexpr Key<bool> floor{"floor"};
inline constexpr Key<volume::Shadows> shadows{"shadows"};
inline constexpr Key<float> sampling{"sampling"};
inline constexpr Key<double> detail{"detail"};
}  // namespace volume_keys

}  // namespace warpglass
