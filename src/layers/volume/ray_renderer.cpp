#include "layers/volume/ray_renderer.hpp"

#include <algorithm>

#include "kernels/volume/path_tracer.hpp"
#include "kernels/volume/pictures.hpp"

namespace warpglass::volume {
namespace {

constexpr int max_paths = 16384;  // for each pixel; then the picture is left as it is

Size traced_size(Size picture, const Settings& settings) {
    const auto scaled = [&](int side) { return std::max(static_cast<int>(side * settings[volume_keys::detail]), 1); };
    return {scaled(picture.width), scaled(picture.height)};
}

Vec3 spacing_ratios(glm::dvec3 spacing) {
    const glm::vec3 ratios(spacing / spacing.x);
    return {ratios.x, ratios.y, ratios.z};
}

// The box lies between these, as its own space measures them.
float2 fog_depths(const VolumeCamera& seen) {
    constexpr float radius = 0.87F;
    const float middle = -(seen.orbit.view() * glm::vec4(0, 0, 0, 1)).z;
    return {std::max(middle - radius, 0.0F), std::max(middle + radius, 1e-3F)};
}

}  // namespace

Vec3 extent_of(Lattice size, glm::dvec3 spacing) {
    const Vec3 sides = size.sides() * spacing_ratios(spacing);
    return sides * (1 / std::max({sides.x, sides.y, sides.z}));
}

RayRenderer::RayRenderer(const ViewContext& context, const Layout& layout, const Settings& settings, Size picture)
    : context_(context),
      layout_(layout),
      grid_(context.stream, layout.size, spacing_ratios(layout.spacing)),
      medium_(context.stream, grid_.view().bricks),
      lighting_(context.stream, grid_.view(), layout.shadows),
      stride_(context.stream),
      optical_depths_(context.stream),
      image_(context.interop, traced_size(picture, settings)) {
    configure(settings, picture);
}

void RayRenderer::configure(const Settings& settings, Size picture) {
    const Style style = settings[volume_keys::style];
    const Options wanted{.style = layout_.has_depth && style == Style::path_trace ? Style::composite : style,
                         .density = settings[volume_keys::density],
                         .lamp = settings[volume_keys::lamp],
                         .sampling = settings[volume_keys::sampling],
                         .clip_at = settings[volume_keys::clip_at],
                         .clip_normal = parse_clip_normal(settings[volume_keys::clip]),
                         .bounces = settings[volume_keys::bounces],
                         .has_floor = settings[volume_keys::floor] && !layout_.has_depth,
                         .marks_not_finite = settings[volume_keys::marks]};
    // First all that can fail.
    const Size size = traced_size(picture, settings);
    const bool is_surface = wanted.style == Style::surface;
    auto new_mesh = is_surface && !mesh_ ? std::make_unique<SurfaceMesh>(context_, layout_.size) : nullptr;
    const std::size_t summed = wanted.style == Style::path_trace ? size.area() : 0;
    std::optional<Array<Vec4>> new_sums;
    if (summed != path_sums_.size()) new_sums.emplace(context_.stream, summed);
    if (layout_.has_depth && !is_surface) {
        if (!fog_pass_) fog_pass_.emplace("volume/fog.frag");
        if (!fog_ || fog_->size() != size) fog_ ? fog_->resize(size) : void(fog_.emplace(context_.interop, size));
    }
    if (size != image_.size()) image_.resize(size);
    if (is_surface) (new_mesh ? new_mesh : mesh_)->configure(settings[mesh_renderer_key], picture);
    if (is_surface) fog_.reset();

    if (new_sums) path_sums_ = std::move(*new_sums);
    is_medium_stale_ |= is_surface != (mesh_ != nullptr) || wanted.density != options_.density ||
                        wanted.clip_at != options_.clip_at || length(wanted.clip_normal - options_.clip_normal) != 0;
    is_light_stale_ |= wanted.lamp != options_.lamp || wanted.has_floor != options_.has_floor;
    if (!is_surface || new_mesh) mesh_ = std::move(new_mesh);
    options_ = wanted;
    picture_ = picture;
    path_count_ = {.size = size};
}

void RayRenderer::camera_moved() {
    path_count_.paths = 0;
    stride_.camera_moved();
}

void RayRenderer::prepare(const ArrayView& array, std::uint64_t version, const Classification& classification) {
    const AxisScale levels = classification.level_scale();
    const Voxels voxels = Voxels::of(array, levels.range, levels.is_logarithmic);
    if (version != array_version_ || voxels.rebase != voxels_.rebase || voxels.scale != voxels_.scale) {
        grid_.load(voxels);
        array_ = array;
        voxels_ = voxels;
        array_version_ = version;
        is_medium_stale_ = true;
    }
    const auto classify = [&] {
        if (!is_medium_stale_ && classification.version() == table_version_) return;
        if (classification.version() != table_version_) classifications_unmeasured_ = 0;
        --classifications_unmeasured_;
        grid_.set_clip(options_.clip_normal, options_.clip_at);
        medium_.classify(grid_.view(), classification.table(),
                         mesh_ ? Medium::solid_density : options_.density * density_gain_);
        if (mesh_) mesh_->find(grid_.view(), classification.surface_threshold());
        surface_level_ = Isosurface::level_for(classification.surface_threshold());
        table_version_ = classification.version();
        is_medium_stale_ = false;
        is_light_stale_ = true;
        path_count_.paths = 0;
    };
    classify();
    follow_optical_depth(classification.is_automatic());
    classify();
    if (mesh_) mesh_->fit_buffers(!context_.is_interactive);
    prepare_marks(classification.colours());

    outputs_.clear();
    if (!layout_.has_depth) outputs_.emplace_back(image_);
    if (fog_) outputs_.emplace_back(*fog_);
    if (mesh_) mesh_->add_outputs(outputs_);
    if (marks_) outputs_.emplace_back(*marks_image_);
}

void RayRenderer::follow_optical_depth(bool is_automatic) {
    constexpr float usual_density = 100, wanted_mean = 0.8F, opaque = 2, max_gain = 2000;
    constexpr int between_measurements = 16;
    float gain = density_gain_;
    if (!is_automatic || mesh_ || options_.style == Style::maximum || options_.density != usual_density) {
        gain = 1;
        is_measuring_ = false;
    } else {
        if (classifications_unmeasured_ < 0 && !is_measuring_) {
            // Without the gain, so that the answer does not depend on the last one.
            MediumView plain = medium_.view();
            plain.density = usual_density;
            const bool is_first = !optical_depths_.latest();
            optical_depths_.request(plain);
            is_measuring_ = true;
            classifications_unmeasured_ = between_measurements;
            if (is_first || !context_.is_interactive) context_.stream.synchronize();
        }
        if (optical_depths_.is_idle()) is_measuring_ = false;
        if (const std::optional<OpticalDepths>& depths = optical_depths_.latest(); depths && depths->rays > 0) {
            const float mean = static_cast<float>(depths->sum) / static_cast<float>(depths->rays) / OpticalDepths::unit;
            const bool is_seen =
                static_cast<float>(depths->greatest) / OpticalDepths::unit > opaque && mean > wanted_mean / 4;
            gain = is_seen ? 1 : std::clamp(wanted_mean / mean, 1.0F, max_gain);
        }
    }
    is_medium_stale_ |= std::exchange(density_gain_, gain) != gain;
}

// A few such voxels are a fault to be found. Many are a mask, which must not hide the data.
void RayRenderer::prepare_marks(const ColourMapping& colours) {
    const ValueSummary& summary = colours.summary();
    marks_.reset();
    if (!options_.marks_not_finite || summary.not_finite() == 0) return;
    if (!marks_image_) marks_image_.emplace(context_.interop, image_.size());
    if (marks_image_->size() != image_.size()) marks_image_->resize(image_.size());
    const bool is_mask = summary.not_finite() > summary.finite / 16 && summary.finite > 0;
    const bool is_hard_to_see = summary.not_finite() < 4096 && 4 * layout_.size.longest() > image_.size().height;
    marks_ = {colours.scale().infinity_colour(), is_mask ? 0.16F : 1, is_hard_to_see ? 0.35F : 0};
}

RayCamera RayRenderer::rays(const VolumeCamera& seen, int stride) const {
    RayCamera camera = ray_camera(seen, picture_);
    camera.voxels_per_step = 1 / options_.sampling;
    camera.stride = stride;
    return camera;
}

StudioLighting RayRenderer::studio() const {
    return StudioLighting::around(grid_.view().extent, options_.lamp * pi / 180, options_.has_floor);
}

void RayRenderer::add_paths(int count, const VolumeCamera& seen) {
    if (stride_.moving()) return;
    start_paths(seen, 1);
    for (int i = 0; i < count && path_count_.paths < max_paths; ++i) add_path(seen);
}

// There is always one path to show; each step adds another.
void RayRenderer::start_paths(const VolumeCamera& seen, int stride) {
    if (path_count_.paths > 0 && path_count_.stride == stride) return;
    path_count_ = {.size = image_.size(), .stride = stride};
    add_path(seen);
}

void RayRenderer::add_path(const VolumeCamera& seen) {
    volume::add_path(context_.stream, medium_.view(), studio(), rays(seen, path_count_.stride), options_.bounces,
                     context_.seed, path_count_.paths++, path_count_.size, path_sums_.data());
}

void RayRenderer::write(const Frame& frame, const VolumeCamera& seen) {
    const Stream& stream = context_.stream;
    const MediumView& medium = medium_.view();
    const LightView& light = lighting_.view();
    if (is_light_stale_ && (options_.style == Style::composite || mesh_)) {
        lighting_.illuminate(medium, studio());
        is_light_stale_ = false;
    }
    stride_.run([&](int stride) {
        drawn_stride_ = stride;
        const RayCamera camera = rays(seen, stride);
        if (marks_) draw_not_finite(stream, grid_.view(), voxels_, *marks_, camera, frame[*marks_image_]);
        if (fog_)
            volume::draw_fog(stream, medium, light, camera, options_.style == Style::maximum, fog_depths(seen),
                             frame[*fog_]);
        if (layout_.has_depth) return;
        const ImageView<uchar4> image = frame[image_];
        if (options_.style == Style::maximum) return draw_maximum(stream, medium, camera, image);
        if (options_.style == Style::composite) return draw_composite(stream, medium, light, camera, image);
        if (options_.style == Style::surface) return draw_studio(stream, light, camera, image);
        start_paths(seen, stride);
        draw_paths(stream, camera, path_sums_.data(), image);
    });
    if (mesh_) mesh_->write(frame, medium, light, seen.of_mesh, rays(seen, 1).eye);
}

void RayRenderer::draw(const Canvas& canvas, const VolumeCamera& seen) const {
    canvas.painter.draw(image_, canvas.filter);
    if (mesh_) mesh_->draw(seen.of_mesh, MeshTarget::own);
    draw_marks(canvas);
}

void RayRenderer::draw_surface(const VolumeCamera& seen) const {
    if (mesh_) mesh_->draw(seen.of_mesh, MeshTarget::shared);
}

void RayRenderer::draw_fog(const Canvas& canvas, const Viewpoint& viewpoint, const VolumeCamera& seen,
                           float opacity) const {
    // With the test off, nothing writes the depths that the shader reads.
    glDisable(GL_DEPTH_TEST);
    if (fog_) {
        enable_blending();
        glBindTextureUnit(1, canvas.target.depth());
        fog_pass_.value().draw(*fog_, [&](const Shader& shader) {
            shader.set("projection", viewpoint.projection());
            shader.set("depths", glm::vec2(fog_depths(seen).x, fog_depths(seen).y) * seen.unit);
            shader.set("opacity", opacity);
        });
        glBindTextureUnit(1, 0);
        glDisable(GL_BLEND);
    }
    draw_marks(canvas);
    glEnable(GL_DEPTH_TEST);
}

void RayRenderer::draw_marks(const Canvas& canvas) const {
    if (!marks_) return;
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    canvas.painter.draw(*marks_image_, canvas.filter);
    glDisable(GL_BLEND);
}

bool RayRenderer::is_still() const {
    if (is_measuring_ || stride_.moving() || drawn_stride_ != 1 || (mesh_ && !mesh_->is_still())) return false;
    return options_.style != Style::path_trace || path_count_.paths >= max_paths;
}

void RayRenderer::pick(VoxelQuery& query, const VolumeCamera& seen, glm::vec2 position) const {
    using enum PickRule::Kind;
    const glm::vec2 share = position / Rect::of(picture_).size();
    const PickRule rule{options_.style == Style::maximum ? greatest
                        : mesh_                          ? first_above
                                                         : median_of_light,
                        surface_level_, marks_ && marks_->opacity == 1};
    query.request(medium_.view(), array_, rays(seen, 1).ray({share.x, share.y}), rule);
}

std::vector<Stat> RayRenderer::stats(bool may_wait) {
    if (options_.style == Style::path_trace) return {{"paths", "Paths a pixel", std::int64_t{path_count_.paths}}};
    if (!mesh_) return {};
    if (may_wait) mesh_->fit_buffers(true);
    return {{"vertices", "Vertices", std::int64_t{mesh_->counts().vertices}},
            {"triangles", "Triangles", 2 * std::int64_t{mesh_->counts().quads}}};
}

void RayRenderer::exchange_state(StateArchive& archive) {
    if (archive.lacks("exposure")) return;
    // Paths go on only in a picture of the size that they were traced for.
    PathCount saved = path_count_.stride == 1 ? path_count_ : PathCount{};
    archive.value("exposure", saved);
    archive.require(saved.paths <= max_paths, "exposure", "it counts too many paths");
    if (saved.paths <= 0 || saved.stride != 1 || saved.size != path_count_.size || path_sums_.size() == 0) return;
    archive.array("light", path_sums_, context_.stream);
    path_count_ = saved;
}

}  // namespace warpglass::volume
