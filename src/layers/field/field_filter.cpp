#include "layers/field/field_filter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/input_error.hpp"
#include "kernels/field/painter.hpp"
#include "kernels/field/widening.hpp"
#include "layers/field/parameters.hpp"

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
    const ValueSummary& summary = source_colours.summary();
    const Interval bulk = summary.usual.width() > 0 ? summary.usual : summary.extremes;
    set_rebase(fits_float(source.plane().type()) ? Rebase{} : Rebase::for_window(bulk, false));

    const auto noise_for = [&](Interval range) {
        return std::max(strength_ / 100 * Rebase{0, rebase_.scale}.to_working(range.width()), 1e-30F);
    };
    const Interval usual = traits.facts.usual_range.value_or(source_colours.range());
    wanted_.noise = noise_for(usual);
    wanted_.origin = rebase_.to_working(traits.facts.bulk_low.value_or(usual.low));
    // A denoiser squares differences in units of the noise, and the bulk's own must not vanish in those units.
    const double bulk_width = bulk.width() > 0 ? bulk.width() * rebase_.scale : 1;
    const double reach = wanted_.kind == image::FilterKind::sobel
                             ? 1e37
                             : std::min({1e36, 1e30 * bulk_width, 1e16 * std::max<double>(wanted_.noise, bulk_width)});
    out_of_reach_.reset();
    for (const double extreme : {summary.extremes.low, summary.extremes.high}) {
        if (std::abs(extreme - bulk.low) * rebase_.scale > reach) out_of_reach_ = extreme;
    }
    if (out_of_reach_) wanted_.noise = noise_for(bulk);

    field::Plane plane = source.plane();
    plane.set_rebase(rebase_);
    if (is_stale_) field::copy_plane(stream_, plane, cache_.source());
    if (std::exchange(is_stale_, false) || wanted_ != running_) cache_.restart(running_ = wanted_, first_row);
    if (cache_.rows_left() > 0) show_result(cache_.advance());
    colours_.set_automatic_map(source_colours.map());
    colours_.lock(window_for(source_colours.window()), source_colours.is_logarithmic());
}

void FieldFilter::finish(Progress& progress) {
    if (cache_.rows_left() == 0) return;
    const image::Rows all{0, cache_.result().size.height};
    try {
        cache_.finish(progress);
    } catch (const Cancelled&) {
        show_result(all);
        throw;
    }
    show_result(all);
}

ArrayView FieldFilter::array() const {
    const Size size = cache_.result().size;
    const int device = stream_.device().index();
    return rebase_.is_identity()
               ? field::Plane::array_of(cache_.result(), device)
               : ArrayView::dense(widened_.data(), ElementType::float64, {size.height, size.width, 4}, device);
}

void FieldFilter::require_in_reach() const {
    if (!out_of_reach_) return;
    throw InputError(fmt::format(
        "the filtered values cannot be saved: a filter works in floats, which cannot hold {:g} beside the other values",
        *out_of_reach_));
}

void FieldFilter::set_rebase(const Rebase& rebase) {
    if (rebase == rebase_) return;
    // The doubles are kept once they are made, since a scan may still be reading them.
    if (widened_.size() == 0) {
        widened_ = Array<double>(stream_, 4 * cache_.result().size.area());
        widened_.clear(stream_);
    }
    rebase_ = rebase;
    pyramid_.show(field::Plane(array(), field::Form::colour_alpha));
    is_stale_ = true;
}

void FieldFilter::show_result(image::Rows changed) {
    // Edges are differences, which have no origin.
    const Rebase undone{running_.kind == image::FilterKind::sobel ? 0 : rebase_.origin, rebase_.scale};
    if (!rebase_.is_identity()) field::widen_rows(stream_, cache_.result(), changed, undone, widened_.data());
    pyramid_.invalidate(changed);
    if (cache_.rows_left() == 0) colours_.show(array().slice(2, 0, colour_channels_));
}

}  // namespace warpglass
