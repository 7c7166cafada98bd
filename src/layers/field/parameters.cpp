#include "layers/field/parameters.hpp"

#include "core/input_error.hpp"
#include "core/text.hpp"
#include "layers/mesh/renderer_choice.hpp"
#include "spaces/sample_coordinates.hpp"
#include "state/parameter_lists.hpp"
#include "views/camera/plane_controller.hpp"
#include "views/legend/legend.hpp"
#include "views/legend/ruler.hpp"

namespace warpglass {
namespace {

std::string checked_divider(const std::string& text) {
    const std::optional<double> place = field::divider_place(text);
    return place ? to_text(*place) : "sweep";
}

}  // namespace

std::optional<double> field::divider_place(const std::string& text) {
    if (text == "sweep") return std::nullopt;
    if (const auto place = parse_number<double>(text); place && *place >= 0 && *place <= 1) return place;
    throw InputError("divider cannot be '" + text + "': it must be a number from 0 to 1, or sweep");
}

std::vector<Parameter> field_parameters(Interval initial_window) {
    namespace own = field::keys;
    using Kind = Parameter::Kind;
    const Condition flat{own::view, {"flat"}}, surface{own::view, {"surface"}};
    const Condition denoising{own::filter, {"bilateral", "knn", "nlm"}};
    const std::vector<Parameter> shape{
        {.key = own::view,
         .label = "View",
         .kind = Kind::choice,
         .initial = "flat",
         .choices = {{"flat", {{keys::camera, "auto"}}}, {"surface", {{keys::camera, "auto"}}}},
         .help = "From above, or as a surface whose height follows the values."},
        {.key = own::relief,
         .label = "Relief",
         .initial = "0.25",
         .min = 0.01,
         .max = 1,
         .logarithmic = true,
         .shown_when = {surface},
         .help = "The height from Low to High, as a share of the longer side."},
        mesh_renderer_parameter({surface}),
        {.key = own::vector,
         .label = "Vector",
         .kind = Kind::choice,
         .initial = "magnitude",
         .choices = {{"magnitude"}, {"x"}, {"y"}, {"phase"}, {"hue"}, {"arrows"}, {"streamlines"}},
         .help = "What to show of two channels or complex numbers. x is the real part. hue shows the direction as a "
                 "colour, and the magnitude as brightness."},
        {.key = own::sampling,
         .label = "Sampling",
         .kind = Kind::choice,
         .initial = "nearest",
         .choices = {{"nearest"}, {"bilinear"}, {"bicubic"}},
         .shown_when = {flat},
         .help = "How an enlarged image is filled in. A reduced one is always averaged."},
        {.key = own::filter,
         .label = "Filter",
         .kind = Kind::choice,
         .initial = "none",
         .choices = {{"none"}, {"sobel"}, {"bilateral"}, {"knn"}, {"nlm"}},
         .help = "sobel finds edges. bilateral, knn and nlm (non-local means) remove noise."},
        {.key = own::strength,
         .label = "Strength",
         .initial = "6",
         .min = 0.01,
         .max = 100,
         .unit = "%",
         .logarithmic = true,
         .shown_when = {denoising},
         .help = "The standard deviation of the noise to remove, as a share of the usual range of the values."},
        {.key = own::radius,
         .label = "Radius",
         .kind = Kind::integer,
         .initial = "5",
         .min = 1,
         .max = image::Filtering::max_radius,
         .unit = "pixels",
         .shown_when = {denoising},
         .help = "How far the filter looks for pixels to average."},
        {.key = own::gain,
         .label = "Gain",
         .initial = "2",
         .min = 0.25,
         .max = 64,
         .logarithmic = true,
         .shown_when = {{"filter", {"sobel"}}},
         .help = "Brightens the edges. At 1, a step across the whole window is white."},
        {.key = own::divider,
         .label = "Divider",
         .kind = Kind::text,
         .initial = "0.5",
         .choices = {{"sweep"}, {"0.5"}, {"0"}},
         .normalise = checked_divider,
         .shown_when = {flat, {"filter", {"sobel", "bilateral", "knn", "nlm"}}},
         .help = "Holds the line between before and after at a place from 0 to 1, or lets it sweep. 0 hides it."},
    };
    const std::vector<Parameter> tints{
        {.key = own::highlight,
         .label = "Highlight",
         .kind = Kind::choice,
         .initial = "none",
         .choices = {{"none"}, {"clipped"}, {"threshold"}},
         .section = Parameter::Section::colour,
         .help = "Tints values at or beyond the range red and blue, or those from a threshold up green."},
        {.key = own::threshold,
         .label = "Threshold",
         .initial = to_text(initial_window.low / 2 + initial_window.high / 2),
         .min = initial_window.low,
         .max = initial_window.high,
         .open_ended = true,
         .shown_when = {{own::highlight, {"threshold"}}},
         .section = Parameter::Section::colour,
         .help = "The least value that is tinted."},
        {.key = own::opacity,
         .label = "Opacity",
         .initial = "0.5",
         .min = 0,
         .max = 1,
         .section = Parameter::Section::colour,
         .help = "Of the mask and the highlight. A field that is given one lies over the other fields of its group."},
        {.key = own::row_labels,
         .label = "Row labels",
         .kind = Parameter::Kind::text,
         .initial = "",
         .section = Parameter::Section::legend,
         .help = "A name for each row, with commas between, in place of the numbers along y."},
    };
    std::vector<Parameter> all = joined({shape,
                                         colour_parameters(initial_window),
                                         tints,
                                         space_camera_parameters(),
                                         {magnification_parameter()},
                                         legend_parameters(true),
                                         {ruler_parameter()},
                                         sample_coordinate_parameters()});
    parameter_in(all, keys::turn.name).shown_when = {surface};
    parameter_in(all, keys::magnification.name).shown_when = parameter_in(all, keys::ruler.name).shown_when = {flat};
    parameter_in(all, keys::camera.name).help += " In the flat view they are the COLUMN,ROW in the middle.";
    return all;
}

std::vector<Parameter> grid_parameters() {
    constexpr std::array<std::string_view, 12> for_one_field{"view",     "relief", "renderer", "filter",
                                                             "strength", "radius", "gain",     "divider",
                                                             "turn",     "ruler",  "extent",   "row_labels"};
    std::vector<Parameter> all = field_parameters();
    std::erase_if(all,
                  [&](const Parameter& parameter) { return std::ranges::count(for_one_field, parameter.key) > 0; });
    for (Parameter& parameter : all)
        std::erase_if(parameter.shown_when,
                      [](const Condition& condition) { return condition.key == field::keys::view.name; });
    parameter_in(all, field::keys::vector.name).choices.resize(5);
    parameter_in(all, keys::camera.name) = plane_camera_parameters().front();
    return all;
}

}  // namespace warpglass
