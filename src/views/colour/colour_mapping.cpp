#include "views/colour/colour_mapping.hpp"

#include "state/parameter_lists.hpp"

namespace warpglass {

std::vector<Parameter> colour_parameters(Interval initial_window) {
    const Parameter map{
        .key = keys::colour_map,
        .label = "Colour map",
        .kind = Parameter::Kind::choice,
        .initial = "auto",
        .choices = {{"auto"},
                    {"viridis"},
                    {"magma"},
                    {"turbo"},
                    {"cyclic"},
                    {"diverging"},
                    {"grey"},
                    {"ember"},
                    {"lagoon"},
                    {"none"}},
        .section = Parameter::Section::colour,
        .help =
            "auto suits the data. diverging centres an automatic range on zero. none keeps a picture's own colours."};
    const Parameter gamma{.key = keys::gamma,
                          .label = "Gamma",
                          .initial = "1",
                          .min = 0.2,
                          .max = 5,
                          .logarithmic = true,
                          .section = Parameter::Section::colour,
                          .help = "Above 1 it brightens the values between Low and High."};
    return joined({{map}, window_parameters(initial_window), {gamma}});
}

void ColourMapping::update(const Settings& settings) {
    map_ = settings[keys::colour_map];
    gamma_ = settings[keys::gamma];
    centres_on_zero_ = map_ == ColourMap::diverging;
    ValueWindow::update(settings);
}

Vec3 ColourMapping::colour_at(float place) const {
    const float tone = gamma_ == 1 ? place : std::pow(place, 1 / gamma_);
    return has_automatic_map() && automatic_colours_ ? automatic_colours_(tone) : map_colour(map(), tone);
}

ColourScale ColourMapping::scale_for(Interval window) const {
    const Rebase rebase = Rebase::for_window(window, is_logarithmic());
    return {rebase, ValueScale::of(window, is_logarithmic(), rebase), gamma_, map(), maps_.sampler()};
}

void ColourMapping::hide_parameters(ParameterReport& report) {
    for (const char* key : {keys::colour_map.name, keys::window.name, keys::low.name, keys::high.name,
                            keys::log_scale.name, keys::gamma.name})
        report.hide(key);
}

}  // namespace warpglass
