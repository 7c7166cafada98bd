#pragma once

#include "kernels/field/pyramid.hpp"
#include "kernels/image/filter_cache.hpp"
#include "layers/field/field_source.hpp"
#include "views/colour/colour_mapping.hpp"

namespace warpglass {

// The filtered copy of a field, and its colours. It exists only while a filter is on.
class FieldFilter {
public:
    // Throws OutOfMemory.
    FieldFilter(const ViewContext& context, const FieldSource& source, bool needs_floats);

    bool fits(const FieldSource& source, bool needs_floats) const;
    void update(const Settings& settings);
    // The source's elements have changed.
    void invalidate() { is_stale_ = true; }

    // Filters one band, starting near `first_row`, or all that is left.
    void advance(const FieldSource& source, const FieldTraits& traits, const ColourMapping& source_colours,
                 int first_row);
    void finish(Progress& progress);
    int rows_left() const { return is_stale_ ? cache_.source().size.height : cache_.rows_left(); }

    field::Pyramid& pyramid() { return pyramid_; }
    // The source's window, but from 0 for edges, which are differences.
    ColourMapping& colours() { return colours_; }
    const ColourMapping& colours() const { return colours_; }
    Interval window_for(Interval source_window) const;
    // The result's rows, columns and four channels. They are doubles where floats would lose the source's values.
    ArrayView array() const;
    // Throws InputError if some values were beyond the filter's reach. A picture clips those anyway.
    void require_in_reach() const;

private:
    void set_rebase(const Rebase& rebase);
    void show_result(image::Rows changed);

    const Stream& stream_;
    image::FilterCache cache_;
    // The filter works on rebased values. Unless that changes nothing, its result is widened again.
    Rebase rebase_;
    Array<double> widened_;
    std::optional<double> out_of_reach_;
    field::Pyramid pyramid_;
    ColourMapping colours_;
    int colour_channels_;
    image::Filtering wanted_, running_;
    float strength_ = 0;
    float gain_ = 1;
    bool is_stale_ = true;
};

}  // namespace warpglass
