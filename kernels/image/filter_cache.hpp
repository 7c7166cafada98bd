#pragma once

#include "kernels/image/filters.hpp"
#include "kernels/image/pyramid.hpp"

namespace warpglass::image {

// A source and its filtered result, which is made in bands of bounded cost and only when the filter has changed.
class FilterCache {
public:
    // The source must be filled before any filtering. Throws OutOfMemory.
    FilterCache(const Stream& stream, Size size, bool deep);

    Pyramid& source() { return source_; }
    const Pyramid& result() const { return filtering_.kind == FilterKind::none ? source_ : result_; }
    const Filtering& filtering() const { return filtering_; }

    // The work starts at this row and wraps around, unless some is already under way.
    void set_filtering(const Filtering& filtering, int first_row);
    // Queues one band, if any is left.
    void advance();
    void finish(Progress& progress = unwatched());

    int rows_left() const { return rows_left_; }

private:
    const Stream& stream_;
    double band_cost_;
    Pyramid source_;
    Pyramid result_;
    Filtering filtering_;
    int next_row_ = 0;
    int rows_left_ = 0;
};

}  // namespace warpglass::image
