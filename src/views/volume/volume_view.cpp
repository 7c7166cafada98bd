#include "views/volume/volume_view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/bounds.hpp"
#include "core/input_error.hpp"
#include "io/volume.hpp"
#include "state/parameter_lists.hpp"

namespace warpglass {
namespace {

constexpr OrbitLimits volume_orbit_limits{.min_distance = 0.02F, .max_distance = 12, .reach = 1};

// The block "camera" of a saved state.
struct SavedVolumeCamera {
    OrbitCamera orbit;
    volume::SlicePanes::SavedCamera slice;
};

Stat size_stat(volume::Lattice size) {
    return {"size", "Voxels", std::array<std::int64_t, 3>{size.x, size.y, size.z}};
}

}  // namespace

using volume::Style;

VolumeView::VolumeView(const ViewContext& context, const Settings& settings)
    : context_(context),
      settings_(settings),
      picture_(context.picture),
      classification_(context),
      legend_(context),
      orbit_(camera_on_ball(1), volume_orbit_limits, UpAxis::z),
      slices_(context),
      slice_probe_(context.stream),
      space_probe_(context.stream) {
    take_settings(settings);
}

void VolumeView::set_hints(const VolumeHints& hints) {
    hints_ = hints;
    classification_.prefer(hints.range);
    classification_.set_is_scan(hints.is_anatomical);
}

void VolumeView::show(const ViewData& data) {
    const ArrayView& array = data.array;
    if (array.rank != 3)
        throw InputError("a volume has three axes, and this has the shape " + shape_text(array.lengths()));
    array.require_readable_on(context_.stream.device().index());
    io::checked_voxels({.size = {array.shape[2], array.shape[1], array.shape[0]}});
    const volume::Lattice size = volume::lattice_of(array);
    const bool is_reshaped = !array_ || size != size_;
    if (is_reshaped) allocate(settings_, size, picture_);

    classification_.show(array, is_reshaped || array.type != array_.type);
    array_ = array;
    size_ = size;
    ++version_;
    if (is_reshaped) lay_out();
    note_change();
}

// All that can fail when the settings, the array's size or the picture change. If it throws, nothing has changed.
void VolumeView::allocate(const Settings& settings, volume::Lattice size, Size picture) {
    if (volume::is_flat(settings[volume_keys::style])) {
        if (!slice_image_) slice_image_.emplace(context_.interop, picture);
        if (slice_image_->size() != picture) slice_image_->resize(picture);
        slice_outputs_ = {*slice_image_};
        space_.reset();
        return;
    }
    const volume::SpaceRenderer::Layout layout{
        size, volume::parse_spacing(settings[volume_keys::spacing]).value_or(hints_.spacing),
        settings[volume_keys::shadows]};
    if (space_ && space_->layout() == layout) {
        space_->configure(settings, picture);
    } else {
        space_ = std::make_unique<volume::SpaceRenderer>(context_, layout, settings, picture);
    }
    slice_image_.reset();
}

void VolumeView::update(const Settings& settings) {
    if (array_) allocate(settings, size_, picture_);
    take_settings(settings);
    if (array_) lay_out();
}

void VolumeView::take_settings(const Settings& settings) {
    settings_ = settings;
    style_ = settings[volume_keys::style];
    classification_.update(settings);
    legend_.update(settings);

    // `camera` moves only the camera that is in use when it changes.
    const bool has_new_pose = std::exchange(last_pose_, settings[keys::camera]) != settings[keys::camera];
    slices_.update(settings, has_new_pose && volume::is_flat(style_));
    if (has_new_pose && !volume::is_flat(style_)) orbit_pose_ = last_pose_;
    Settings for_orbit = settings;
    for_orbit.adopt(keys::camera.name, orbit_pose_);
    orbit_.update(for_orbit);
    note_change();
}

void VolumeView::resize(Size picture) {
    if (array_) allocate(settings_, size_, picture);
    picture_ = picture;
    if (array_) lay_out();
    note_change();
}

void VolumeView::lay_out() {
    spacing_ = volume::parse_spacing(settings_[volume_keys::spacing]).value_or(hints_.spacing);
    orbit_.set_home(hints_.home.value_or(camera_on_ball(length(volume::extent_of(size_, spacing_)) / 2)), UpAxis::z);
    slices_.lay_out(size_, spacing_, picture_, legend_);
    for (int axis = 0; axis < 3; ++axis) {
        const std::optional<int> missing = slices_.panes().missing_layer(axis);
        if (std::exchange(missing_layers_[axis], missing) == missing || !missing) continue;
        context_.warn(fmt::format("{} is {}, past the last layer, so layer {} is shown", volume_keys::layers[axis].name,
                                  *missing, size_.along(axis) - 1));
    }
}

void VolumeView::note_change() {
    is_prepared_ = false;
    frames_unchanged_ = 0;
}

void VolumeView::prepare() {
    if (!array_) throw UsageError("the volume view has been shown no array");
    classification_.refresh();
    if (space_) space_->prepare(array_, version_, classification_);
    is_prepared_ = true;
}

volume::SurfaceTriangles VolumeView::surface() const {
    if (!space_ || space_->mesh() == nullptr)
        throw InputError("only a surface can be saved as a mesh: set view to surface");
    volume::SurfaceTriangles triangles = space_->mesh()->download();
    const Vec3 voxels_per_length = size_.sides() * volume::reciprocal(volume::extent_of(size_, spacing_));
    const Vec3 middle = size_.sides() * 0.5F - Vec3{0.5F, 0.5F, 0.5F};
    const glm::vec3 spacing = spacing_;
    for (Vec3& place : triangles.places)
        place = (place * voxels_per_length + middle) * Vec3{spacing.x, spacing.y, spacing.z};
    return triangles;
}

void VolumeView::report(ParameterReport& report) const {
    const bool is_flat = volume::is_flat(style_);
    classification_.report(report);
    slices_.report(report, is_flat);
    if (is_flat) {
        report.limit_choices(keys::camera, 2);
    } else {
        orbit_.report(report);
    }
    if (settings_[volume_keys::spacing] == "auto")
        report.value(volume_keys::spacing, number_list_text({spacing_.x, spacing_.y, spacing_.z}, 9));
    report.hide(volume_keys::clip_at, settings_[volume_keys::clip] == "none");
    report.hide(volume_keys::marks, classification_.colours().summary().not_finite() == 0);
    const bool shows_opacity = style_ == Style::composite || style_ == Style::path_trace;
    report.hide(volume_keys::transfer, !shows_opacity && !classification_.colours().has_automatic_map());
}

void VolumeView::pointer(const Pointer& pointer) {
    pointer_position_ = pointer.is_inside ? std::optional(pointer.position) : std::nullopt;
    if (pointer.left) frames_unchanged_ = 0;
    if (volume::is_flat(style_)) return slices_.pointer(pointer);
    if (orbit_.steer(pointer) && space_) space_->camera_moved();
}

std::string VolumeView::controls() const {
    return volume::is_flat(style_) ? slices_.controls() : "Drag to orbit, right-drag to pan, scroll to zoom.";
}

bool VolumeView::is_still() const {
    // The ruler's profile arrives a frame or two after it is asked for.
    constexpr int ruler_frames = 4;
    if (!is_prepared_ || !classification_.colours().is_settled()) return false;
    if (!space_) return !context_.is_interactive || !slices_.has_ruler() || frames_unchanged_ >= ruler_frames;
    return space_->is_still() && (style_ == Style::path_trace || !orbit_.is_turning());
}

void VolumeView::step(int count) {
    if (!space_) return;
    if (style_ != Style::path_trace) return orbit_.advance(count);
    prepare();
    space_->add_paths(count, orbit_.camera());
}

std::span<const Use> VolumeView::outputs() {
    // Buffers may have to grow for new data, which they cannot once they are mapped.
    prepare();
    return space_ ? space_->outputs() : slice_outputs_;
}

void VolumeView::write(const Frame& frame) {
    frames_unchanged_ = std::min(frames_unchanged_ + 1, 1000);
    if (space_) return space_->write(frame, orbit_.camera());
    slices_.write(array_, classification_, frame[*slice_image_]);
}

void VolumeView::draw(const Canvas& canvas) {
    const ColourMapping& colours = classification_.colours();
    if (!space_) {
        canvas.painter.draw(*slice_image_, canvas.filter);
        return slices_.draw_legend(canvas.overlay, legend_, colours, hints_.is_anatomical);
    }
    const OrbitCamera& camera = orbit_.camera();
    space_->draw(canvas, camera);
    if (legend_.is_shown(picture_)) volume::draw_box_edges(canvas.overlay, camera, volume::extent_of(size_, spacing_));
    const double longest = std::max({size_.x * spacing_.x, size_.y * spacing_.y, size_.z * spacing_.z});
    legend_.draw_in_space(canvas.overlay, &colours, glm::mat3(camera.view() * upright(UpAxis::z)),
                          longest * camera.pixel_size(picture_));
}

std::vector<Stat> VolumeView::view_stats(bool may_wait) {
    std::vector<Stat> stats = space_ ? space_->stats(may_wait) : slices_.stats();
    if (style_ == Style::surface)
        stats.insert(stats.begin(), {"surface_value", "Surface at", classification_.surface_value()});
    return stats;
}

std::vector<Stat> VolumeView::stats() {
    if (!array_) return {};
    const ValueSummary summary = classification_.colours().exact_summary();
    prepare();
    std::vector<Stat> stats = summary_stats(summary);
    stats.insert(stats.begin(), size_stat(size_));
    std::ranges::move(view_stats(true), std::back_inserter(stats));
    return stats;
}

std::vector<Stat> VolumeView::readout() {
    std::vector<Stat> stats{size_stat(size_)};
    std::ranges::move(classification_.colours().readout(), std::back_inserter(stats));
    std::ranges::move(view_stats(false), std::back_inserter(stats));
    // Whole values are shown with all their digits.
    for (Stat& stat : stats) {
        const double* value = std::get_if<double>(&stat.value);
        if (value != nullptr && std::abs(*value) < 1e9 && *value == std::floor(*value))
            stat.value = static_cast<std::int64_t>(*value);
    }
    return stats;
}

// On a logarithmic scale, or the background would be all there is to see.
Histogram VolumeView::histogram() {
    Histogram histogram = classification_.colours().histogram();
    for (Histogram::Series& series : histogram.series) {
        for (float& count : series.counts) count = std::log1p(count);
    }
    return histogram;
}

std::vector<Stat> VolumeView::probe() {
    if (!pointer_position_ || !array_) return {};
    if (!space_) {
        const auto voxel = slices_.voxel_at(*pointer_position_);
        if (!voxel) return {};
        const ArrayView element =
            array_.select(0, (*voxel)[2]).select(0, (*voxel)[1]).select(0, (*voxel)[0]).with_new_axis(0);
        slice_probe_.request({&element, 1}, *voxel);
    } else if (is_prepared_) {
        space_->pick(space_probe_, orbit_.camera(), *pointer_position_);
    }
    if (!context_.is_interactive) context_.stream.synchronize();
    const std::optional<ProbedElements>& found = space_ ? space_probe_.latest() : slice_probe_.latest();
    if (!found || found->count == 0) return {};
    const auto [x, y, z] = found->indices;
    return {{"value", "Value", found->text(0)}, {"x", "x", x}, {"y", "y", y}, {"z", "z", z}};
}

void VolumeView::exchange_state(StateArchive& archive) {
    // New data would start the paths again, so they are taken in first.
    if (array_) prepare();
    SavedVolumeCamera saved{orbit_.camera(), slices_.panes().saved_camera()};
    archive.value("camera", saved);
    archive.require(
        are_bounded({saved.slice.centre.x, saved.slice.centre.y}, 2) && is_within(saved.slice.height, 1e-5, 32),
        "camera", "the slice's place or height is out of range");
    if (archive.is_loading()) orbit_.restore(saved.orbit);
    slices_.exchange_state(archive, saved.slice);
    if (space_) space_->exchange_state(archive);
    if (archive.is_loading() && array_) slices_.lay_out(size_, spacing_, picture_, legend_);
}

}  // namespace warpglass
