#pragma once

#include "kernels/volume/medium.hpp"
#include "state/transfer.hpp"

namespace warpglass::volume {

// A grid whose level is a function, from 0 to 1, of the voxel, and a transfer function to see it through.
struct TestVolume {
    template <class Function>
    TestVolume(const Stream& stream, Lattice size, Vec3 spacing, Function level)
        : grid(stream, size, spacing), table(stream), medium(stream, grid.view().bricks) {
        std::vector<float> values(size.count());
        for (unsigned i = 0; i < values.size(); ++i) values[i] = level(size.cell(i));
        const Array<float> on_device(stream, values);
        grid.load(
            Voxels::of(ArrayView::dense(on_device.data(), ElementType::float32, {size.z, size.y, size.x}), {0, 1}));
        stream.synchronize();
    }

    const MediumView& classify(const std::string& text, float density) {
        const Transfer transfer = Transfer::parse(text);
        table.fill([&](float level) { return transfer.colour_at(level); },
                   [&](float level) { return transfer.at(level).opacity; });
        medium.classify(grid.view(), table, density);
        return medium.view();
    }

    Grid grid;
    TransferTable table;
    Medium medium;
};

}  // namespace warpglass::volume
