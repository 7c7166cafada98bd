#include "views/camera/data_camera.hpp"

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/matrix.hpp>

#include "core/bounds.hpp"
#include "state/parameter_lists.hpp"

namespace warpglass {
namespace {

// Most data leave the corners of their box empty.
const OrbitCamera data_home = camera_on_ball(0.95F);

double middle_of(Interval interval) {
    return interval.low / 2 + interval.high / 2;
}

}  // namespace

std::vector<Parameter> data_camera_parameters(UpAxis initial_up) {
    const Parameter up{.key = keys::up,
                       .label = "Up",
                       .kind = Parameter::Kind::choice,
                       .initial = initial_up == UpAxis::y ? "y" : "z",
                       .choices = {{"y"}, {"z"}},
                       .section = Parameter::Section::camera,
                       .help = "The axis that points up."};
    std::vector<Parameter> all =
        joined({space_camera_parameters(), {magnification_parameter(), up, bounds_parameter()}});
    all.front().help +=
        " Lengths count half diagonals of the bounds, from their middle. In two dimensions, the numbers are the middle "
        "X,Y as shares of the bounds from their top left.";
    return all;
}

DataCamera::DataCamera(Size picture) : picture_(picture), orbit_(data_home, {.min_distance = 1e-3F}) {}

void DataCamera::arrange(bool is_flat, Size picture, Rect viewport) {
    is_flat_ = is_flat;
    picture_ = picture;
    lay_out_plane(viewport);
}

void DataCamera::update(const Settings& settings) {
    orbit_.set_home(data_home, settings[keys::up]);
    const bool is_placed = is_flat_ ? plane_.update(settings) : orbit_.update(settings);
    if (is_placed && !parse_number_list(settings[keys::camera])) frame_.follows_data = 1;
    if (is_flat_) plane_.update_magnification(settings);
    if (settings[keys::bounds] != "auto") frame_.follows_data = 1;
}

void DataCamera::follow(const Box& box) {
    if (frame_.follows_data == 0 || box == frame_.box) return;
    frame_.box = box;
    lay_out_plane(plane_.layout().viewport);
}

glm::dvec2 DataCamera::flat_extent() const {
    constexpr double margin = 1.08, min_extent = 1e-290;
    const glm::dvec2 extent{frame_.box[0].width(), frame_.box[1].width()};
    const double longer = std::max(extent.x, extent.y) > min_extent ? std::max(extent.x, extent.y) : 1;
    return margin * glm::dvec2(extent.x > min_extent ? extent.x : longer, extent.y > min_extent ? extent.y : longer);
}

// Both axes get one scale, unless the box is so thin that they must be different quantities.
void DataCamera::lay_out_plane(Rect viewport) {
    constexpr double max_aspect = 12;
    double aspect = flat_extent().x / flat_extent().y;
    if (!is_within(aspect, 1 / max_aspect, max_aspect)) aspect = viewport.width() / viewport.height();
    plane_.set_layout({.content = {aspect, 1}, .viewport = viewport, .max_zoom = 1e9, .poses_in_shares = true});
}

glm::dvec2 DataCamera::data_at(glm::dvec2 position) const {
    const glm::dvec2 from_middle = (plane_.place_at(position) / plane_.layout().content - 0.5) * flat_extent();
    return {middle_of(frame_.box[0]) + from_middle.x, middle_of(frame_.box[1]) - from_middle.y};
}

void DataCamera::report(ParameterReport& report) const {
    if (is_flat_) {
        plane_.report(report);
        report.limit_choices(keys::camera, 2);
        report.value(keys::magnification, plane_.camera().magnification);
    } else {
        orbit_.report(report);
    }
    report.hide(keys::magnification, !is_flat_);
    report.hide(keys::turn, is_flat_);
    report.hide(keys::up, is_flat_);
}

void DataCamera::steer(const Pointer& pointer) {
    const bool has_moved = is_flat_ ? plane_.steer(pointer) : orbit_.steer(pointer);
    if (has_moved && (is_flat_ || pointer.scroll != 0 || drag_of(pointer, {}) == Drag::pan)) frame_.follows_data = 0;
}

void DataCamera::advance(int steps) {
    if (!is_flat_) orbit_.advance(steps);
}

std::string DataCamera::controls() const {
    return is_flat_ ? "Drag to pan, scroll to zoom." : "Drag to orbit, right-drag to pan, scroll to zoom.";
}

void DataCamera::exchange_state(StateArchive& archive) {
    orbit_.exchange_state(archive);
    PlaneCamera flat = plane_.camera();
    archive.value("flat_camera", flat);
    plane_.restore(flat);
    archive.value("frame", frame_);
    for (const Interval& side : frame_.box)
        archive.require(are_bounded({side.low, side.high}, 2e307) && side.width() >= 0, "frame", "it is not a box");
    lay_out_plane(plane_.layout().viewport);
}

Placement DataCamera::placement() const {
    if (is_flat_) {
        const glm::dvec2 origin = data_at(viewport().centre()),
                         scale = plane_.zoom() * plane_.layout().content / flat_extent();
        return {{origin.x, origin.y, 0}, {scale.x, scale.y, 1}};
    }
    const Box& box = frame_.box;
    const double radius = std::hypot(box[0].width(), box[1].width(), box[2].width()) / 2,
                 scale = radius > 1e-300 ? 1 / radius : 1;
    return {{middle_of(box[0]), middle_of(box[1]), middle_of(box[2])}, {scale, scale, scale}};
}

glm::mat4 DataCamera::view() const {
    return is_flat_ ? glm::mat4(1) : orbit().view() * to_world();
}

glm::mat4 DataCamera::projection() const {
    if (!is_flat_) return orbit().projection(picture_, orbit().distance / 100, orbit().distance + 100);
    const glm::vec2 centre = viewport().centre();
    constexpr float depth = 1000;
    return glm::ortho(-centre.x, static_cast<float>(picture_.width) - centre.x,
                      centre.y - static_cast<float>(picture_.height), centre.y, -depth, depth);
}

points::Projection DataCamera::to_pixels() const {
    const glm::mat4 rows = glm::transpose(projection() * view());
    const auto plain = [](glm::vec4 row) { return Vec4{{row.x, row.y, row.z}, row.w}; };
    const Rect area = viewport();
    const float distance = is_flat_ ? 1 : orbit().distance, middle = rows[3].w;
    return {.across = plain((rows[3] + rows[0]) * (static_cast<float>(picture_.width) / 2)),
            .down = plain((rows[3] - rows[1]) * (static_cast<float>(picture_.height) / 2)),
            .depth = plain(rows[3]),
            .viewport = {area.left, area.top, area.right, area.bottom},
            .min_depth = distance / 100,
            .usual_depths = {middle - 1, middle + 1}};
}

Ray DataCamera::ray(const Pointer& pointer) const {
    const auto placed = [from_world = glm::transpose(glm::mat3(to_world()))](glm::vec3 world) {
        const glm::vec3 turned = from_world * world;
        return Vec3{turned.x, turned.y, turned.z};
    };
    return {placed(orbit().eye()), placed(orbit().ray(pointer))};
}

float DataCamera::focal_length() const {
    return is_flat_ ? 1 : orbit().distance / orbit().pixel_size(picture_);
}

void DataCamera::draw_legend(Overlay& overlay, const Legend& legend, const ColourMapping* colours) const {
    if (!is_flat_)
        return legend.draw_in_space(overlay, colours, glm::mat3(view()),
                                    orbit().pixel_size(picture_) / placement().scale[0]);
    const Rect area = viewport();
    legend.draw_title(overlay, area);
    if (!legend.is_shown(picture_)) return;
    const glm::dvec2 first = data_at({area.left, area.top}), last = data_at({area.right, area.bottom});
    const AxisScale across{{first.x, last.x}}, down{{first.y, last.y}};
    draw_grid(overlay, area, across, down);
    draw_axes(overlay, area, across, down);
    if (colours != nullptr) draw_colour_bar(overlay, area, *colours);
}

}  // namespace warpglass
