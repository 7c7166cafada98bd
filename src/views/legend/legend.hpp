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
inline constexpr Key<std::string> label{"label"};
inline constexpr Key<std::string> xlabel{"xlabel"};
inline constexpr Key<std::string> ylabel{"ylabel"};
}  // namespace keys

std::vector<Parameter> legend_parameters(bool initially_shown);

inline constexpr float small_text_scale = 0.82F;
// It moves to stay within the picture, since a number that was cut off would read as another.
void draw_small_label(Overlay& overlay, glm::vec2 position, const std::string& text, TextStyle style);

struct ColourBar {
    const ColourMapping* colours;
    std::string label;
};

// What one colour stands for.
struct KeyEntry {
    enum class Mark { line, patch };

    std::string text;  // If it is empty or starts with a space, the layer's name goes before it.
    Vec3 colour;
    Mark mark = Mark::line;
};

// A view's legend, and the room that it takes.
class Legend {
public:
    struct Contents {
        std::string title, xlabel, ylabel;
        std::vector<ColourBar> bars;
        std::vector<KeyEntry> key;
    };

    explicit Legend(const ViewContext& context) : has_neighbours_(context.has_neighbours) {}

    void update(const Settings& settings);
    void set_contents(Contents contents, Size picture);
    PageStyle style;

    // False in a small picture, unless that has neighbours and room for a brief one.
    bool is_shown(Size picture) const;
    // The part of the picture that a flat view draws in, which leaves room for all the rest.
    Rect plot_area(Size picture) const;
    // The same for a world, which leaves a column for colour bars, the axes' directions and a scale bar.
    Rect world_area(Size picture) const;

    // The title, the key, the axes' labels and the colour bars, around the part of the plot area that the data cover.
    // The title is drawn even with `legend` off. `tick_room` is what draw_axes() has returned.
    void draw_around(Overlay& overlay, Rect data, float tick_room) const;
    // The whole legend of a world. `axes` turns the data's axes into the camera's, and `units_per_pixel` is at the
    // depth of the camera's target.
    void draw_beside_world(Overlay& overlay, const glm::mat3& axes, double units_per_pixel) const;

private:
    // The picture less the strip that a title takes.
    Rect below_title(Size picture) const;
    // In em.
    float key_height(Size picture) const;
    float bar_label_room(Size picture) const;
    void draw_heading(Overlay& overlay, Rect over) const;

    bool has_neighbours_;
    bool is_wanted_ = false;
    Contents contents_;
    // The rows only grow while the picture keeps its size, so that the data stay still as classes come and go.
    int key_rows_ = 0;
    Size key_picture_;
};

// A frame around the area, with ticks below and to its left. Both scales start at its top left corner. It returns
// the width that it has taken on the left.
float draw_axes(Overlay& overlay, Rect area, const AxisScale& across, const AxisScale& down,
                bool has_ticks_down = true);
// Thin lines through the area at those ticks.
void draw_grid(Overlay& overlay, Rect area, const AxisScale& across, const AxisScale& down);
// To the right of an area and together as tall, with arrows for values past their ends and counts of those that are not
// finite.
void draw_colour_bars(Overlay& overlay, Rect beside, std::span<const ColourBar> bars);
// In rows that end above an area. What does not fit is counted.
void draw_key(Overlay& overlay, Rect over, std::span<const KeyEntry> entries, int rows);
// About how many it needs, in a width in em.
int key_rows_for(std::span<const KeyEntry> entries, float width);
inline constexpr float key_row_height = 1.4F;  // in em
// A round length, centred on this point.
void draw_scale_bar(Overlay& overlay, glm::vec2 middle, double units_per_pixel);
// The directions of x, y and z.
void draw_axis_triad(Overlay& overlay, glm::vec2 origin, const glm::mat3& axes);
// The colours of x, y and z, wherever they are told apart.
Ink axis_ink(int axis);

}  // namespace warpglass
