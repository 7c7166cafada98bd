#include "scenes/life/parameters.hpp"

#include <fmt/format.h>

#include "scenes/life/camera.hpp"
#include "state/parameter_lists.hpp"
#include "views/camera/camera_controller.hpp"

namespace warpglass::life {
namespace {

using Kind = Parameter::Kind;
constexpr Parameter::Change restarts = Parameter::Change::restarts;
constexpr Parameter::Change rebuilds = Parameter::Change::rebuilds;

Parameter side(Key<int> key, const char* label, const char* help) {
    return {.key = key,
            .label = label,
            .kind = Kind::integer,
            .initial = "8192",
            .initial_cpu = "1024",
            .min = 1,
            .max = CellGrid::max_side,
            .unit = "cells",
            .logarithmic = true,
            .change = rebuilds,
            .settles = {{keys::topology, "torus"}},
            .keeps = {keys::topology},
            .help = help};
}

// One or two for each family of rules.
Parameter preset_parameter() {
    const auto preset = [](const char* name, const char* rule, const char* pattern, const char* density,
                           const char* zoom, const char* topology = "auto") {
        return Choice{name,
                      {{keys::rule, rule},
                       {keys::pattern, pattern},
                       {keys::density, density},
                       {keys::zoom, zoom},
                       {keys::topology, topology}}};
    };
    return {.key = keys::preset,
            .label = "Preset",
            .kind = Kind::choice,
            .initial = "none",
            .choices = {{"none"},
                        preset("conway", "B3/S23", "random", "0.18", "3"),
                        preset("day-and-night", "B3678/S34678", "random", "0.5", "2"),
                        preset("brians-brain", "/2/3", "random", "0.02", "3"),
                        preset("star-wars", "345/2/4", "mandala", "0.18", "2", "torus"),
                        preset("tlife", "B3/S2-i34q", "random", "0.3", "3"),
                        preset("just-friends", "B2-a/S12", "mandala", "0.18", "3", "torus"),
                        preset("hexagonal", "B1/S123456H", "dot", "0.18", "3", "torus"),
                        preset("von-neumann", "B13/S012V", "dot", "0.18", "3", "torus"),
                        preset("bugs", "R5,C0,M1,S34..58,B34..45,NM", "random", "0.4", "2"),
                        preset("modern-art", "R10,C255,M1,S2..3,B3..3,NM", "blob", "0.005", "2", "torus")},
            .change = restarts,
            .help = "A rule, with a start that suits it."};
}

}  // namespace

std::vector<Parameter> parameters() {
    const std::vector<Parameter> own{
        preset_parameter(),
        {.key = keys::pattern,
         .label = "Pattern",
         .kind = Kind::choice,
         .initial = "random",
         .choices = {{"random"},
                     {"mandala"},
                     {"blob"},
                     {"dot"},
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
         .choices = {{"B3/S23"},
                     {"B36/S23"},
                     {"B3678/S34678"},
                     {"B368/S245"},
                     {"B3/S12345"},
                     {"B3/S2-i34q"},
                     {"B2-a/S12"},
                     {"B2/S34H"},
                     {"B2/S013V"},
                     {"/2/3"},
                     {"345/2/4"},
                     {"R5,C0,M1,S34..58,B34..45,NM"}},
         .normalise = [](const std::string& text) { return to_string(parse_rule(text)); },
         .change = rebuilds,
         .help = "As Golly writes it: birth and survival counts (B3/S23), with Hensel's letters (B3/S2-i34q), H or V "
                 "for fewer neighbours, Generations (345/2/4), MAP, or Larger than Life."},
        side(keys::width, "Width", "Columns in the universe."),
        side(keys::height, "Height", "Rows in the universe."),
        {.key = keys::topology,
         .label = "Topology",
         .kind = Kind::choice,
         .initial = "auto",
         .choices = {{"auto"}, {"torus"}, {"plane"}, {"unbounded"}},
         .change = rebuilds,
         .keeps = {keys::width, keys::height},
         .help =
             "A torus joins opposite edges. Beyond the edges of a plane every cell stays dead. An unbounded universe "
             "grows with its pattern. auto is a torus for a random start or a size that you set, and else unbounded."},
        {.key = keys::grows_to,
         .label = "Grows to",
         .kind = Kind::integer,
         .initial = "65536",
         .initial_cpu = "16384",
         .min = 1,
         .max = CellGrid::max_side,
         .unit = "cells",
         .logarithmic = true,
         .help = "An unbounded universe grows until it has as many cells as a square of this side."},
        {.key = keys::density,
         .label = "Density",
         .initial = "0.18",
         .min = 0,
         .max = 1,
         .change = restarts,
         .shown_when = {{keys::pattern, {"random", "mandala", "blob"}}},
         .help = "The share of live cells in the random, mandala and blob patterns."},
        {.key = keys::speed,
         .label = "Speed",
         .kind = Kind::integer,
         .initial = "1",
         .min = 1,
         .max = 4096,
         .unit = "per frame",
         .logarithmic = true,
         .help = "Generations between two pictures."},
        {.key = keys::rate,
         .label = "Slow motion",
         .kind = Kind::integer,
         .initial = "60",
         .min = 1,
         .max = 60,
         .unit = "generations/s",
         .logarithmic = true,
         .shown_when = {{keys::speed, {"1"}}},
         .help = "Slows a speed of 1 down, to as little as one generation a second."},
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
         .unit = "px",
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

UniverseShape shape_of(const Settings& settings) {
    UniverseShape shape{
        parse_rule(settings[keys::rule]), {settings[keys::width], settings[keys::height]}, settings[keys::topology]};
    if (shape.topology == "auto")
        shape.topology = settings[keys::pattern] == "random" || shape.rule.fills_empty_space() ? "torus" : "unbounded";
    return shape;
}

std::vector<std::string> assignments_of(const UniverseShape& shape) {
    return {"rule=" + to_string(shape.rule), "topology=" + shape.topology, fmt::format("width={}", shape.size.width),
            fmt::format("height={}", shape.size.height)};
}

}  // namespace warpglass::life
