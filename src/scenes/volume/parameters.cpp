#include "scenes/volume/parameters.hpp"

#include "layers/volume/parameters.hpp"
#include "state/parameter_lists.hpp"

namespace warpglass::volume {
namespace {

// Where the lily's defaults differ from the view's.
struct LilyDefault {
    const char* key;
    const char* initial;
    const char* initial_cpu = "";
};

constexpr LilyDefault lily_defaults[]{{"transfer", "lily"},  {"density", "600", "360"}, {"surface_value", "10485.6"},
                                      {"smooth", "true"},    {"lamp", "-70"},           {"floor", "true"},
                                      {"shadows", "traced"}, {"detail", "1", "0.32"},   {"turn", "6"},
                                      {"legend", "false"},   {"sampling", "1.5", "1"}};

std::vector<Parameter> lily_parameters() {
    using Kind = Parameter::Kind;
    using Change = Parameter::Change;
    return {
        {.key = scene_keys::resolution,
         .label = "Resolution",
         .kind = Kind::integer,
         .initial = "384",
         .initial_cpu = "96",
         .min = 32,
         .max = 896,
         .logarithmic = true,
         .change = Change::restarts,
         .help = "Voxels along each side of the lily's cube."},
    };
}

}  // namespace

std::vector<Parameter> parameters() {
    std::vector<Parameter> all = joined({lily_parameters(), volume_parameters()});
    for (const LilyDefault& lily : lily_defaults) {
        Parameter& parameter = parameter_in(all, lily.key);
        parameter.initial = lily.initial;
        parameter.initial_cpu = lily.initial_cpu;
    }
    return all;
}

}  // namespace warpglass::volume
