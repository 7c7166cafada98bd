#include "kernels/strokes/shapes.hpp"

#include "kernels/field/labels.hpp"
#include "kernels/strokes/rasterise.hpp"
#include "warpglass/compute/generate.hpp"

namespace warpglass::strokes {
namespace {

WARPGLASS_OUT_OF_LINE Stroke::End end_at(const Vertices& vertices, std::int64_t index) {
    return {vertices.places(index), vertices.colours(index), vertices.width};
}

struct Dot {
    Vertices vertices;

    WARPGLASS_HD Stroke operator()(std::int64_t index) const {
        const Stroke::End end = end_at(vertices, index);
        return {end, end};
    }
};

struct PathSegment {
    Vertices vertices;
    std::int64_t path_length;

    // A path of one vertex is a dot.
    WARPGLASS_HD Stroke operator()(std::int64_t index) const {
        return {end_at(vertices, index), end_at(vertices, (index + 1) % path_length == 0 ? index : index + 1)};
    }
};

struct IndexedSegment {
    Vertices vertices;
    ArrayView segments;

    WARPGLASS_HD Stroke operator()(std::int64_t index) const {
        const auto from = load_real<double>(segments.type, segments.at(index, 0)),
                   to = load_real<double>(segments.type, segments.at(index, 1));
        if (!(from >= 0 && to >= 0 && max(from, to) < static_cast<double>(vertices.places.count()))) return {};
        return {end_at(vertices, static_cast<std::int64_t>(from)), end_at(vertices, static_cast<std::int64_t>(to))};
    }
};

struct ArrowAtPoint {
    Vertices vertices;
    PlacedPoints vectors;
    float head;

    WARPGLASS_HD Stroke operator()(std::int64_t index) const {
        const Stroke::End from = end_at(vertices, index);
        return {from, {from.place + vectors(index), from.colour, from.width}, head, true};
    }
};

struct FaceSide {
    Vertices vertices;
    mesh::Triangles mesh;

    WARPGLASS_HD Stroke operator()(std::int64_t index) const {
        const auto corners = static_cast<int>(mesh.faces.shape[1]), corner = static_cast<int>(index % corners);
        std::uint32_t ends[2];
        mesh.load_numbers(index / corners, {corner, (corner + 1) % corners}, ends);
        if (!mesh.to_indices(ends)) return {};
        return {end_at(vertices, ends[0]), end_at(vertices, ends[1])};
    }
};

struct BoxEdge {
    Vertices corners;
    int edges;
    ArrayView classes;

    // The first two edges along x and the first two along y are those of a flat box.
    WARPGLASS_HD Stroke operator()(std::int64_t index) const {
        const std::int64_t box = index / edges;
        const int edge = static_cast<int>(index % edges), per_axis = edges == 4 ? 2 : 4, axis = edge / per_axis,
                  sides = edge % per_axis;
        const int start = axis == 0 ? sides << 1 : axis == 1 ? (sides & 1) | (sides & 2) << 1 : sides;
        const Vec3 low = corners.places(2 * box), high = corners.places(2 * box + 1);
        Vec3 colour = corners.colours(2 * box);
        if (classes)
            colour = field::class_colour(
                static_cast<std::int64_t>(clamp(load_real<float>(classes.type, classes.at(box)), 0.0F, 1e9F)) + 1);
        const auto corner = [&](int bits) {
            return Stroke::End{
                {(bits & 1) != 0 ? high.x : low.x, (bits & 2) != 0 ? high.y : low.y, (bits & 4) != 0 ? high.z : low.z},
                colour,
                corners.width};
        };
        return {corner(start), corner(start | 1 << axis)};
    }
};

struct GatherCaption {
    PlacedPoints corners;
    ArrayView classes, texts;

    WARPGLASS_HD BoxCaption operator()(std::size_t index) const {
        const auto box = static_cast<std::int64_t>(index);
        BoxCaption caption{corners(2 * box),
                           corners(2 * box + 1),
                           classes ? load_real<double>(classes.type, classes.at(box)) : NAN,
                           {}};
        for (int at = 0; texts && at < texts.shape[1] && at < BoxCaption::capacity - 1; ++at)
            caption.text[at] = stored_at<char>(texts.at(box, at));
        return caption;
    }
};

}  // namespace

void draw_dots(const Stream& stream, const Target& target, const Vertices& vertices) {
    rasterise(stream, target, vertices.places.count(), Dot{vertices}, true);
}

void draw_paths(const Stream& stream, const Target& target, const Vertices& vertices, std::int64_t path_length) {
    rasterise(stream, target, vertices.places.count(), PathSegment{vertices, path_length});
}

void draw_segments(const Stream& stream, const Target& target, const Vertices& vertices, const ArrayView& segments) {
    rasterise(stream, target, segments.shape[0], IndexedSegment{vertices, segments});
}

void draw_arrows(const Stream& stream, const Target& target, const Vertices& vertices, const PlacedPoints& vectors,
                 float head) {
    rasterise(stream, target, vertices.places.count(), ArrowAtPoint{vertices, vectors, head});
}

void draw_edges(const Stream& stream, const Target& target, const Vertices& vertices, const mesh::Triangles& mesh) {
    rasterise(stream, target, mesh.faces.count(), FaceSide{vertices, mesh});
}

void draw_boxes(const Stream& stream, const Target& target, const Vertices& corners, bool are_flat,
                const ArrayView& classes) {
    const int edges = are_flat ? 4 : 12;
    rasterise(stream, target, corners.places.count() / 2 * edges, BoxEdge{corners, edges, classes});
}

void gather_captions(const Stream& stream, const PlacedPoints& corners, const ArrayView& classes,
                     const ArrayView& texts, BufferView<BoxCaption> captions) {
    generate(stream, captions, GatherCaption{corners, classes, texts});
}

}  // namespace warpglass::strokes
