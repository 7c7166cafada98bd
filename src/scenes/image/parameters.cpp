#include "scenes/image/parameters.hpp"

#include "scenes/array_file.hpp"
#include "state/parameter_lists.hpp"
#include "views/field/parameters.hpp"

namespace warpglass::image {
namespace {

Choice window_choice(const char* name, Interval window) {
    return {name, {{"low", to_text(window.low)}, {"high", to_text(window.high)}}};
}

std::vector<Parameter> parameters_for(const Tones& tones, bool of_file) {
    using Kind = Parameter::Kind;
    const Condition built_in{keys::source, {"landscape"}};
    const std::vector<Parameter> own{
        {.key = keys::source,
         .label = "Source",
         .kind = Kind::choice,
         .initial = of_file ? "file" : "landscape",
         .choices = of_file ? std::vector<Choice>{{"file"}} : std::vector<Choice>{{"landscape"}, {"file"}},
         .change = Parameter::Change::restarts,
         .shown_when = {built_in},
         .help = "The built-in picture, or the image that you opened."},
        {.key = keys::width,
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
        {.key = keys::noise,
         .label = "Noise",
         .initial = "6",
         .min = 0,
         .max = 30,
         .unit = "%",
         .change = Parameter::Change::restarts,
         .shown_when = {built_in},
         .help = "The standard deviation of the noise in the built-in picture, as a share of white."},
        {.key = keys::mask,
         .label = "Mask file",
         .kind = Kind::text,
         .initial = "",
         .is_path = true,
         .change = Parameter::Change::rereads,
         .shown_when = {{keys::source, {"file"}}},
         .help = "An image of the same size whose values are labels. Each but 0 gets a tint."},
    };
    std::vector<Parameter> all = joined({own, array_file_parameters(), field_parameters(tones.usual())});
    const auto start_as = [&](const char* key, const char* initial) { parameter_in(all, key).initial = initial; };
    start_as("filter", of_file ? "none" : "nlm");
    start_as("divider", of_file ? "0.5" : "sweep");
    start_as("sampling", "bicubic");
    parameter_in(all, "sampling").initial_cpu = "bilinear";
    start_as("gamma", tones.is_linear ? "2.2" : "1");
    start_as("colour_map", "none");
    start_as("legend", "false");

    Parameter& window = parameter_in(all, "window");
    window.initial = "usual";
    window.choices.insert(window.choices.end(),
                          {window_choice("usual", tones.usual()), window_choice("data", tones.data),
                           window_choice("trimmed", tones.trimmed)});
    window.help += " The rest lock it: to suit the format, to the extremes of the data, or to their middle 98%.";
    return all;
}

}  // namespace

std::vector<Parameter> parameters() {
    return parameters_for({}, false);
}

std::vector<Parameter> file_parameters(const Tones& tones) {
    return parameters_for(tones, true);
}

}  // namespace warpglass::image
