#include "views/field/field_view.hpp"

#include <algorithm>

#include "kernels/field/painter.hpp"
#include "views/legend/hue_wheel.hpp"

namespace warpglass {
namespace {

namespace own = field::keys;

constexpr OrbitCamera surface_home{
    .target = {0, -0.12F, 0}, .distance = 4.1F, .yaw = 0.45F, .pitch = 0.6F, .field_of_view = 0.52F};

Vec3 to_vec3(glm::vec3 vector) {
    return {vector.x, vector.y, vector.z};
}

// The higher gamma keeps the hue of a weak vector legible beside a strong one.
Settings as_brightness(Settings settings) {
    settings.adopt(keys::colour_map.name, std::string("auto"));
    settings.adopt(keys::gamma.name, 2.0 * settings[keys::gamma]);
    return settings;
}

}  // namespace

FieldView::FieldView(const ViewContext& context, const Settings& settings)
    : FlatView(context),
      context_(context),
      settings_(settings),
      colours_(context),
      orbit_(surface_home, {.min_distance = 0.05F, .max_distance = 20, .reach = 2}, UpAxis::z),
      legend_(context),
      ruler_(context),
      elements_(context.stream) {}

void FieldView::show_mask(const ArrayView& colours) {
    mask_.emplace(context_.stream, field::Plane(colours, field::Form::colour_alpha));
}

void FieldView::update(const Settings& settings) {
    if (source_) return arrange(source_.given(), settings, false);
    settings_ = settings;
}

void FieldView::arrange(const ArrayView& array, const Settings& settings, bool has_new_elements) {
    array.require_readable_on(context_.stream.device().index());
    const FieldSource source(array, traits_, settings[own::vector]);
    const bool is_filtered =
        settings[own::filter] != image::FilterKind::none && source.plane().form() != field::Form::direction;
    const bool is_surface = settings[own::view] == field::Layout::surface;
    // Means of a few levels, as of a 1-bit scan, fall between bytes.
    const bool needs_floats =
        array.type != ElementType::uint8 || source.is_vector() || (traits_.usual && traits_.usual->high < 16);
    std::optional<field::Pyramid> pyramid;
    std::unique_ptr<FieldFilter> filter;
    std::unique_ptr<FieldSurface> surface;
    if (!pyramid_.fits(source.plane())) pyramid.emplace(context_.stream, source.plane());
    if (is_filtered && !(filter_ && filter_->fits(source, needs_floats)))
        filter = std::make_unique<FieldFilter>(context_, source, needs_floats);
    if (is_surface && !(surface_ && surface_->field_size() == source.size()))
        surface = std::make_unique<FieldSurface>(context_, source.size());

    if (pyramid) pyramid_ = std::move(*pyramid);
    if (filter || !is_filtered) filter_ = std::move(filter);
    if (surface || !is_surface) surface_ = std::move(surface);
    const bool is_other_quantity =
        !source_ || source.part() != source_.part() || source.has_colour() != source_.has_colour();
    source_ = source;
    settings_ = settings;
    if (is_other_quantity) colours_.forget();
    if (has_new_elements || is_other_quantity) {
        pyramid_.show(source.plane());
        colours_.show(source.windowed());
        if (filter_) filter_->invalidate();
    }

    colours_.update(source.part() == field::VectorPart::hue ? as_brightness(settings_) : settings_);
    colours_.prefer(source.nominal_range());
    colours_.set_automatic_map(source.usual_map());
    if (filter_) filter_->update(settings_);
    divider_.update(settings_);
    legend_.update(settings_);
    ruler_.update(settings_);
    fit_camera();
    if (surface_) {
        orbit_.update(settings_);
    } else {
        plane_.update(settings_);
        plane_.update_magnification(settings_);
    }
}

bool FieldView::has_colour_bar() const {
    return !source_.has_colour() || colours_.map() != ColourMap::none;
}

void FieldView::fit_camera() {
    plane_.set_layout({{source_.size().width, source_.size().height},
                       legend_.plot_area(context_.picture, has_colour_bar()),
                       traits_.fills_picture});
}

void FieldView::report(ParameterReport& report) const {
    colours_.report(report);
    ruler_.report(report);
    if (surface_) {
        orbit_.report(report);
    } else {
        plane_.report(report);
        report.limit_choices(keys::camera, 2);
        report.value(keys::magnification, plane_.camera().magnification);
    }
    report.value(own::divider, divider_.text());
    report.span(own::threshold, std::min(colours_.window().low, colours_.window().high),
                std::max(colours_.window().low, colours_.window().high));
    report.hide(own::vector, !source_.is_vector());
    report.hide(keys::colour_map, source_.part() == field::VectorPart::hue);
    report.hide(own::opacity, !mask_ && settings_[own::highlight] == field::Highlight::none);
    for (const char* key : {own::filter.name, own::strength.name, own::radius.name, own::gain.name, own::divider.name})
        report.hide(key, source_.plane().form() == field::Form::direction);
}

void FieldView::resize(Size picture) {
    Image<uchar4> screen(context_.interop, screen_size(context_, picture));
    if (surface_) surface_->resize(picture);
    screen_ = std::move(screen);
    context_.picture = picture;
    fit_camera();
}

void FieldView::pointer(const Pointer& pointer) {
    hover_ = pointer.is_inside ? std::optional(pointer) : std::nullopt;
    constexpr Tools tools{.has_alternate = true};
    if (surface_) {
        orbit_.steer(pointer);
    } else if (!filter_ || !divider_.drag(pointer)) {
        plane_.steer(pointer, tools);
        if (drag_of(pointer, tools) == Drag::alternate_tool)
            ruler_.drag(plane_.place_at(pointer.position), pointer.pressed, plane_.layout().content);
    }
}

std::string FieldView::controls() const {
    if (surface_) return "Drag to orbit, right-drag to pan, scroll to zoom.";
    return std::string(is_divided() ? "Drag the divider to compare. " : "") +
           "Drag to pan, scroll to zoom, Shift+drag to measure.";
}

bool FieldView::is_still() const {
    const bool filter_rests = !filter_ || (filter_->rows_left() == 0 && !(is_divided() && divider_.sweeps()));
    return filter_rests && colours_.is_settled() && !(surface_ && orbit_.is_turning());
}

void FieldView::step(int count) {
    divider_.advance(count);
    if (surface_) orbit_.advance(count);
}

std::span<const Use> FieldView::outputs() {
    return surface_ ? std::span(&surface_output_.emplace(surface_->output()), 1) : FlatView::outputs();
}

void FieldView::refresh() {
    colours_.refresh();
    if (!filter_) return;
    filter_->advance(source_, traits_, colours_,
                     static_cast<int>(std::clamp<double>(plane_.place_at({0, 0}).y, 0, source_.size().height)));
    if (!context_.is_interactive) filter_->finish(unwatched());
    filter_->colours().refresh();
}

field::Shading FieldView::shading(field::Pyramid& pyramid, const ColourScale& colours, field::Sampling sampling,
                                  float detail, LaunchQueue* queue) {
    // The window of a phase says nothing of the magnitudes that the plane holds.
    const Rebase rebase = source_.part() == field::VectorPart::phase ? Rebase{} : colours.rebase;
    return {.values = pyramid.sampler(context_.stream, rebase, sampling, detail, queue),
            .colours = colours,
            .part = source_.part(),
            .opaque = source_.opaque(),
            .highlight = settings_[own::highlight],
            .threshold = colours.rebase.to_working(settings_[own::threshold]),
            .tint_opacity = settings_[own::opacity]};
}

field::Mask FieldView::mask(float detail, LaunchQueue* queue) {
    if (!mask_ || mask_->full().size() != source_.size()) return {};
    return {mask_->sampler(context_.stream, {}, field::Sampling::nearest, detail, queue), settings_[own::opacity]};
}

void FieldView::write(const Frame& frame) {
    if (!surface_) return FlatView::write(frame);
    refresh();
    write_surface(frame);
    request_probe();
}

void FieldView::paint(const ScreenPart& screen) {
    refresh();
    const glm::vec2 corner = plane_.place_at({0, 0});
    const auto zoom = static_cast<float>(plane_.zoom());
    const float detail = -std::log2(zoom);
    // Where the two grids coincide, every sampling gives the pixel itself.
    const field::Sampling sampling = zoom == 1 ? field::Sampling::nearest : settings_[own::sampling];
    const glm::ivec4 viewport(plane_.layout().viewport.left, plane_.layout().viewport.top,
                              plane_.layout().viewport.right, plane_.layout().viewport.bottom);
    const field::Shading after =
        shading(filter_ ? filter_->pyramid() : pyramid_, shown_colours().scale(), sampling, detail, screen.queue);
    field::paint(context_.stream,
                 {.before = is_divided() ? shading(pyramid_, colours_.scale(), sampling, detail, screen.queue) : after,
                  .after = after,
                  .mask = mask(detail, screen.queue),
                  .size = source_.size(),
                  .viewport = {viewport.x, viewport.y, viewport.z, viewport.w},
                  .corner = {corner.x, corner.y},
                  .zoom = zoom,
                  .divider = divider_.place() * static_cast<float>(context_.picture.width),
                  .is_divided = is_divided()},
                 screen);
    // Green stands for the brightness of a colour.
    const std::vector<Scalars> series = source_.series();
    ruler_.measure(series[series.size() / 2]);
    request_probe();
}

void FieldView::write_surface(const Frame& frame) {
    std::optional<Ray> ray;
    if (hover_) ray = Ray{to_vec3(orbit_.camera().eye()), to_vec3(orbit_.camera().ray(*hover_))};
    const float detail = surface_->detail();
    const field::Sampling sampling = detail == 0 ? field::Sampling::nearest : field::Sampling::bicubic;
    surface_->write(frame, shading(filter_ ? filter_->pyramid() : pyramid_, shown_colours().scale(), sampling, detail),
                    mask(detail), 2 * settings_[own::relief], ray);
}

void FieldView::draw(const Canvas& canvas) {
    if (!surface_) return FlatView::draw(canvas);
    const OrbitCamera& camera = orbit_.camera();
    surface_->draw(canvas, camera);
    const glm::mat3 axes{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}};
    const double longer_side = std::max(source_.size().width, source_.size().height);
    legend_.draw_in_space(canvas.overlay, has_colour_bar() ? &shown_colours() : nullptr,
                          glm::mat3(camera.view()) * axes, camera.pixel_size(context_.picture) * longer_side / 2);
}

void FieldView::draw_legend(Overlay& overlay) {
    const Rect covered = plane_.covered();
    if (legend_.is_shown(context_.picture) && covered.width() > 0 && covered.height() > 0) {
        // Whole numbers label the middles of pixels.
        const glm::dvec2 first = plane_.place_at({covered.left, covered.top}) - 0.5,
                         last = plane_.place_at({covered.right, covered.bottom}) - 0.5;
        draw_axes(overlay, covered, {.range = {first.x, last.x}, .counts = true},
                  {.range = {first.y, last.y}, .counts = true});
        if (has_colour_bar()) draw_colour_bar(overlay, covered, shown_colours());
        if (source_.part() == field::VectorPart::hue) draw_hue_wheel(overlay, covered);
    }
    legend_.draw_title(overlay, covered);
    // Within the field, the graph hides none of the labels around it.
    const glm::vec2 room = Ruler::graph_room(overlay.em());
    const bool fits = covered.width() >= room.x && covered.height() >= room.y;
    ruler_.draw(
        overlay, plane_.layout().viewport, [&](glm::dvec2 place) { return plane_.position_of(place); }, {1, 1},
        fits ? covered : plane_.layout().viewport);
}

void FieldView::exchange_state(StateArchive& archive) {
    PlaneCamera camera = plane_.camera();
    archive.value("camera", camera);
    plane_.restore(camera);
    divider_.exchange_state(archive);
    if (!archive.is_loading() || archive.has("orbit")) orbit_.exchange_state(archive, "orbit");
    ruler_.exchange_state(archive);
}

}  // namespace warpglass
