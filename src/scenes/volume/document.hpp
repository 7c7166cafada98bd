#pragma once

#include "io/volume.hpp"
#include "scenes/document.hpp"

namespace warpglass::volume {

struct VolumeDocument final : Document {
    // Version 1 of saved states holds a volume as these figures and 16-bit levels between `min` and `max`.
    struct Quantised {
        struct Facts {
            io::Volume::Shape shape;
            double min = 0, max = 0, sum = 0;  // of the finite values
            std::int64_t not_finite = 0;
        };

        Facts facts;
        std::vector<std::uint16_t> levels;
    };

    io::Volume volume;                   // Its array may have any number of axes.
    std::optional<Quantised> quantised;  // that the array was made from

    ArrayLayout layout() const { return lay_out(volume.array.view(), ArrayKind::volume); }
    void exchange_state(StateArchive& archive) override;
};

FileReader file_reader();

}  // namespace warpglass::volume
