#pragma once

#include <functional>

#include "kernels/values/queries.hpp"
#include "views/legend/overlay.hpp"
#include "views/view_context.hpp"

namespace warpglass {

namespace keys {
inline constexpr Key<std::string> ruler{"ruler"};
}  // namespace keys

Parameter ruler_parameter();

// A line across a 2D array, with its length and a graph of the values along it. Places are (column, row), with the
// middle of an element at i + 0.5; the parameter and the labels count whole elements.
class Ruler {
public:
    explicit Ruler(const ViewContext& context) : stream_(context.stream), is_interactive_(context.is_interactive) {}

    // Acts on `ruler` only when its text has changed.
    void update(const Settings& settings);
    void report(ParameterReport& report) const;
    // A press starts a new line, and a drag moves its end. A line of no length is no line.
    void drag(glm::dvec2 place, bool starts, glm::dvec2 extent);
    void end_drag() { has_strip_ = is_set(); }
    void exchange_state(StateArchive& archive);
    bool is_set() const { return from_ != to_; }

    // Call it in each frame, before draw().
    void measure(const Scalars& values);
    // The area less the strip along the picture's bottom that the graph takes. It stays as it is during a drag, so that
    // the data do not move under the pointer.
    Rect above_graph(Rect area, Size picture, const PageStyle& style) const;
    // `spacing` is the size of an element.
    void draw(Overlay& overlay, Rect viewport, const std::function<glm::dvec2(glm::dvec2)>& position_of,
              glm::dvec2 spacing = {1, 1});
    // Its length, and the extremes along it; nothing if there is no line.
    std::vector<Stat> stats(glm::dvec2 spacing = {1, 1});

private:
    std::optional<Interval> extremes();
    void draw_profile(Overlay& overlay, Rect card, double length);

    const Stream& stream_;
    bool is_interactive_;
    std::optional<ProfileQuery> query_;  // from the first line on, since most views never have one
    bool has_strip_ = false;
    std::string setting_;
    glm::dvec2 from_{}, to_{};
};

}  // namespace warpglass
