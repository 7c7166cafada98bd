#pragma once

#include "core/array_kind.hpp"
#include "scenes/document.hpp"
#include "scenes/image/parameters.hpp"

namespace warpglass::image {

struct ImageFile final : Document {
    HostArray array;
    // It came from a format for pictures, so its last axes are rows, columns and channels, and a second channel is
    // alpha.
    bool is_picture = false;
    float white = 0;                    // the top of the format's range, or 0 if it has none
    bool is_linear = false;             // The values are light itself, with no gamma.
    std::vector<std::uint32_t> labels;  // one for each pixel, or none
    Tones tones;

    void exchange_state(StateArchive& archive) override;

    ArrayLayout layout() const {
        const ArrayView elements = array.view();
        return is_picture ? ArrayLayout{elements, elements.rank - 3} : lay_out(elements, ArrayKind::image);
    }
    // The rows, columns and channels at index 0 of any leading axes.
    ArrayView first_image() const;
    Size size() const;
};

FileReader image_reader();

}  // namespace warpglass::image
