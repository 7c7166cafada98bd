#pragma once

#include <cstdint>
#include <span>

#include "views/legend/ticks.hpp"
#include "views/rect.hpp"

namespace warpglass {

// The range of the finite values, with some room on both sides, also for a constant.
Interval padded_range(std::span<const double> values);

// Lays a small chart out as lines and labels in pixels, for a panel, an HTML page or a picture to paint.
class LineChart {
public:
    // One of no length is a dot.
    struct Line {
        glm::vec2 from, to;
        float width;
        std::uint32_t rgb;
        std::string hint{};  // for the pointer, where the painter has one
    };
    struct Label {
        glm::vec2 at;
        glm::vec2 anchor;  // the point of the text's box that lies there, as shares from the top left
        std::string words;
    };

    // The axes' labels go outside the area. `em` is the height of text.
    LineChart(Rect area, float em, AxisScale across, AxisScale up) : area(area), em_(em), across_(across), up_(up) {}

    // A value beyond the end of an axis is placed at that end.
    glm::vec2 pixel_of(glm::dvec2 point) const;
    void add_grid(const Ticks& columns, const Ticks& rows);
    // A value that is not finite leaves a gap.
    void add_curve(std::span<const glm::dvec2> points, std::uint32_t rgb);
    void add_error_bar(glm::dvec2 point, Interval error, std::uint32_t rgb, std::string hint);
    // An upright line, with a caption above it.
    void add_mark(double x, std::uint32_t rgb, std::string caption = {});

    Rect area;
    std::vector<Line> lines;
    std::vector<Label> labels;

private:
    float em_;
    AxisScale across_, up_;
};

}  // namespace warpglass
