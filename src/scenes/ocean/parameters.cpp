#include "scenes/ocean/parameters.hpp"

#include <array>
#include <glm/trigonometric.hpp>

#include "scenes/ocean/camera.hpp"
#include "state/parameter_lists.hpp"

namespace warpglass::ocean {
namespace {

constexpr std::array preset_keys{keys::wind_speed, keys::fetch,      keys::choppiness, keys::smoothing,
                                 keys::foam,       keys::sun_height, keys::clouds};

Choice preset(const char* name, const std::array<const char*, preset_keys.size()>& values) {
    Choice choice{name};
    for (std::size_t i = 0; i < values.size(); ++i) choice.implies.emplace_back(preset_keys[i], values[i]);
    return choice;
}

Parameter real(Key<float> key, const char* label, const char* initial, double min, double max, const char* unit,
               const char* help) {
    const bool wide = min > 0 && max >= 100 * min;
    return {.key = key,
            .label = label,
            .initial = initial,
            .min = min,
            .max = max,
            .unit = unit,
            .logarithmic = wide,
            .help = help};
}

}  // namespace

std::vector<Parameter> parameters() {
    using Kind = Parameter::Kind;
    const std::vector<Parameter> own{
        {.key = keys::preset,
         .label = "Preset",
         .kind = Kind::choice,
         .initial = "golden-hour",
         .choices = {preset("calm-dawn", {"4.5", "100000", "0.8", "0.25", "0", "3", "0.35"}),
                     preset("trade-wind", {"9", "60000", "1.2", "0", "0.6", "38", "0.4"}),
                     preset("golden-hour", {"14", "100000", "1.25", "0", "0.55", "9", "0.45"}),
                     preset("sunset", {"8", "100000", "1.1", "0.05", "0.25", "2.5", "0.55"}),
                     preset("gale", {"18", "120000", "1.3", "0", "0.65", "24", "0.7"}),
                     preset("storm", {"27", "200000", "1.35", "0", "0.63", "17", "0.95"})},
         .help = "Sets the wind, the waves' shape, the foam and the sky."},
        {.key = keys::spectrum,
         .label = "Spectrum",
         .kind = Kind::choice,
         .initial = "jonswap",
         .choices = {{"jonswap"}, {"pierson-moskowitz"}, {"phillips"}},
         .help = "jonswap: a sea that is still growing. The others: one that the wind can raise no further."},
        real(keys::wind_speed, "Wind speed", "14", 1, 35, "m/s", "At a height of 10 m; for pierson-moskowitz, 19.5 m."),
        real(keys::wind_direction, "Wind direction", "25", -180, 180, "degrees",
             "Where it comes from: 0 is ahead at the start, and 90 is to the right."),
        real(keys::fetch, "Fetch", "100000", 1e3, 2e6, "m",
             "How far the wind has blown over open water. For jonswap only."),
        real(keys::depth, "Depth", "500", 2, 5000, "m", "In shallow water long waves are slower and lower."),
        real(keys::spreading, "Spreading", "28", 8, 55, "degrees", "How far the largest waves stray from the wind."),
        real(keys::choppiness, "Choppiness", "1.25", 0, 2, "",
             "How far water moves sideways, which sharpens the crests."),
        real(keys::smoothing, "Smoothing", "0", 0, 2, "m", "Damps waves shorter than this, for a glassy sea."),
        real(keys::foam, "Foam", "0.55", 0, 1, "", "How readily a squeezed crest turns white."),
        real(keys::foam_life, "Foam life", "5", 0.1, 20, "s", "The time in which foam fades by a factor of e."),
        real(keys::sun_height, "Sun height", "9", 0, 90, "degrees", "Above the horizon."),
        real(keys::sun_direction, "Sun direction", "14", -180, 180, "degrees",
             "0 is ahead at the start, and 90 is to the right."),
        real(keys::clouds, "Clouds", "0.45", 0, 1, "", "From a clear sky to an overcast one."),
        {.key = keys::wireframe,
         .label = "Wireframe",
         .kind = Kind::toggle,
         .initial = "false",
         .help = "Shows the mesh that the kernel writes."},
        {.key = keys::resolution,
         .label = "Resolution",
         .kind = Kind::choice,
         .initial = "512",
         .initial_cpu = "128",
         .choices = {{"64"}, {"128"}, {"256"}, {"512"}, {"1024"}, {"2048"}},
         .change = Parameter::Change::restarts,
         .help = "Texels along each side of a cascade."},
        {.key = keys::cascades,
         .label = "Cascades",
         .kind = Kind::integer,
         .initial = "4",
         .min = 1,
         .max = 4,
         .change = Parameter::Change::restarts,
         .help = "Patches of different sizes that share the spectrum. With few, the sea visibly repeats."},
        {.key = keys::quality,
         .label = "Quality",
         .kind = Kind::choice,
         .initial = "high",
         .initial_cpu = "low",
         .choices = {{"low"}, {"high"}, {"ultra"}},
         .change = Parameter::Change::restarts,
         .help = "low draws fewer pixels, for software OpenGL. ultra draws four samples a pixel and a finer mesh."},
    };
    return joined({own, flight_parameters()});
}

// The camera starts out facing +x.
SeaState sea_state_of(const Settings& settings) {
    return {.kind = settings[keys::spectrum],
            .wind_speed = settings[keys::wind_speed],
            .wind_direction = glm::radians(settings[keys::wind_direction] + 180),
            .fetch = settings[keys::fetch],
            .depth = settings[keys::depth],
            .spreading = glm::radians(settings[keys::spreading]),
            .smoothing = settings[keys::smoothing],
            .choppiness = settings[keys::choppiness]};
}

Weather weather_of(const Settings& settings) {
    return {.sun_height = glm::radians(settings[keys::sun_height]),
            .sun_direction = glm::radians(settings[keys::sun_direction]),
            .clouds = settings[keys::clouds]};
}

}  // namespace warpglass::ocean
