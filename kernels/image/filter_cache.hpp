#pragma once

#include "core/progress.hpp"
#include "kernels/image/filters.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::image {

// A source and its filtered result, which is made in bands of bounded cost and only when either has changed.
class FilterCache {
public:
    // Throws OutOfMemory.
    FilterCache(const Stream& stream, Size size, bool deep);

    // Fill it, and then call restart().
    const Pixels& source() const { return source_; }
    const Pixels& result() const { return result_; }

    // The work starts at this row and wraps around, unless some is already under way. The kind is not `none`.
    void restart(const Filtering& filtering, int first_row);
    // Queues one band, if any is left. Returns rows that include it.
    Rows advance();
    void finish(Progress& progress = unwatched());

    int rows_left() const { return rows_left_; }

private:
    const Stream& stream_;
    double band_cost_;
    Array<std::byte> memory_;
    Pixels source_;
    Pixels result_;
    Filtering filtering_;
    int next_row_ = 0;
    int rows_left_ = 0;
};

}  // namespace warpglass::image
