// What makes a picture readable: a title, axes, a colour bar, a scale bar.
#pragma once

#include <glm/mat3x3.hpp>

#include "state/settings.hpp"
#include "views/colour/colour_mapping.hpp"
#include "views/legend/overlay.hpp"
#include "views/legend/ticks.hpp"

namespace warpglass {

namespace keys {
inline constexpr Key<bool> legend{"legend"};
inline constexpr Key<std::string> title{"title"};
}  // namespace keys

std::vector<Parameter> legend_parameters(bool initially_shown);

// In such a picture, axes and colour bars give only their ends.
inline bool is_small(Size picture) {
    return picture.width < 320 || picture.height < 200;
}
inline bool has_room_for_brief_legend(Size picture) {
    return picture.width >= 120 && picture.height >= 72;
}
inline constexpr float small_text_scale = 0.82F;
// It moves to stay within the picture, since a number that was cut off would read as another.
void draw_small_label(Overlay& overlay, glm::vec2 position, const std::string& text, TextStyle style);

// A view's legend settings, and the room that they take.
class Legend {
public:
    explicit Legend(const ViewContext& context) : has_neighbours_(context.has_neighbours) {}

    void update(const Settings& settings);

    // False in a small picture, unless that has neighbours and room for a brief one.
    bool is_shown(Size picture) const;
    // The part of the picture that a flat view draws in, which leaves room for axes and perhaps a colour bar.
    Rect plot_area(Size picture, bool has_colour_bar) const;

    // The same for a world, which leaves a column for the colour bar, the axes' directions and a scale bar.
    Rect world_area(Size picture) const;
    // Above the part of the plot area that the data cover. It is drawn even with `legend` off.
    void draw_title(Overlay& overlay, Rect over) const;
    // The whole legend of a world. The mapping may be null. `axes` turns the data's axes into the camera's, and
    // `units_per_pixel` is at the depth of the camera's target.
    void draw_beside_world(Overlay& overlay, const ColourMapping* colours, const glm::mat3& axes,
                           double units_per_pixel) const;

private:
    // The picture less the strip that a title takes.
    Rect below_title(Size picture) const;

    bool has_neighbours_;
    bool is_wanted_ = false;
    std::string title_;
};

// A frame around the area, with ticks below and to its left. Both scales start at its top left corner.
void draw_axes(Overlay& overlay, Rect area, const AxisScale& across, const AxisScale& down);
// Thin lines through the area at those ticks.
void draw_grid(Overlay& overlay, Rect area, const AxisScale& across, const AxisScale& down);
// To the right of an area and as tall, with arrows for values past its ends and a count of those that are not finite.
void draw_colour_bar(Overlay& overlay, Rect beside, const ColourMapping& colours);
// A round length, centred on this point.
void draw_scale_bar(Overlay& overlay, glm::vec2 middle, double units_per_pixel);
// The directions of x, y and z.
void draw_axis_triad(Overlay& overlay, glm::vec2 origin, const glm::mat3& axes);
// The colours of x, y and z, wherever they are told apart.
Ink axis_ink(int axis);

}  // namespace warpglass
