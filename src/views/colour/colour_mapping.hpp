#pragma once

#include "kernels/values/colour_maps.hpp"
#include "views/colour/value_window.hpp"

namespace warpglass {

namespace keys {
inline constexpr Key<ColourMap> colour_map{"colour_map"};
inline constexpr Key<bool> reverse{"reverse"};
inline constexpr Key<float> gamma{"gamma"};
}  // namespace keys

// `colour_map` and `reverse`, then the window's parameters, then `gamma`.
std::vector<Parameter> colour_parameters(Interval initial_window = {0, 1});

// A window of values, and the colours across it.
class ColourMapping : public ValueWindow {
public:
    explicit ColourMapping(const ViewContext& context)
        : ValueWindow(context), maps_(make_colour_maps(context.stream)) {}

    void update(const Settings& settings);
    // What `colour_map=auto` stands for. At first that is viridis.
    void set_automatic_map(ColourMap map) { automatic_map_ = map; }
    // Makes it stand for colours that are no map, such as a transfer function's. scale() does not know of them.
    void set_automatic_colours(std::function<Vec3(float)> at_tone) { automatic_colours_ = std::move(at_tone); }
    // Thin lines would be lost in the end of the automatic map that is like the ground, so they leave it out.
    void suit_lines_on(const PageStyle& style) {
        automatic_tones_ = style.is_light() ? float2{0, 0.85F} : float2{0.3F, 1};
    }
    bool has_automatic_map() const { return map_ == ColourMap::automatic; }
    ColourMap map() const { return has_automatic_map() ? automatic_map_ : map_; }

    // One colour bar could serve both, if their ranges were shared.
    bool is_alike(const ColourMapping& other) const {
        return map() == other.map() && used_tones().x == other.used_tones().x &&
               used_tones().y == other.used_tones().y && gamma_ == other.gamma_ && is_reversed_ == other.is_reversed_ &&
               !automatic_colours_ && !other.automatic_colours_ && is_logarithmic() == other.is_logarithmic() &&
               (window() == other.window() || (is_automatic() && other.is_automatic()));
    }
    // At a place in the window, from 0 to 1.
    Vec3 colour_at(float place) const;
    ColourScale scale() const { return scale_for(window()); }
    ColourScale scale_for(Interval window) const;

    // Hides all of colour_parameters(), for data that have nothing to colour by.
    static void hide_parameters(ParameterReport& report);

    // The colours give only a brightness, and a wheel above their bar explains the hues.
    bool has_hue_wheel = false;

private:
    float2 used_tones() const { return has_automatic_map() ? automatic_tones_ : float2{0, 1}; }

    Texture2D<float4> maps_;
    float2 automatic_tones_{0, 1};
    ColourMap map_ = ColourMap::automatic;
    ColourMap automatic_map_ = ColourMap::viridis;
    std::function<Vec3(float)> automatic_colours_;
    float gamma_ = 1;
    bool is_reversed_ = false;
};

}  // namespace warpglass
