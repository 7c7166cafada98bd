#include "views/field/field_filter.hpp"

#include "kernels/field/painter.hpp"
#include "views/field/parameters.hpp"

namespace warpglass {

FieldFilter::FieldFilter(const ViewContext& context, const FieldSource& source, bool needs_floats)
    : stream_(context.stream),
      cache_(stream_, source.size(), needs_floats),
      pyramid_(stream_, field::Plane(cache_.result())),
      colours_(without_notices(context)),
      colour_channels_(source.has_colour() ? 3 : 1) {}

bool FieldFilter::fits(const FieldSource& source, bool needs_floats) const {
    return source.size() == cache_.source().size && needs_floats == cache_.source().deep &&
           source.has_colour() == (colour_channels_ == 3);
}

void FieldFilter::update(const Settings& settings) {
    wanted_ = {.kind = settings[field::keys::filter], .radius = settings[field::keys::radius]};
    strength_ = settings[field::keys::strength];
    gain_ = settings[field::keys::gain];
    colours_.update(settings);
}

Interval FieldFilter::window_for(Interval source_window) const {
    return wanted_.kind == image::FilterKind::sobel ? Interval{0, std::abs(source_window.width()) / gain_}
                                                    : source_window;
}

void FieldFilter::advance(const FieldSource& source, const FieldTraits& traits, const ColourMapping& source_colours,
                          int first_row) {
    const Interval usual = traits.usual.value_or(source_colours.range());
    wanted_.noise = std::max(strength_ / 100 * Rebase().to_working(usual.width()), 1e-30F);
    wanted_.origin = Rebase().to_working(traits.origin.value_or(usual.low));
    if (is_stale_) field::copy_plane(stream_, source.plane(), cache_.source());
    if (std::exchange(is_stale_, false) || wanted_ != running_) cache_.restart(running_ = wanted_, first_row);
    if (cache_.rows_left() > 0) {
        pyramid_.invalidate(cache_.advance());
        show_result();
    }
    colours_.set_automatic_map(source_colours.map());
    colours_.lock(window_for(source_colours.window()), source_colours.is_logarithmic());
}

void FieldFilter::finish(Progress& progress) {
    if (cache_.rows_left() == 0) return;
    pyramid_.invalidate({0, cache_.result().size.height});
    cache_.finish(progress);
    show_result();
}

void FieldFilter::show_result() {
    if (cache_.rows_left() == 0) colours_.show(array().slice(2, 0, colour_channels_));
}

}  // namespace warpglass
