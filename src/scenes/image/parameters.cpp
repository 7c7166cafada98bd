#include "scenes/image/parameters.hpp"

#include <algorithm>
#include <cmath>

#include "core/input_error.hpp"
#include "core/text.hpp"
#include "kernels/image/filters.hpp"
#include "scenes/image/camera.hpp"

namespace warpglass::image {
namespace {

using Kind = Parameter::Kind;

// Exact, so that a value at the end of a window is still at its end after parsing.
std::string exact_text(float value) {
    return to_text(static_cast<double>(value));
}

Choice window_choice(const char* name, Window window) {
    return {name, {{"low", exact_text(window.low)}, {"high", exact_text(window.high)}}};
}

// Well past the values. Where the format has no range, round figures such as 0 and 1 are within it too.
std::pair<double, double> slider_range(const Tones& tones) {
    const double low = tones.full.low, high = tones.full.high, margin = (high - low) / 2;
    const double round = tones.has_format_range ? 0 : std::pow(10, std::ceil(std::log10(std::max(-low, high))));
    return {tones.is_linear ? 0 : std::min(low - margin, low < 0 ? -round : 0), std::max(high + margin, round)};
}

std::string checked_divider(const std::string& text) {
    const std::optional<double> place = divider_place(text);
    return place ? to_text(*place) : "sweep";
}

std::vector<Parameter> parameters_for(const Tones& tones, bool of_file) {
    const Condition built_in{"source", {"landscape"}};
    const Condition from_file{"source", {"file"}};
    const Condition denoising{"filter", {"bilateral", "knn", "nlm"}};
    const Window usual = tones.usual();
    const std::pair range = slider_range(tones);
    const auto value = [&](const char* key, const char* label, float initial, const char* help,
                           std::vector<Condition> shown_when = {}) -> Parameter {
        return {.key = key,
                .label = label,
                .initial = exact_text(initial),
                .min = range.first,
                .max = range.second,
                .open_ended = true,
                .logarithmic = tones.is_linear,
                .shown_when = std::move(shown_when),
                .help = help};
    };
    return {
        {.key = "source",
         .label = "Source",
         .kind = Kind::choice,
         .initial = of_file ? "file" : "landscape",
         .choices = of_file ? std::vector<Choice>{{"file"}} : std::vector<Choice>{{"landscape"}, {"file"}},
         .change = Parameter::Change::restarts,
         .shown_when = {built_in},
         .help = "The built-in picture, or the image that you opened."},
        {.key = "width",
         .label = "Width",
         .kind = Kind::integer,
         .initial = "1920",
         .initial_cpu = "1280",
         .min = 16,
         .max = 8192,
         .unit = "pixels",
         .logarithmic = true,
         .change = Parameter::Change::restarts,
         .shown_when = {built_in},
         .help = "Of the built-in picture, whose shape is 16:9."},
        {.key = "noise",
         .label = "Noise",
         .initial = "6",
         .min = 0,
         .max = 30,
         .unit = "%",
         .change = Parameter::Change::restarts,
         .shown_when = {built_in},
         .help = "The standard deviation of the noise in the built-in picture, as a share of white."},
        {.key = "filter",
         .label = "Filter",
         .kind = Kind::choice,
         .initial = of_file ? "none" : "nlm",
         .choices = {{"none"}, {"sobel"}, {"bilateral"}, {"knn"}, {"nlm"}},
         .help = "sobel finds edges. bilateral, knn and nlm (non-local means) remove noise."},
        {.key = "strength",
         .label = "Strength",
         .initial = "6",
         .min = 0.01,
         .max = 100,
         .unit = "%",
         .logarithmic = true,
         .shown_when = {denoising},
         .help = "The standard deviation of the noise to remove, as a share of the window that the image opens with."},
        {.key = "radius",
         .label = "Radius",
         .kind = Kind::integer,
         .initial = "5",
         .min = 1,
         .max = Filtering::max_radius,
         .unit = "pixels",
         .shown_when = {denoising},
         .help = "How far the filter looks for pixels to average."},
        {.key = "gain",
         .label = "Gain",
         .initial = "2",
         .min = 0.25,
         .max = 64,
         .logarithmic = true,
         .shown_when = {{"filter", {"sobel"}}},
         .help = "Brightens the edges. At 1, a step across the whole window is white."},
        {.key = "divider",
         .label = "Divider",
         .kind = Kind::text,
         .initial = of_file ? "0.5" : "sweep",
         .choices = {{"sweep"}, {"0.5"}, {"0"}},
         .normalise = checked_divider,
         .shown_when = {{"filter", {"sobel", "bilateral", "knn", "nlm"}}},
         .help = "Holds the line between before and after at a place from 0 to 1, or lets it sweep. 0 hides it."},
        {.key = "zoom",
         .label = "Zoom",
         .initial = "1",
         .min = Camera::min_magnification,
         .max = 256,
         .logarithmic = true,
         .help = "Sets the magnification, which scrolling changes from there. 1 fits the image to the picture."},
        {.key = "sampling",
         .label = "Sampling",
         .kind = Kind::choice,
         .initial = "bicubic",
         .initial_cpu = "bilinear",
         .choices = {{"nearest"}, {"bilinear"}, {"bicubic"}},
         .help = "How an enlarged image is filled in. A reduced one is always averaged."},
        {.key = "window",
         .label = "Window",
         .kind = Kind::choice,
         .initial = "usual",
         .choices = {window_choice("usual", usual), window_choice("data", tones.data),
                     window_choice("trimmed", tones.trimmed)},
         .shown_when = {from_file},
         .help = "Sets Low and High: to suit the format, to the extremes of the data, or to its middle 98%."},
        value("low", "Low", usual.low, "The value that shows as black."),
        value("high", "High", usual.high, "The value that shows as white."),
        {.key = "gamma",
         .label = "Gamma",
         .initial = tones.is_linear ? "2.2" : "1",
         .min = 0.2,
         .max = 5,
         .logarithmic = true,
         .shown_when = {from_file},
         .help = "Above 1 it brightens the values between Low and High."},
        {.key = "colour_map",
         .label = "Colour map",
         .kind = Kind::choice,
         .initial = "none",
         .choices = {{"none"}, {"grey"}, {"ember"}, {"lagoon"}, {"diverging"}},
         .help = "Colours the image by its brightness."},
        {.key = "highlight",
         .label = "Highlight",
         .kind = Kind::choice,
         .initial = "none",
         .choices = {{"none"}, {"clipped"}, {"threshold"}},
         .help = "Tints values at or beyond the window red and blue, or those from a threshold up green."},
        value("threshold", "Threshold", (usual.low + usual.high) / 2, "The least brightness that is tinted.",
              {{"highlight", {"threshold"}}}),
        {.key = "mask",
         .label = "Mask file",
         .kind = Kind::text,
         .initial = "",
         .change = Parameter::Change::rereads,
         .shown_when = {from_file},
         .help = "An image of the same size whose values are labels. Each but 0 gets a tint."},
        {.key = "opacity",
         .label = "Tint opacity",
         .initial = "0.5",
         .min = 0,
         .max = 1,
         .shown_when = {from_file},
         .help = "Of the mask and the highlight."},
    };
}

}  // namespace

std::optional<double> divider_place(const std::string& text) {
    if (text == "sweep") return std::nullopt;
    if (const auto place = parse_number<double>(text); place && *place >= 0 && *place <= 1) return place;
    throw InputError("divider cannot be '" + text + "': it must be a number from 0 to 1, or sweep");
}

std::vector<Parameter> parameters() {
    return parameters_for({}, false);
}

std::vector<Parameter> file_parameters(const Tones& tones) {
    return parameters_for(tones, true);
}

}  // namespace warpglass::image
