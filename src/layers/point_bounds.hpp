#pragma once

#include "spaces/followed_box.hpp"
#include "views/colour/value_window.hpp"

namespace warpglass {

Parameter bounds_parameter();

// The box that a camera should frame: given, or around the points without their outliers, and steady as they move.
class PointBounds {
public:
    explicit PointBounds(const ViewContext& context);

    void update(const Settings& settings);
    // Rows of two or three coordinates, which must stay valid until the next call.
    void show(const ArrayView& positions);
    // Call it once in each frame, before box().
    void refresh();
    // Starts the scans that refresh() would wait for.
    void start_scans();
    bool is_settled() const;
    Box box() const;

    // `min` and `max` of every finite coordinate, and `not_finite`. Waits for the stream.
    std::vector<Stat> stats() const;
    // The extent of the points.
    std::vector<Stat> readout() const;

    // Of the coordinates. It is an estimate for millions of rows.
    std::int64_t not_finite() const;

private:
    void give_notices();

    const Stream& stream_;
    std::function<void(const std::string&)> warn_;
    std::array<ValueWindow, 3> axes_;
    ArrayView positions_;
    std::int64_t step_ = 1;  // between the rows that are looked at
    std::optional<Box> given_;
    bool has_told_of_outliers_ = false;
    bool has_told_of_not_finite_ = false;
};

}  // namespace warpglass
