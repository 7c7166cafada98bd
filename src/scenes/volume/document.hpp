#pragma once

#include "io/volume.hpp"
#include "scenes/document.hpp"

namespace warpglass::volume {

struct VolumeDocument final : Document {
    io::Volume volume;

    void exchange_state(StateArchive& archive) override;
};

// NRRD, .npy and raw.
FileReader file_reader();

}  // namespace warpglass::volume
