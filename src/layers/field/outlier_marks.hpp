#pragma once

#include <memory>

#include "kernels/field/sample_map.hpp"
#include "views/colour/value_window.hpp"

namespace warpglass {

// Rings around the few values that an automatic range leaves out, which a reduced picture would average away.
class OutlierMarks {
public:
    explicit OutlierMarks(const ViewContext& context)
        : stream_(context.stream), is_interactive_(context.is_interactive) {}

    void invalidate() {
        if (query_) query_->invalidate();
    }
    // Once in a frame. The values have rows and columns.
    void refresh(const Scalars& values, const ValueWindow& window);
    bool is_settled() const { return !has_outliers_ || query_->is_current(); }
    void draw(Overlay& overlay, const field::SampleMap& map);

private:
    const Stream& stream_;
    bool is_interactive_;
    std::unique_ptr<OutlierQuery> query_;  // from the first outlier on
    Interval range_;
    Size searched_;
    bool has_outliers_ = false;
};

}  // namespace warpglass
