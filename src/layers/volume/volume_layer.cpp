#include "layers/volume/volume_layer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/input_error.hpp"
#include "io/volume.hpp"
#include "layers/parameters.hpp"
#include "spaces/slice_panes.hpp"
#include "state/parameter_lists.hpp"

namespace warpglass {
namespace {

Stat size_stat(volume::Lattice size) {
    return {"size", "Voxels", std::array<std::int64_t, 3>{size.x, size.y, size.z}};
}

}  // namespace

using volume::Style;

VolumeLayer::VolumeLayer(const ViewContext& context, const Settings& settings, const VolumeHome& home)
    : context_(context),
      settings_(settings),
      home_(home),
      style_(settings[volume_keys::style]),
      classification_(context),
      slice_probe_(context.stream),
      ray_probe_(context.stream) {
    classification_.update(settings);
}

void VolumeLayer::show(const LayerData& data) {
    const ArrayView& array = data.array;
    if (array.rank != 3)
        throw InputError("a volume has three axes, and this has the shape " + shape_text(array.lengths()));
    array.require_readable_on(context_.stream.device().index());
    io::checked_voxels({.size = {array.shape[2], array.shape[1], array.shape[0]}});
    const volume::Lattice size = volume::lattice_of(array);
    const bool is_reshaped = !array_ || size != size_;
    if (is_reshaped || data.facts.spacing != facts_.spacing || data.facts.origin != facts_.origin)
        allocate(settings_, data.facts, size, context_.picture);
    classification_.prefer(data.facts.usual_range);
    classification_.set_is_scan(data.facts.is_anatomical);
    classification_.show(array, is_reshaped || array.type != array_.type);
    array_ = array;
    facts_ = data.facts;
    size_ = size;
    ++version_;
    is_prepared_ = false;
}

// All that can fail when the settings, the array's size or the picture change. If it throws, nothing has changed.
void VolumeLayer::allocate(const Settings& settings, const ArrayFacts& facts, volume::Lattice size, Size picture) {
    ArrayFacts chosen = facts;
    if (const auto given = volume::parse_spacing(settings[volume_keys::spacing]))
        chosen.spacing = {given->x, given->y, given->z};
    const Box box = box_of_voxels(settings, chosen, {size.x, size.y, size.z});
    const auto [x, y, z] = chosen.spacing;
    const glm::dvec3 spacing =
        settings[keys::extent] != "auto"
            ? glm::dvec3(box[0].width() / size.x, box[1].width() / size.y, box[2].width() / size.z)
        : x == 0 ? glm::dvec3(1)
                 : glm::abs(glm::dvec3(x, y, z));
    io::checked_voxels({.spacing = {spacing.x, spacing.y, spacing.z}});
    if (volume::is_flat(settings[volume_keys::style])) {
        if (!slices_) slices_.emplace(context_.stream);
        rays_.reset();
    } else {
        const volume::RayRenderer::Layout layout{size, spacing, settings[volume_keys::shadows],
                                                 is_among_others_ || settings[keys::opacity] < 1};
        if (rays_ && rays_->layout() == layout) {
            rays_->configure(settings, picture);
        } else {
            rays_ = std::make_unique<volume::RayRenderer>(context_, layout, settings, picture);
        }
        slices_.reset();
    }
    spacing_ = spacing;
    box_ = box;
    is_prepared_ = false;
}

void VolumeLayer::update(const Settings& settings) {
    if (array_) allocate(settings, facts_, size_, context_.picture);
    settings_ = settings;
    style_ = settings[volume_keys::style];
    classification_.update(settings);
}

void VolumeLayer::resize(Size picture) {
    if (picture == context_.picture) return;
    allocate(settings_, facts_, size_, picture);
    context_.picture = picture;
}

Framing VolumeLayer::framing() const {
    if (!rays_)
        return SliceFraming{array_, spacing_, style_ == Style::three_slices, facts_.is_anatomical, home_.slice_places};
    return WorldFraming{.box = box_,
                        .unit = std::max({box_[0].width(), box_[1].width(), box_[2].width()}),
                        .home = home_.camera.value_or(camera_on_ball(length(volume::extent_of(size_, spacing_)) / 2)),
                        .limits = {.min_distance = 0.02F, .max_distance = 12, .reach = 1},
                        // Each turn would start the paths again.
                        .may_turn = style_ != Style::path_trace};
}

void VolumeLayer::set_company(const Company& company, const PageStyle& style) {
    const bool is_among_others = company.is_shared || style.is_light();
    if (std::exchange(is_among_others_, is_among_others) != is_among_others && array_)
        allocate(settings_, facts_, size_, context_.picture);
}

std::vector<KeyEntry> VolumeLayer::key() const {
    const std::optional<Vec3> colour = classification_.plain_colour();
    return colour ? std::vector<KeyEntry>{{"", *colour, KeyEntry::Mark::patch}} : std::vector<KeyEntry>();
}

float VolumeLayer::surface_opacity() const {
    return settings_[keys::opacity];
}

std::optional<Vec3> VolumeLayer::background() const {
    if (drawing() != Drawing::whole_picture) return std::nullopt;
    const uchar4 pixel = volume::encode(volume::StudioLighting::backdrop(), 0.5F);
    return Vec3{static_cast<float>(pixel.x), static_cast<float>(pixel.y), static_cast<float>(pixel.z)} * (1.0F / 255);
}

void VolumeLayer::prepare() {
    classification_.refresh();
    if (rays_) rays_->prepare(array_, version_, classification_);
    is_prepared_ = true;
}

volume::SurfaceTriangles VolumeLayer::surface() const {
    if (!rays_ || rays_->mesh() == nullptr)
        throw InputError("only a surface can be saved as a mesh: set view to surface");
    volume::SurfaceTriangles triangles = rays_->mesh()->download();
    const Vec3 voxels_per_length = size_.sides() * volume::reciprocal(volume::extent_of(size_, spacing_));
    const Vec3 middle = size_.sides() * 0.5F - Vec3{0.5F, 0.5F, 0.5F};
    for (Vec3& place : triangles.places) {
        const Vec3 voxel = place * voxels_per_length + middle;
        const glm::vec3 position = position_of({voxel.x, voxel.y, voxel.z});
        place = {position.x, position.y, position.z};
    }
    return triangles;
}

glm::dmat3 VolumeLayer::turn() const {
    glm::dmat3 columns(1);
    for (int i = 0; facts_.directions && i < 9; ++i) columns[i / 3][i % 3] = (*facts_.directions)[i / 3][i % 3];
    return columns;
}

glm::dvec3 VolumeLayer::position_of(glm::dvec3 voxel) const {
    const glm::dvec3 from_middle = (voxel + 0.5 - glm::dvec3(size_.x, size_.y, size_.z) / 2.0) * spacing_;
    return glm::dvec3(box_[0].middle(), box_[1].middle(), box_[2].middle()) + turn() * from_middle;
}

void VolumeLayer::report(ParameterReport& report) const {
    classification_.report(report);
    if (settings_[volume_keys::spacing] == "auto")
        report.value(volume_keys::spacing, number_list_text({spacing_.x, spacing_.y, spacing_.z}, 9));
    report.hide(volume_keys::clip_at, settings_[volume_keys::clip] == "none");
    report.hide(volume_keys::marks, classification_.colours().summary().not_finite() == 0);
    const bool shows_opacity = style_ == Style::composite || style_ == Style::path_trace;
    report.hide(volume_keys::transfer, !shows_opacity && !classification_.colours().has_automatic_map());
}

void VolumeLayer::camera_moved() {
    if (rays_) rays_->camera_moved();
}

bool VolumeLayer::is_still() const {
    return is_prepared_ && classification_.is_settled() && (!rays_ || rays_->is_still());
}

void VolumeLayer::step(int count, const Viewpoint& viewpoint) {
    if (style_ != Style::path_trace || rays_->layout().has_depth) return;
    prepare();
    rays_->add_paths(count, {viewpoint, box_, turn()});
}

std::span<const Use> VolumeLayer::outputs() {
    if (!rays_) return {};
    // Buffers may have to grow for new data, which they cannot once they are mapped.
    prepare();
    return rays_->outputs();
}

void VolumeLayer::refresh(const Viewpoint& /*viewpoint*/) {
    if (!rays_) prepare();
}

void VolumeLayer::paint(const ScreenPart& screen, const Viewpoint& viewpoint) {
    slices_.value().paint(screen, viewpoint, array_, version_, classification_,
                          settings_[volume_keys::smooth] ? field::Sampling::bilinear : field::Sampling::nearest);
}

void VolumeLayer::draw(const Canvas& canvas, const Viewpoint& viewpoint) {
    rays_->layout().has_depth ? rays_->draw_surface({viewpoint, box_, turn()})
                              : rays_->draw(canvas, {viewpoint, box_, turn()});
}

void VolumeLayer::draw_fog(const Canvas& canvas, const Viewpoint& viewpoint) {
    rays_->draw_fog(canvas, viewpoint, {viewpoint, box_, turn()}, settings_[keys::opacity]);
}

void VolumeLayer::annotate(Overlay& overlay, const Viewpoint& viewpoint) {
    if (rays_ && viewpoint.has_legend)
        volume::draw_box_edges(overlay, {viewpoint, box_, turn()}, volume::extent_of(size_, spacing_));
}

std::vector<Stat> VolumeLayer::style_stats(bool may_wait) {
    std::vector<Stat> stats = rays_ ? rays_->stats(may_wait) : std::vector<Stat>();
    if (style_ == Style::surface)
        stats.insert(stats.begin(), {"surface_value", "Surface at", classification_.surface_value()});
    return stats;
}

std::vector<Stat> VolumeLayer::stats() {
    const ValueSummary summary = classification_.colours().exact_summary();
    prepare();
    std::vector<Stat> stats = summary_stats(summary);
    stats.insert(stats.begin(), size_stat(size_));
    std::ranges::move(style_stats(true), std::back_inserter(stats));
    return stats;
}

std::vector<Stat> VolumeLayer::readout() {
    std::vector<Stat> stats{size_stat(size_)};
    std::ranges::move(classification_.colours().readout(), std::back_inserter(stats));
    std::ranges::move(style_stats(false), std::back_inserter(stats));
    // Whole values are shown with all their digits.
    for (Stat& stat : stats) {
        const double* value = std::get_if<double>(&stat.value);
        if (value != nullptr && std::abs(*value) < 1e9 && *value == std::floor(*value))
            stat.value = static_cast<std::int64_t>(*value);
    }
    return stats;
}

// On a logarithmic scale, or the background would be all there is to see.
Histogram VolumeLayer::histogram() {
    Histogram histogram = classification_.colours().histogram();
    for (Histogram::Series& series : histogram.series) {
        for (float& count : series.counts) count = std::log1p(count);
    }
    return histogram;
}

const ProbedElements* VolumeLayer::probe_voxel(const Viewpoint& viewpoint) {
    if (!rays_) {
        const ArrayView slice = volume::slice_of(array_, viewpoint);
        const auto sample = pointed_sample(
            viewpoint, sample_map(viewpoint, {static_cast<int>(slice.shape[1]), static_cast<int>(slice.shape[0])}));
        if (!sample) return nullptr;
        std::array<std::int64_t, 3> voxel{};
        voxel.at(viewpoint.slice_axis) = viewpoint.slice_index;
        voxel.at(SlicePanes::across(viewpoint.slice_axis)) = sample->column;
        voxel.at(SlicePanes::down(viewpoint.slice_axis)) = sample->row;
        const ArrayView element = slice.select(0, sample->row).slice(0, sample->column, 1);
        slice_probe_.request({&element, 1}, voxel);
    } else if (is_prepared_) {
        rays_->pick(ray_probe_, {viewpoint, box_, turn()}, viewpoint.pointer.value());
    }
    if (!context_.is_interactive) context_.stream.synchronize();
    const std::optional<ProbedElements>& found = rays_ ? ray_probe_.latest() : slice_probe_.latest();
    return found && found->count > 0 ? &*found : nullptr;
}

std::optional<Pick> VolumeLayer::pick(const Viewpoint& viewpoint) {
    const ProbedElements* found = probe_voxel(viewpoint);
    if (found == nullptr) return std::nullopt;
    const auto [x, y, z] = found->indices;
    return Pick{{z, y, x}, position_of(glm::dvec3(x, y, z))};
}

std::vector<Stat> VolumeLayer::probe(const Viewpoint& viewpoint) {
    const ProbedElements* found = probe_voxel(viewpoint);
    if (found == nullptr) return {};
    const auto [x, y, z] = found->indices;
    return {{"value", "Value", found->text(0)}, {"x", "x", x}, {"y", "y", y}, {"z", "z", z}};
}

void VolumeLayer::exchange_state(StateArchive& archive) {
    // New data would start the paths again, so they are taken in first.
    prepare();
    if (rays_) rays_->exchange_state(archive);
}

}  // namespace warpglass
