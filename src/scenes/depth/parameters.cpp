#include "scenes/depth/parameters.hpp"

#include "state/parameter_lists.hpp"
#include "views/camera/camera_controller.hpp"

namespace warpglass::depth {

std::vector<Parameter> parameters() {
    using Kind = Parameter::Kind;
    const std::vector<Parameter> own{
        {.key = keys::view,
         .label = "View",
         .kind = Kind::choice,
         .initial = "effect",
         .choices = {{"effect"}, {"cloud"}},
         .help = "What fills the picture. The other is shown in a corner."},
        {.key = keys::occlusion,
         .label = "Occlusion",
         .initial = "1",
         .min = 0,
         .max = 3,
         .help = "How much hollows darken. With this and the aperture at 0, you see what OpenGL drew."},
        {.key = keys::aperture,
         .label = "Aperture",
         .initial = "1",
         .min = 0,
         .max = 3,
         .unit = "%",
         .help = "The radius of the blur far behind the ball, as a share of the picture's height."},
        {.key = keys::samples,
         .label = "Samples",
         .kind = Kind::integer,
         .initial = "32",
         .initial_cpu = "5",
         .min = 1,
         .max = 128,
         .logarithmic = true,
         .help = "Neighbours that each pixel reads, for the occlusion and again for the blur."},
        {.key = keys::scale,
         .label = "Scale",
         .initial = "1",
         .initial_cpu = "0.45",
         .min = 0.1,
         .max = 1,
         .help = "The size of the frame that OpenGL draws, beside the picture's."},
        {.key = keys::columns,
         .label = "Columns",
         .kind = Kind::integer,
         .initial = "56",
         .initial_cpu = "24",
         .min = 8,
         .max = 200,
         .help = "Across the field. The ball and the knot get finer with them."},
    };
    return joined({own, space_camera_parameters()});
}

}  // namespace warpglass::depth
