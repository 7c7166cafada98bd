#include "scenes/life/parameters.hpp"

#include "kernels/life/universe.hpp"
#include "scenes/life/camera.hpp"
#include "state/parameter_lists.hpp"
#include "views/camera/camera_controller.hpp"

namespace warpglass::life {
namespace {

using Kind = Parameter::Kind;
constexpr Parameter::Change restarts = Parameter::Change::restarts;

Parameter side(Key<int> key, const char* label, const char* help) {
    return {.key = key,
            .label = label,
            .kind = Kind::integer,
            .initial = "8192",
            .initial_cpu = "1024",
            .min = 1,
            .max = Universe::max_side,
            .unit = "cells",
            .logarithmic = true,
            .change = restarts,
            .help = help};
}

}  // namespace

std::vector<Parameter> parameters() {
    const std::vector<Parameter> own{
        {.key = keys::pattern,
         .label = "Pattern",
         .kind = Kind::choice,
         .initial = "random",
         .choices = {{"random"},
                     {"mandala"},
                     {"cross"},
                     {"gosper-gun"},
                     {"gun-battery"},
                     {"r-pentomino"},
                     {"acorn"},
                     {"rabbits"},
                     {"diehard"},
                     {"switch-engine"},
                     {"empty"},
                     {"file"}},
         .change = restarts,
         .help = "What the universe starts with. file is the pattern that you opened."},
        {.key = keys::rule,
         .label = "Rule",
         .kind = Kind::text,
         .initial = "B3/S23",
         .choices = {{"B3/S23"}, {"B36/S23"}, {"B3678/S34678"}, {"B368/S245"}, {"B3/S12345"}, {"/2/3"}, {"345/2/4"}},
         .normalise = [](const std::string& text) { return to_string(parse_rule(text)); },
         .change = restarts,
         .help = "Neighbour counts for birth and survival, as B3/S23, or survival/birth/states, as /2/3."},
        side(keys::width, "Width", "Columns in the universe."),
        side(keys::height, "Height", "Rows in the universe."),
        {.key = keys::topology,
         .label = "Topology",
         .kind = Kind::choice,
         .initial = "torus",
         .choices = {{"torus"}, {"plane"}, {"unbounded"}},
         .change = restarts,
         .help = "A torus joins opposite edges. Beyond the edges of a plane every cell stays dead. unbounded is a "
                 "plane that tells you when live cells reach its edge."},
        {.key = keys::density,
         .label = "Density",
         .initial = "0.18",
         .min = 0,
         .max = 1,
         .change = restarts,
         .shown_when = {{keys::pattern, {"random", "mandala"}}},
         .help = "The share of live cells in the random and mandala patterns."},
        {.key = keys::speed,
         .label = "Speed",
         .kind = Kind::integer,
         .initial = "1",
         .min = 1,
         .max = 4096,
         .unit = "generations/frame",
         .logarithmic = true,
         .help = "Generations between two pictures."},
        {.key = keys::zoom,
         .label = "Zoom",
         .initial = "3",
         .min = Camera::min_zoom,
         .max = Camera::max_zoom,
         .unit = "pixels/cell",
         .logarithmic = true,
         .section = Parameter::Section::camera,
         .help = "The magnification, which scrolling changes too."},
        {.key = keys::brush,
         .label = "Brush",
         .kind = Kind::integer,
         .initial = "1",
         .min = 1,
         .max = 128,
         .unit = "pixels",
         .logarithmic = true,
         .help = "The width of a drawn line. It is never less than one cell."},
        {.key = keys::trails,
         .label = "Trails",
         .kind = Kind::toggle,
         .initial = "true",
         .help = "Colours cells by how lately they changed, in universes of up to 16384x16384 cells."},
    };
    return joined({own, plane_camera_parameters()});
}

}  // namespace warpglass::life
