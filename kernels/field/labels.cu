#include "kernels/field/labels.hpp"

#include "kernels/for_each_queued.hpp"
#include "kernels/values/ordered_bits.hpp"

namespace warpglass::field {
namespace {

struct NoteLabel {
    ArrayView labels;
    LabelSet* set;

    WARPGLASS_HD static void raise(unsigned& flag) {
        if (flag == 0) atomic_max(&flag, 1U);
    }

    WARPGLASS_HD void operator()(std::size_t index) const {
        const float label = load_real<float>(labels.type, labels.at_flat(static_cast<std::int64_t>(index))) + 0.5F;
        if (!(label >= 0)) return;
        raise(label < LabelSet::listed ? set->has[static_cast<int>(label)] : set->has_above);
        if (label >= 1 && label < LabelSet::listed - 1) raise(set->has_between);
    }
};

struct PaintLabels {
    LabelPicture picture;
    Backdrop backdrop;

    // A place with no sample has the label that is given.
    WARPGLASS_HD double label_at(SampleMap::Place place, int cell, double otherwise) const {
        if (place.cell != cell) return otherwise;
        const ArrayView& labels = picture.labels;
        return std::floor(
            load_real<double>(labels.type, labels.at(cell, static_cast<int>(place.y), static_cast<int>(place.x))) +
            0.5);
    }

    WARPGLASS_HD uchar4 operator()(int column, int row) const {
        const Vec3 behind = backdrop(column, row);
        const float x = static_cast<float>(column) + 0.5F, y = static_cast<float>(row) + 0.5F;
        const SampleMap::Place place = picture.map(x, y);
        if (place.cell < 0 || !picture.map.is_in_view(column, row)) return to_pixel(behind);
        const double label = label_at(place, place.cell, 0);
        if (!is_finite(label)) {
            const std::byte* element =
                picture.labels.at(place.cell, static_cast<int>(place.y), static_cast<int>(place.x));
            return to_pixel(is_gap(picture.labels.type, element) ? behind : ColourScale::nan_colour());
        }
        if (picture.ignored.has(label, *picture.set)) return to_pixel(behind);
        if (label == 0) return to_pixel(mix(behind, picture.zero.xyz, picture.zero.w));

        float opacity = picture.fill_opacity;
        for (int side = 0; side < 4 && opacity != picture.outline_opacity; ++side) {
            const float reach = side % 2 == 0 ? picture.outline_width : -picture.outline_width;
            if (label_at(side < 2 ? picture.map(x + reach, y) : picture.map(x, y + reach), place.cell, label) != label)
                opacity = picture.outline_opacity;
        }
        const Vec3 own =
            picture.has_one_colour ? picture.one_colour : class_colour(static_cast<std::int64_t>(min(label, 9e18)));
        return to_pixel(mix(behind, own, opacity));
    }
};

}  // namespace

void LabelQuery::request(const ArrayView& labels) {
    on_device_.clear(stream_);
    for_each(stream_, static_cast<std::size_t>(labels.count()), NoteLabel{labels.in_memory_order(), on_device_.data()});
    if (is_idle()) send();
}

void paint_labels(const Stream& stream, const LabelPicture& picture, const ScreenPart& screen) {
    generate(stream, screen, PaintLabels{picture, screen.backdrop});
}

}  // namespace warpglass::field
