#include "layers/strokes/boxes_layer.hpp"

#include "core/input_error.hpp"
#include "kernels/field/labels.hpp"
#include "state/parameter_lists.hpp"
#include "views/colour/plain_colour.hpp"

namespace warpglass {
namespace {

glm::dvec3 corner_of(const strokes::BoxCaption& box, int bits) {
    return {(bits & 1) != 0 ? box.high.x : box.low.x, (bits & 2) != 0 ? box.high.y : box.low.y,
            (bits & 4) != 0 ? box.high.z : box.low.z};
}

// Around the corners that are before the eye.
std::optional<Rect> area_of(const strokes::BoxCaption& box, const Viewpoint& viewpoint, glm::vec2* highest = nullptr) {
    std::optional<Rect> area;
    for (int bits = 0; bits < 8; ++bits) {
        const std::optional<glm::vec2> at = viewpoint.projected(corner_of(box, bits));
        if (!at || !std::isfinite(at->x + at->y)) continue;
        if (highest != nullptr && (!area || at->y < area->top)) *highest = *at;
        area = area ? Rect::between(glm::min(*at, {area->left, area->top}), glm::max(*at, {area->right, area->bottom}))
                    : Rect::between(*at, *at);
    }
    return area;
}

}  // namespace

std::vector<Parameter> boxes_parameters() {
    return joined({{line_width_parameter()},
                   element_colour_parameters(),
                   {opacity_parameter()},
                   geometry_camera_parameters(),
                   legend_parameters(true),
                   {classes_parameter()}});
}

void BoxesLayer::show(const LayerData& data) {
    const std::int64_t count = data.array.shape[0];
    const ArrayView classes =
        data.values.rank == 2 && data.values.shape[1] == 1 ? data.values.select(1, 0) : data.values;
    if (classes && (classes.lengths() != ArrayShape{count} || is_complex(classes.type)))
        throw InputError("labels of shape " + shape_text(classes.lengths()) +
                         " do not fit the boxes: give one for each");
    if (data.extra && (data.extra.rank != 2 || data.extra.shape[0] != count || data.extra.type != ElementType::uint8))
        throw InputError("texts of shape " + shape_text(data.extra.lengths()) +
                         " do not fit the boxes: give a row of bytes for each");
    ArrayView corners = data.array.with_new_axis(1);
    corners.shape[1] = 2;
    corners.shape[2] /= 2;
    corners.strides[1] = corners.shape[2] * corners.strides[2];
    if (gathered_.size() == 0) gathered_ = {context_.stream, max_captions};
    take(rows_of({corners}), true);
    classes_ = classes;
    texts_ = data.extra;
    are_captions_stale_ = true;
}

bool BoxesLayer::has_class_colours() const {
    return classes_ && !plain_colour(settings_);
}

// Text is drawn from the host, and must not lag behind its boxes, so this waits.
void BoxesLayer::refresh(const Viewpoint& viewpoint) {
    StrokeLayer::refresh(viewpoint);
    if (!are_captions_stale_ || !(classes_ || texts_ || viewpoint.pointer)) return;
    const auto count = static_cast<std::size_t>(std::min(rows_.count() / 2, max_captions));
    strokes::gather_captions(context_.stream, {rows_.positions, {}}, classes_, texts_, {gathered_.data(), count});
    captions_ = gathered_.download(context_.stream, 0, count);
    are_captions_stale_ = false;
}

void BoxesLayer::rasterise(const strokes::Target& target, const Viewpoint& viewpoint) {
    const float width = settings_[keys::line_width] * std::max(viewpoint.em / 9, 1.5F * viewpoint.style.scale);
    strokes::draw_boxes(context_.stream, target, vertices(viewpoint, width), is_flat(),
                        has_class_colours() ? classes_ : ArrayView{});
}

std::string BoxesLayer::text_of(const strokes::BoxCaption& caption) const {
    if (texts_) return static_cast<const char*>(caption.text);
    return std::abs(caption.label) < 1e9 ? class_name(settings_[keys::classes], std::llround(caption.label)) : "";
}

void BoxesLayer::annotate(Overlay& overlay, const Viewpoint& viewpoint) {
    if (are_captions_stale_) return;
    const Rect view = viewpoint.viewport;
    const float em = overlay.em();
    for (const strokes::BoxCaption& caption : captions_) {
        const std::string text = text_of(caption);
        glm::vec2 corner{};
        const std::optional<Rect> area = area_of(caption, viewpoint, &corner);
        if (text.empty() || !area || area->right < view.left || area->left > view.right || area->bottom < view.top ||
            area->top > view.bottom)
            continue;
        const bool has_class = has_class_colours() && std::isfinite(caption.label);
        const Vec3 colour =
            has_class ? field::class_colour(static_cast<std::int64_t>(std::clamp(caption.label, 0.0, 1e9)) + 1)
                      : colours_.colouring().plain;
        const TextStyle style{{0, 0.5F}, ink_of(contrast_to(colour)), small_text_scale, Typeface::bold};
        const glm::vec2 size = glm::round(glm::vec2(overlay.width_of(text, style) + 0.6F * em, 1.15F * em));
        if (is_flat()) corner.x = area->left - overlay.hairline();
        corner = glm::round(glm::max(glm::min(corner - glm::vec2(0, size.y), glm::vec2(view.right, view.bottom) - size),
                                     {view.left, view.top}));
        overlay.fill(Rect::between(corner, corner + size), ink_of(colour));
        overlay.text(corner + glm::vec2(0.3F * em, size.y / 2), text, style);
    }
}

// The smallest that holds the pointer.
std::optional<Pick> BoxesLayer::pick(const Viewpoint& viewpoint) {
    std::optional<Pick> found;
    float least = INFINITY;
    for (std::int64_t box = 0; !are_captions_stale_ && box < std::ssize(captions_); ++box) {
        const std::optional<Rect> area = area_of(captions_[box], viewpoint);
        if (!area || !area->contains(viewpoint.pointer.value()) || area->width() * area->height() >= least) continue;
        least = area->width() * area->height();
        found = Pick{{box}};
    }
    return found;
}

std::vector<Stat> BoxesLayer::probe(const Viewpoint& viewpoint) {
    const std::optional<Pick> box = viewpoint.is_flat() ? pick(viewpoint) : std::nullopt;
    return box ? std::vector<Stat>{{"box", "Box", box->index.front()}} : std::vector<Stat>();
}

std::vector<Stat> BoxesLayer::stats() {
    std::vector<Stat> stats{{"boxes", "Boxes", rows_.count() / 2}};
    append(stats, bounds_.stats());
    return stats;
}

std::vector<Stat> BoxesLayer::readout() {
    std::vector<Stat> stats{{"boxes", "Boxes", rows_.count() / 2}};
    append(stats, bounds_.readout());
    return stats;
}

}  // namespace warpglass
