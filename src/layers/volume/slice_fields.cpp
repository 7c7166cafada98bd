#include "layers/volume/slice_fields.hpp"

#include "layers/field/field_source.hpp"

namespace warpglass::volume {

// The palette holds the gamma and the direction already.
ColourScale SliceFields::colours_of(const Classification& classification) {
    if (std::exchange(palette_version_, classification.version()) != classification.version()) {
        host_palette_.resize(palette_.size());
        for (std::size_t entry = 0; entry < host_palette_.size(); ++entry)
            host_palette_[entry] =
                classification.colours().colour_at(static_cast<float>(entry) / (ColourScale::palette_size - 1));
        stream_.copy(palette_.data(), host_palette_.data(), palette_.bytes());
    }
    ColourScale colours = classification.colours().scale();
    colours.gamma = 1;
    colours.is_reversed = false;
    colours.palette = palette_.data();
    return colours;
}

void SliceFields::paint(const ScreenPart& screen, const Viewpoint& viewpoint, const ArrayView& voxels,
                        std::uint64_t version, const Classification& classification, field::Sampling sampling) {
    const FieldSource source(slice_of(voxels, viewpoint).with_new_axis(2), {}, field::VectorPart::magnitude);
    Slice& slice = slices_.at(viewpoint.slice_axis);
    const std::pair wanted(version, viewpoint.slice_index);
    if (!slice.pyramid.fits(source.plane())) slice.pyramid = field::Pyramid(stream_, source.plane());
    if (std::exchange(slice.shown, wanted) != wanted) slice.pyramid.show(source.plane());

    const ColourScale colours = colours_of(classification);
    field::FlatPicture picture;
    picture.map = sample_map(viewpoint, source.size());
    picture.after = {slice.pyramid.sampler(stream_, colours.rebase, sampling, detail_of(picture.map), screen.queue),
                     colours};
    if (const ValueSummary& summary = classification.colours().summary(); summary.gaps > 0) {
        picture.with_gaps = slice.pyramid.full();
        picture.is_otherwise_finite = summary.not_finite() == 0;
    }
    field::paint(stream_, picture, screen);
}

}  // namespace warpglass::volume
