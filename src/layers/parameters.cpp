#include "layers/parameters.hpp"

#include <sstream>

#include "core/text.hpp"
#include "views/camera/orbit_controller.hpp"

namespace warpglass {

Parameter line_width_parameter() {
    return {.key = keys::line_width,
            .label = "Line width",
            .initial = "1",
            .min = 0.1,
            .max = 10,
            .logarithmic = true,
            .help = "Where 1 suits the size of the picture."};
}

Parameter opacity_parameter() {
    return {.key = keys::opacity,
            .label = "Opacity",
            .initial = "1",
            .min = 0,
            .max = 1,
            .section = Parameter::Section::colour,
            .help = "Below 1, what lies behind shows through."};
}

Parameter parts_parameter() {
    return {.key = keys::parts,
            .label = "Parts",
            .kind = Parameter::Kind::choice,
            .initial = "auto",
            .choices = {{"auto"}, {"one"}, {"all"}},
            .help =
                "Of an array with one more axis: one at a time, or all together. auto takes all of lines and of a "
                "program's array."};
}

Parameter classes_parameter() {
    return {.key = keys::classes,
            .label = "Classes",
            .kind = Parameter::Kind::text,
            .initial = "",
            .section = Parameter::Section::legend,
            .help = "The names of the labels from 0 on, with commas between them."};
}

Parameter field_of_view_parameter() {
    return {.key = keys::field_of_view,
            .label = "Field of view",
            .initial = "auto",
            .min = 1,
            .max = 120,
            .unit = "degrees",
            .choices = {{"auto"}},
            .section = Parameter::Section::camera,
            .help = "From the bottom of the picture to its top. A narrow picture opens it further."};
}

std::string class_name(const std::string& classes, std::int64_t label) {
    std::istringstream names(classes);
    std::string name;
    for (std::int64_t index = 0; std::getline(names, name, ','); ++index) {
        if (index == label && !trimmed(name).empty()) return std::string(trimmed(name));
    }
    return std::to_string(label);
}

}  // namespace warpglass
