#include "scenes/image/parameters.hpp"

#include "layers/field/parameters.hpp"
#include "state/parameter_lists.hpp"

namespace warpglass::image {

std::vector<Parameter> parameters() {
    using Kind = Parameter::Kind;
    const std::vector<Parameter> own{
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
         .help = "Of the built-in picture, whose shape is 16:9."},
        {.key = keys::noise,
         .label = "Noise",
         .initial = "6",
         .min = 0,
         .max = 30,
         .unit = "%",
         .change = Parameter::Change::restarts,
         .help = "The standard deviation of the noise in the built-in picture, as a share of white."},
    };
    std::vector<Parameter> all = joined({own, field_parameters(landscape_range)});
    const auto start_as = [&](const char* key, const char* initial) { parameter_in(all, key).initial = initial; };
    start_as("filter", "nlm");
    start_as("divider", "sweep");
    start_as("sampling", "bicubic");
    parameter_in(all, "sampling").initial_cpu = "bilinear";
    start_as("window", "locked");
    start_as("colour_map", "none");
    start_as("legend", "false");
    return all;
}

}  // namespace warpglass::image
