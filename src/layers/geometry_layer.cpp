#include "layers/geometry_layer.hpp"

#include "state/parameter_lists.hpp"
#include "views/camera/plane_controller.hpp"

namespace warpglass {

std::vector<Parameter> geometry_camera_parameters() {
    const Parameter up{.key = keys::up,
                       .label = "Up",
                       .kind = Parameter::Kind::choice,
                       .initial = "z",
                       .choices = {{"y"}, {"z"}},
                       .section = Parameter::Section::camera,
                       .help = "The axis that points up."};
    std::vector<Parameter> all =
        joined({space_camera_parameters(), {magnification_parameter(), up, bounds_parameter()}});
    all.front().help +=
        " Lengths count half diagonals of the bounds, from their middle. In two dimensions, the numbers are the middle "
        "X,Y as shares of the bounds from their top left.";
    return all;
}

}  // namespace warpglass
