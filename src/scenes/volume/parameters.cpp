#include "scenes/volume/parameters.hpp"

#include "scenes/array_file.hpp"
#include "state/parameter_lists.hpp"
#include "views/volume/parameters.hpp"

namespace warpglass::volume {
namespace {

// Where the lily's defaults differ from the view's.
struct LilyDefault {
    const char* key;
    const char* initial;
    const char* initial_cpu = "";
};

constexpr LilyDefault lily_defaults[]{
    {"transfer", "lily"},    {"density", "600", "360"}, {"threshold", "0.16"}, {"surface_at", "threshold"},
    {"slice", "0.24"},       {"smooth", "true"},        {"lamp", "-70"},       {"floor", "true"},
    {"shadows", "traced"},   {"detail", "1", "0.32"},   {"turn", "6"},         {"legend", "false"},
    {"sampling", "1.5", "1"}};

std::vector<Parameter> source_parameters() {
    using Kind = Parameter::Kind;
    using Change = Parameter::Change;
    return {
        {.key = scene_keys::source,
         .label = "Source",
         .kind = Kind::choice,
         .initial = "lily",
         .choices = {{"lily"}, {"file"}},
         .change = Change::restarts,
         .help = "A water lily grown from the seed, or the file that is open."},
        {.key = scene_keys::resolution,
         .label = "Resolution",
         .kind = Kind::integer,
         .initial = "384",
         .initial_cpu = "96",
         .min = 32,
         .max = 896,
         .logarithmic = true,
         .change = Change::restarts,
         .shown_when = {{"source", {"lily"}}},
         .help = "Voxels along each side of the lily's cube."},
    };
}

}  // namespace

std::vector<Parameter> parameters() {
    std::vector<Parameter> all = joined({source_parameters(), array_file_parameters(), volume_parameters()});
    for (const LilyDefault& lily : lily_defaults) {
        Parameter& parameter = parameter_in(all, lily.key);
        parameter.initial = lily.initial;
        parameter.initial_cpu = lily.initial_cpu;
    }
    return all;
}

std::vector<std::string> file_assignments(Backend backend) {
    const std::vector<Parameter> declared = volume_parameters();
    const Settings of_view(declared, backend);
    std::vector<std::string> assignments{"source=file"};
    for (const LilyDefault& lily : lily_defaults)
        assignments.push_back(std::string(lily.key) + "=" + to_text(of_view.value(lily.key)));
    return assignments;
}

}  // namespace warpglass::volume
