#pragma once

#include "kernels/values/colouring.hpp"
#include "views/colour/colour_mapping.hpp"

namespace warpglass {

enum class ColourBy { automatic, x, y, z, nothing };

namespace keys {
inline constexpr Key<ColourBy> colour_by{"colour_by"};
}  // namespace keys

// `colour_by` and `colour`, and then colour_parameters().
std::vector<Parameter> element_colour_parameters();

// Positions as rows of two or three coordinates, and rows of one value or three colours.
struct PositionsAndValues {
    ArrayView positions;
    ArrayView values;  // may be empty

    // Takes the values from a fourth column, or a fourth to sixth, unless they are given apart. Throws InputError.
    static PositionsAndValues of(const ArrayView& array, const ArrayView& values, int device);

    std::int64_t count() const { return positions.shape[0]; }
    // Its position and any value come back with its index and the count of its coordinates.
    void request_row(ElementQuery& query, std::int64_t row) const;
};

// Colours points or vertices by their values, or else by a coordinate.
class ElementColours : public ColourMapping {
public:
    using ColourMapping::ColourMapping;

    // `usual` is what `colour_by=auto` stands for where there are no values. Call it after every change of either.
    void follow(const PositionsAndValues& rows, const Settings& settings, ColourBy usual, bool has_new_elements);
    void report(ParameterReport& report) const;

    Colouring colouring() const { return {by_, shown_, scale(), chosen_.value_or(usual_plain)}; }
    bool is_plain() const { return by_ == Colouring::By::nothing; }
    bool has_own_values() const { return column_ < 0; }
    // "x", "y" or "z", or else empty.
    std::string coordinate() const { return column_ < 0 ? "" : std::string(1, "xyz"[column_]); }
    Vec3 usual_plain = Colouring::usual_plain();  // unless `colour` gives one

    // Null unless there is a colour bar to draw.
    const ColourMapping* for_legend() const { return by_ == Colouring::By::value ? this : nullptr; }
    Histogram histogram();

private:
    Colouring::By by_ = Colouring::By::nothing;
    ArrayView shown_;
    std::optional<Vec3> chosen_;
    int column_ = -2;  // of the positions, or -1 for the values
};

}  // namespace warpglass
