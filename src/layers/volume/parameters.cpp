#include "layers/volume/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/geometric.hpp>

#include "core/input_error.hpp"
#include "io/volume.hpp"
#include "layers/mesh/renderer_choice.hpp"
#include "layers/parameters.hpp"
#include "spaces/sample_coordinates.hpp"
#include "spaces/slice_panes.hpp"
#include "state/parameter_lists.hpp"
#include "state/transfer.hpp"
#include "views/camera/plane_controller.hpp"
#include "views/colour/plain_colour.hpp"
#include "views/legend/legend.hpp"
#include "views/legend/ruler.hpp"

namespace warpglass {

namespace volume {
namespace {

using Kind = Parameter::Kind;

Condition in_views(std::vector<std::string> names) {
    return {volume_keys::style, std::move(names)};
}

Condition in_slices() {
    return in_views({"slice", "slices"});
}

Condition in_space() {
    return in_views({"mip", "composite", "path-trace", "surface"});
}

template <auto parse>
std::string checked_by(const std::string& text) {
    parse(text);
    return text;
}

std::vector<Parameter> classification_parameters() {
    std::vector<Choice> presets;
    for (const std::string& name : Transfer::preset_names()) presets.push_back({name});
    return {
        {.key = volume_keys::style,
         .label = "View",
         .kind = Kind::choice,
         .initial = "composite",
         .choices = {{"slice"}, {"mip"}, {"composite"}, {"path-trace"}, {"surface"}, {"slices"}},
         .help = "One plane, each ray's greatest value, lit compositing, path tracing, an isosurface mesh, or three "
                 "linked planes."},
        {.key = volume_keys::transfer,
         .label = "Transfer",
         .kind = Kind::transfer,
         .initial = "auto",
         .choices = presets,
         .normalise = checked_by<Transfer::parse>,
         .help = "Colour and opacity, from Low at 0 to High at 1. auto suits the data."},
        {.key = volume_keys::density,
         .label = "Density",
         .initial = "100",
         .min = 0.1,
         .max = 4000,
         .logarithmic = true,
         .shown_when = {in_views({"composite", "path-trace"})},
         .help = "The optical depth of the volume's longest side at an opacity of 1."},
        {.key = volume_keys::surface_value,
         .label = "Surface at",
         .initial = "auto",
         .min = 0,
         .max = 1,
         .open_ended = true,
         .choices = {{"auto"}},
         .shown_when = {in_views({"surface"})},
         .help = "The value at which the surface lies. auto suits the data."}};
}

Parameter layer_parameter(int axis) {
    return {.key = keys::slice_indices[axis],
            .label = fmt::format("Layer {}", "xyz"[axis]),
            .kind = Kind::integer,
            .initial = "-1",
            .min = -1,
            .max = io::Volume::longest_side - 1,
            .shown_when = {in_slices()},
            .help = fmt::format("The index of the slice across {}. -1 is the usual one: for a file, the middle.",
                                "xyz"[axis])};
}

std::vector<Parameter> geometry_parameters() {
    return {{.key = keys::slice_axis,
             .label = "Axis",
             .kind = Kind::choice,
             .initial = "z",
             .choices = {{"x"}, {"y"}, {"z"}},
             .shown_when = {in_views({"slice"})},
             .help = "The axis that the slice cuts. Of three slices, this one has the ruler."},
            layer_parameter(0),
            layer_parameter(1),
            layer_parameter(2),
            {.key = volume_keys::smooth,
             .label = "Smooth",
             .kind = Kind::toggle,
             .initial = "false",
             .shown_when = {in_slices()},
             .help = "Interpolates between the voxels of a slice."},
            {.key = volume_keys::clip,
             .label = "Cut away",
             .kind = Kind::text,
             .initial = "none",
             .choices = {{"none"}, {"x"}, {"-x"}, {"y"}, {"-y"}, {"z"}, {"-z"}},
             .normalise = checked_by<parse_clip_normal>,
             .shown_when = {in_space()},
             .help = "The side that a clipping plane takes away: an axis, or a direction X,Y,Z."},
            {.key = volume_keys::clip_at,
             .label = "Cut at",
             .initial = "0.5",
             .min = 0,
             .max = 1,
             .shown_when = {in_space()},
             .help = "Where the clipping plane lies. 0 leaves nothing, and 1 all."},
            {.key = volume_keys::spacing,
             .label = "Spacing",
             .kind = Kind::text,
             .initial = "auto",
             .normalise = checked_by<parse_spacing>,
             .help = "X,Y,Z: the size of a voxel. auto is the file's own, or 1,1,1."},
            {.key = volume_keys::marks,
             .label = "Mark NaN and infinity",
             .kind = Kind::toggle,
             .initial = "true",
             .shown_when = {in_space()},
             .help = "Draws the voxels that are not finite over everything else."}};
}

std::vector<Parameter> rendering_parameters() {
    const Condition lit = in_views({"composite", "path-trace", "surface"});
    return {
        {.key = volume_keys::bounces,
         .label = "Bounces",
         .kind = Kind::integer,
         .initial = "10",
         .min = 1,
         .max = 64,
         .shown_when = {in_views({"path-trace"})},
         .help = "How often a path of light may scatter."},
        {.key = volume_keys::lamp,
         .label = "Lamp",
         .initial = "-30",
         .min = -180,
         .max = 180,
         .unit = "degrees",
         .shown_when = {lit},
         .help = "Where the lamp stands around the volume."},
        {.key = volume_keys::floor,
         .label = "Floor",
         .kind = Kind::toggle,
         .initial = "false",
         .shown_when = {lit},
         .help = "A floor under the volume, which takes its shadow."},
        mesh_renderer_parameter({in_views({"surface"})}),
        {.key = volume_keys::shadows,
         .label = "Shadows",
         .kind = Kind::choice,
         .initial = "fast",
         .choices = {{"fast"}, {"traced"}},
         .shown_when = {in_views({"composite", "surface"})},
         .help = "fast keeps up with data that change in every frame. traced is sharper, and slow after each change."},
        {.key = volume_keys::sampling,
         .label = "Sampling",
         .initial = "1",
         .min = 0.25,
         .max = 4,
         .logarithmic = true,
         .shown_when = {in_views({"mip", "composite", "path-trace"})},
         .help = "Samples along a ray for each voxel."},
        {.key = volume_keys::detail,
         .label = "Detail",
         .initial = "1",
         .initial_cpu = "0.5",
         .min = 0.1,
         .max = 1,
         .shown_when = {in_space()},
         .help = "The size of the traced image, as a share of the picture's."}};
}

}  // namespace

std::optional<glm::dvec3> parse_spacing(const std::string& text) {
    if (text == "auto") return std::nullopt;
    const auto numbers = parse_number_list(text);
    if (!numbers || numbers->size() != 3)
        throw InputError("spacing cannot be '" + text + "': it must be X,Y,Z, or auto");
    const glm::dvec3 spacing{(*numbers)[0], (*numbers)[1], (*numbers)[2]};
    io::checked_voxels({.spacing = {spacing.x, spacing.y, spacing.z}});
    return spacing;
}

Vec3 parse_clip_normal(const std::string& text) {
    if (text == "none") return {};
    for (int axis = 0; axis < 3; ++axis) {
        const std::string name(1, "xyz"[axis]);
        const Vec3 along = corner_of({axis == 0, axis == 1, axis == 2});
        if (text == name || text == "-" + name) return text == name ? along : -along;
    }
    if (const auto numbers = parse_number_list(text); numbers && numbers->size() == 3) {
        const glm::dvec3 normal = glm::normalize(glm::dvec3((*numbers)[0], (*numbers)[1], (*numbers)[2]));
        const glm::vec3 rounded(normal);
        if (std::abs(glm::length(normal) - 1) < 1e-3) return {rounded.x, rounded.y, rounded.z};
    }
    throw InputError("clip cannot be '" + text + "': it must be none, x, -x, y, -y, z, -z, or a direction X,Y,Z");
}

}  // namespace volume

std::vector<Parameter> volume_parameters() {
    std::vector<Parameter> all = joined({volume::classification_parameters(),
                                         volume::geometry_parameters(),
                                         volume::rendering_parameters(),
                                         {plain_colour_parameter()},
                                         colour_parameters(),
                                         {opacity_parameter()},
                                         space_camera_parameters(),
                                         {magnification_parameter(), field_of_view_parameter()},
                                         legend_parameters(true),
                                         {ruler_parameter(), extent_parameter(ExtentOf::volume)}});
    parameter_in(all, keys::colour.name).shown_when = {volume::in_views({"surface"})};
    for (const char* key : {keys::opacity.name, keys::field_of_view.name})
        parameter_in(all, key).shown_when = {volume::in_space()};
    parameter_in(all, keys::turn.name).shown_when = {volume::in_views({"mip", "composite", "surface"})};
    parameter_in(all, keys::magnification.name).shown_when = {volume::in_slices()};
    parameter_in(all, keys::ruler.name).shown_when = {volume::in_slices()};
    parameter_in(all, keys::camera.name).help += " In a slice they are the place X,Y in the middle.";
    parameter_in(all, keys::colour_map.name).help =
        "auto takes the transfer function's colours. Any other replaces them, and keeps its opacities.";
    return all;
}

}  // namespace warpglass
