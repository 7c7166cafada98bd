#include "views/geometry/shared_space.hpp"

namespace warpglass {

void write_shared_space(std::span<GeometryView* const> views, const Frame& frame) {
    Box whole = views.front()->refreshed_box();
    for (GeometryView* view : views.subspan(1)) {
        const Box box = view->refreshed_box();
        for (std::size_t axis = 0; axis < box.size(); ++axis) whole[axis] = hull_of(whole[axis], box[axis]);
    }
    DataCamera& camera = views.front()->camera();
    camera.follow(whole);
    for (GeometryView* view : views) view->write_seen_by(camera, frame);
}

void draw_shared_space(std::span<GeometryView* const> views, const MultisampleTarget& samples, const Canvas& canvas) {
    const DataCamera& camera = views.front()->camera();
    const ColourMapping* colours = nullptr;
    samples.begin();
    for (GeometryView* view : views) {
        view->draw_with_depth(camera);
        if (colours == nullptr) colours = view->legend_colours();
    }
    samples.resolve_into(canvas.target);
    camera.draw_legend(canvas.overlay, views.front()->legend(), colours);
}

}  // namespace warpglass
