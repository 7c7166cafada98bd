#include "scenes/nbody/parameters.hpp"

#include <fmt/format.h>
#include <strings.h>

#include "core/input_error.hpp"
#include "core/text.hpp"
#include "kernels/nbody/limits.hpp"
#include "kernels/nbody/presets.hpp"
#include "scenes/file_parameters.hpp"
#include "scenes/nbody/plain_look.hpp"
#include "scenes/nbody/units.hpp"
#include "state/parameter_lists.hpp"
#include "views/camera/camera_controller.hpp"

namespace warpglass::nbody {

double parse_g(const std::string& text) {
    std::string names;
    for (const auto& [name, g, units] : named_g) {
        if (strcasecmp(text.c_str(), name) == 0) return g;
        names += fmt::format(", {}", name);
    }
    if (const auto g = parse_number<double>(text); g && *g >= min_g && *g <= max_g) return *g;
    throw InputError(fmt::format("G cannot be '{}': it must be a number from 1e-40 to 1e40{}", text, names));
}

std::vector<Parameter> parameters() {
    using Kind = Parameter::Kind;
    constexpr auto restarts = Parameter::Change::restarts;
    const auto preset = [](const char* name, double dt, double softening) {
        return Choice{name, {{keys::dt, to_text(dt)}, {keys::softening, to_text(softening)}}};
    };
    std::vector<Choice> systems{{"1"}};
    for (const auto& named : named_g) systems.push_back({named.name});
    const std::vector<Parameter> own{
        {.key = keys::preset,
         .label = "Preset",
         .kind = Kind::choice,
         .initial = "galaxies",
         .choices = {preset("galaxies", 0.025, 0.06),
                     preset("plummer", 0.005, 0.01),
                     preset("figure-eight", figure_eight_period / 1000, 0),
                     {"file"}},
         .change = restarts,
         .help = "Two colliding galaxies, a star cluster, three bodies on one orbit, or the file that you opened. Sets "
                 "the time step and softening."},
        {.key = keys::bodies,
         .label = "Bodies",
         .kind = Kind::integer,
         .initial = "196608",
         .initial_cpu = "16384",
         .min = 1,
         .max = max_bodies,
         .logarithmic = true,
         .change = restarts,
         .shown_when = {{keys::preset, {"galaxies", "plummer"}}},
         .help = "Stars, dust and dark matter together, in the galaxies or the cluster."},
        {.key = keys::g,
         .label = "G",
         .kind = Kind::text,
         .initial = "1",
         .choices = systems,
         .normalise =
             [](const std::string& text) {
                 parse_g(text);
                 return text;
             },
         .change = Parameter::Change::rereads,
         .shown_when = {{keys::preset, {"file"}}},
         .help = "The constant of gravity in a file's units: a number, or the name of a system of units."},
        {.key = keys::renderer,
         .label = "Renderer",
         .kind = Kind::choice,
         .initial = "auto",
         .choices = {{"auto"}, {"stars"}, {"splat"}, {"plain"}},
         .help = "stars: OpenGL draws a vertex buffer. splat: a kernel draws into an image, which suits millions of "
                 "bodies. auto: splat above 500,000. plain: points with a colour bar."},
        {.key = keys::exposure,
         .label = "Exposure",
         .initial = "1",
         .min = 0.01,
         .max = 100,
         .logarithmic = true,
         .shown_when = {{keys::renderer, {"auto", "stars", "splat"}}},
         .help = "Raise it to see faint tails, lower it to see into the cores."},
        {.key = keys::solver,
         .label = "Solver",
         .kind = Kind::choice,
         .initial = "auto",
         .choices = {{"auto"}, {"direct"}, {"tree"}},
         .help = "direct sums every pair. tree lets far groups act as one body. auto takes the faster."},
        {.key = keys::theta,
         .label = "Theta",
         .initial = "0.6",
         .min = 0.1,
         .max = 1.5,
         .help = "The tree's opening parameter. Smaller is slower and more exact; 0.6 keeps most forces within 0.1%."},
        {.key = keys::precision,
         .label = "Precision",
         .kind = Kind::choice,
         .initial = "float",
         .choices = {{"float"}, {"double"}},
         .change = restarts,
         .help = "Of positions, velocities and the direct solver's sums."},
        {.key = keys::dt,
         .label = "Time step",
         .initial = "0.025",
         .min = 1e-9,
         .max = 1000,
         .logarithmic = true,
         .help = "The time that one step covers, in the bodies' own units."},
        {.key = keys::softening,
         .label = "Softening",
         .initial = "0.06",
         .min = 0,
         .max = 1000,
         .logarithmic = true,
         .help = "The distance within which gravity is smoothed. 0 gives true point masses."},
        {.key = keys::steps_per_frame,
         .label = "Steps per frame",
         .kind = Kind::integer,
         .initial = "0",
         .min = 0,
         .max = 10000,
         .logarithmic = true,
         .help = "More let a short time step move at a good pace. 0 takes 3 for a handful of bodies, and else 1."},
    };
    return joined(
        {own, body_reading_parameters(), sequence_parameters(), space_camera_parameters(), plain_look_parameters()});
}

}  // namespace warpglass::nbody
