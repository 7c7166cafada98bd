// Whole numbers that name classes, in colours that tell them apart.
#pragma once

#include "kernels/field/sample_map.hpp"
#include "kernels/screen_part.hpp"
#include "kernels/values/queries.hpp"

namespace warpglass::field {

// The label is above 0.
WARPGLASS_HD Vec3 class_colour(std::int64_t label) {
    constexpr int chosen = 16;
    constexpr std::uint32_t colours[chosen]{0xf2545b, 0x3fa7f5, 0xf7c52b, 0x3ccf7e, 0xa66cf0, 0xff8c2e,
                                            0x35e0d8, 0xf78fc9, 0xb4e03c, 0x4a5fe0, 0xa8703f, 0x1c8a80,
                                            0xb02a63, 0xffe9b0, 0xbcc4ff, 0x6f8a22};
    if (label <= chosen) return from_rgb(colours[label - 1]);
    // Steps of irrational size keep near labels far apart in hue, saturation and brightness.
    const auto share = [&](std::uint32_t step) {
        return static_cast<float>(static_cast<std::uint32_t>(label) * step) * 0x1p-32F;
    };
    const float hue = 6 * share(0x9e3779b9), saturation = 0.45F + 0.45F * share(0xc13fa9a9),
                value = 0.65F + 0.35F * share(0x6a09e667);
    const auto channel = [&](float offset) {
        const float turn = hue + offset < 6 ? hue + offset : hue + offset - 6;
        return value * (1 - saturation * clamp(min(turn, 4 - turn), 0.0F, 1.0F));
    };
    return {channel(5), channel(3), channel(1)};
}

// Which labels an array has.
struct LabelSet {
    static constexpr int listed = 256;

    unsigned has[listed];
    unsigned has_between, has_above;  // any from 1 to 254, and any above 255

    // 255 marks what to ignore where it stands above a few classes. It is a class in a mask of 0 and 255, and among
    // many.
    WARPGLASS_HD bool ignores_255() const { return has_between != 0 && has_above == 0 && has[254] == 0; }
};

class LabelQuery : public Query<LabelSet> {
public:
    using Query::Query;

    // The result on the device is always renewed, and the host's if it is idle.
    void request(const ArrayView& labels);
    const LabelSet* on_device() const { return on_device_.data(); }
};

// Negative labels are always ignored.
struct IgnoredLabels {
    static constexpr int capacity = 8;

    double labels[capacity]{};
    int count = -1;  // negative to leave it to the LabelSet

    WARPGLASS_HD bool has(double label, const LabelSet& set) const {
        bool is_listed = count < 0 && label == 255 && set.ignores_255();
        for (int index = 0; index < count; ++index) is_listed |= label == labels[index];
        return is_listed || !(label >= 0);
    }
};

struct LabelPicture {
    ArrayView labels;  // (cells, rows, columns)
    SampleMap map;
    const LabelSet* set = nullptr;
    IgnoredLabels ignored;
    float fill_opacity = 1, outline_opacity = 1;
    float outline_width = 1;  // in pixels
    Vec4 zero;                // the colour and opacity of label 0
    bool has_one_colour = false;
    Vec3 one_colour;
};

void paint_labels(const Stream& stream, const LabelPicture& picture, const ScreenPart& screen);

}  // namespace warpglass::field
