#pragma once

#include "kernels/volume/march.hpp"
#include "kernels/volume/transfer.hpp"

namespace warpglass::volume {

// The tables that a transfer function makes of a grid, which must outlive this.
class Medium {
public:
    Medium(const Stream& stream, const GridView& grid);

    // Waits for the stream.
    void classify(const Transfer& transfer, float density);
    // In the transfer function's colours, but opaque above a level and clear below it.
    void classify_solid(const Transfer& transfer, float threshold);

    const MediumView& view() const { return view_; }

private:
    void build(const Transfer& colours, const Transfer& opacities, float density);

    const Stream& stream_;
    Array<Vec4> integral_;
    Array<Vec4> palette_;
    Array<int> visible_below_;
    Array<std::uint8_t> clearance_;
    Array<std::uint8_t> scratch_;
    MediumView view_;
};

}  // namespace warpglass::volume
