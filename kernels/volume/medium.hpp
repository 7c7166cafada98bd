#pragma once

#include <functional>
#include <vector>

#include "kernels/volume/march.hpp"

namespace warpglass::volume {

// A transfer function as kernels read it.
class TransferTable {
public:
    explicit TransferTable(const Stream& stream);

    // Both functions take a level from 0 to 1. Colours are as displayed. It does not wait for the stream.
    void fill(const std::function<Vec3(float)>& colour_at, const std::function<float(float)>& opacity_at);
    // The same, but opaque above a level and clear below it.
    void fill_solid(const std::function<Vec3(float)>& colour_at, float threshold);

    // Linear colours, of which entry `table_entries` is the last.
    const Vec4* palette() const { return palette_.on_device.data(); }

private:
    friend class Medium;

    // The top level has an entry of its own, and a reading also takes the entry after.
    static constexpr int size = table_entries + 2;

    template <class T>
    struct Column {
        explicit Column(const Stream& stream) : on_host(size), on_device(stream, size) {}

        // CUDA has read pageable memory by the time that the call returns.
        void send(const Stream& stream) { stream.copy(on_device.data(), on_host.data(), on_device.bytes()); }

        std::vector<T> on_host;
        Array<T> on_device;
    };

    const Stream& stream_;
    Column<Vec4> integral_;
    Column<Vec4> palette_;
    Column<int> visible_below_;  // how many of the entries below each have any opacity
};

// A grid seen through a transfer function, with the distances by which rays leap.
class Medium {
public:
    // For a table that is filled solid.
    static constexpr float solid_density = 1000;

    Medium(const Stream& stream, Lattice bricks);

    // Call it whenever either has changed. Both must last while the view is used.
    void classify(const GridView& grid, const TransferTable& table, float density);

    const MediumView& view() const { return view_; }

private:
    const Stream& stream_;
    Array<std::uint8_t> clearance_;
    Array<std::uint8_t> scratch_;
    MediumView view_{};
};

}  // namespace warpglass::volume
