#include "scenes/ripples/parameters.hpp"

#include "kernels/ripples/pool.hpp"
#include "state/parameter_lists.hpp"
#include "views/camera/camera_controller.hpp"

namespace warpglass::ripples {

std::vector<Parameter> parameters() {
    using Kind = Parameter::Kind;
    const std::vector<Parameter> own{
        {.key = keys::resolution,
         .label = "Resolution",
         .kind = Kind::integer,
         .initial = "1024",
         .initial_cpu = "192",
         .min = Pool::min_side,
         .max = Pool::max_side,
         .unit = "cells",
         .logarithmic = true,
         .change = Parameter::Change::restarts,
         .help = "Cells along each side of the pool."},
        {.key = keys::rain,
         .label = "Rain",
         .initial = "4",
         .min = 0,
         .max = 60,
         .unit = "drops/s",
         .help = "How often a drop falls, on average."},
        {.key = keys::wavelength,
         .label = "Wavelength",
         .initial = "0.06",
         .min = 0.01,
         .max = 0.25,
         .unit = "m",
         .logarithmic = true,
         .help = "The spacing of a drop's rings, in a pool 2 m across. At least six cells are used."},
        {.key = keys::damping,
         .label = "Damping",
         .initial = "0.4",
         .min = 0,
         .max = 4,
         .unit = "1/s",
         .help = "How fast waves fade."},
        {.key = keys::depth,
         .label = "Depth",
         .initial = "0.32",
         .min = 0.02,
         .max = 0.8,
         .unit = "m",
         .help = "How far the floor lies under the surface. It changes the light, not the waves."},
    };
    return joined({own, space_camera_parameters()});
}

}  // namespace warpglass::ripples
