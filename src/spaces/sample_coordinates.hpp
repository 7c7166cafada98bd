// Where the samples of a field or a volume lie in the data's own coordinates.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/array_facts.hpp"
#include "state/settings.hpp"

namespace warpglass {

// The outer edges of the samples, as the picture shows them.
struct SampleArea {
    double left = 0, right = 1, bottom = 1, top = 0;
    bool starts_at_bottom = false;

    // Each sample lies at its column and row.
    static SampleArea of_indices(Size size, bool starts_at_bottom = false) {
        const double last = size.height - 0.5;
        return {-0.5, size.width - 0.5, starts_at_bottom ? -0.5 : last, starts_at_bottom ? last : -0.5,
                starts_at_bottom};
    }
};

enum class Aspect { natural, equal, fills };

namespace keys {
inline constexpr Key<std::string> extent{"extent"};
inline constexpr Key<std::string> origin{"origin"};
inline constexpr Key<Aspect> aspect{"aspect"};
}  // namespace keys

// It takes four numbers for a plane, six for a volume, or either.
enum class ExtentOf { plane, volume, either };
Parameter extent_parameter(ExtentOf of);
Parameter origin_parameter();
// `extent`, `origin` and `aspect`.
std::vector<Parameter> sample_coordinate_parameters(ExtentOf of = ExtentOf::plane);

// What is not given comes from the field below, or else from the indices.
struct SampleCoordinates {
    std::optional<std::array<double, 4>> extent{};  // left, right, bottom and top
    std::optional<bool> starts_at_bottom{};
    Aspect aspect = Aspect::natural;

    // The settings outrank the facts.
    static SampleCoordinates of(const Settings& settings, const ArrayFacts& facts, Size size);
    SampleArea over(const SampleArea& below) const;
    SampleArea alone(Size size) const { return over(SampleArea::of_indices(size, starts_at_bottom.value_or(false))); }
};

// The outer edges of voxels that count this many along x, y and z.
Box box_of_voxels(const Settings& settings, const ArrayFacts& facts, std::array<std::int64_t, 3> counts);

}  // namespace warpglass
