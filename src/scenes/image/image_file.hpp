#pragma once

#include "io/raster.hpp"
#include "scenes/document.hpp"
#include "scenes/image/parameters.hpp"

namespace warpglass::image {

struct ImageFile final : Document {
    io::Raster raster;
    std::vector<std::uint32_t> labels;  // one for each pixel, or none
    Tones tones;

    void exchange_state(StateArchive& archive) override;

    Packing packing() const { return {raster.channels, static_cast<int>(raster.format().bytes())}; }
};

FileReader image_reader();

}  // namespace warpglass::image
