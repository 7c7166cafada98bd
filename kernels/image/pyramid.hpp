#pragma once

#include <span>

#include "core/progress.hpp"
#include "kernels/image/pixels.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::image {

// An image at full size, at half of that, and so on down to one pixel. Sizes round up.
struct Levels {
    static constexpr int max = 17;

    Pixels level[max];
    int count = 0;
};

// Plain memory rather than textures, since the filters write it a band at a time.
class Pyramid {
public:
    Pyramid() = default;
    Pyramid(const Stream& stream, Size size, bool deep);

    static std::size_t bytes_for(Size size, bool deep) { return Pixels{nullptr, size, deep}.bytes() / 3 * 4; }

    const Levels& levels() const { return levels_; }
    const Pixels& full() const { return levels_.level[0]; }

    // Fills every level from host memory, and waits for the stream.
    void upload(const Stream& stream, std::span<const std::byte> samples, Packing packing,
                Progress& progress = unwatched());
    // Brings the smaller levels up to date with some rows of the full one.
    void shrink(const Stream& stream, Rows rows, Progress& progress = unwatched());

private:
    Levels levels_;
    std::vector<Array<std::byte>> memory_;
};

// Into host memory. Waits for the stream.
std::vector<std::byte> download(const Stream& stream, const Pixels& pixels, Packing packing,
                                Progress& progress = unwatched());

}  // namespace warpglass::image
