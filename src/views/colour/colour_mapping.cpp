#include "views/colour/colour_mapping.hpp"

#include "state/parameter_lists.hpp"

namespace warpglass {

std::vector<Parameter> colour_parameters(Interval initial_window) {
    std::vector<Choice> maps;
    for (const char* name :
         {"auto",   "viridis", "magma",   "turbo",    "cyclic",   "diverging", "grey",   "ember",    "lagoon",
          "plasma", "inferno", "cividis", "twilight", "coolwarm", "RdBu",      "RdYlBu", "Spectral", "seismic",
          "bwr",    "Blues",   "Greens",  "Reds",     "hot",      "bone",      "jet",    "hsv",      "none"})
        maps.push_back({name});
    const Parameter map{
        .key = keys::colour_map,
        .label = "Colour map",
        .kind = Parameter::Kind::choice,
        .initial = "auto",
        .choices = maps,
        .section = Parameter::Section::colour,
        .help =
            "auto suits the data. diverging centres an automatic range on zero. none keeps a picture's own colours."};
    const Parameter reverse{.key = keys::reverse,
                            .label = "Reverse",
                            .kind = Parameter::Kind::toggle,
                            .initial = "false",
                            .section = Parameter::Section::colour,
                            .help = "Runs through the colours from their last to their first."};
    const Parameter gamma{.key = keys::gamma,
                          .label = "Gamma",
                          .initial = "1",
                          .min = 0.2,
                          .max = 5,
                          .logarithmic = true,
                          .section = Parameter::Section::colour,
                          .help = "Above 1 it brightens the values between Low and High."};
    return joined({{map, reverse}, window_parameters(initial_window), {gamma}});
}

void ColourMapping::update(const Settings& settings) {
    map_ = settings[keys::colour_map];
    gamma_ = settings[keys::gamma];
    is_reversed_ = settings[keys::reverse];
    centres_on_zero_ = map_ == ColourMap::diverging;
    ValueWindow::update(settings);
}

Vec3 ColourMapping::colour_at(float place) const {
    const float tone = tone_at(place, gamma_, is_reversed_);
    return has_automatic_map() && automatic_colours_ ? automatic_colours_(tone)
                                                     : map_colour(map(), mix(used_tones().x, used_tones().y, tone));
}

ColourScale ColourMapping::scale_for(Interval window) const {
    const Rebase rebase = Rebase::for_window(window, is_logarithmic());
    return {rebase,          ValueScale::of(window, is_logarithmic(), rebase),
            gamma_,          map(),
            maps_.sampler(), is_reversed_,
            nullptr,         used_tones()};
}

void ColourMapping::hide_parameters(ParameterReport& report) {
    for (const char* key : {keys::colour_map.name, keys::reverse.name, keys::window.name, keys::low.name,
                            keys::high.name, keys::log_scale.name, keys::gamma.name})
        report.hide(key);
}

}  // namespace warpglass
