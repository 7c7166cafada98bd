// The voxels become one bit each, so that a few operations on words find the cells and edges for 32 of them at once.
// Bricks that lie wholly on one side are not read. A prefix sum over the rows then gives each vertex and quad its
// place, in the same order in every run, and one thread for each vertex writes it with its quads. Cell (x, y, z) lies
// between voxels x - 1 and x, and so on, and owns the three edges from its lowest corner. Limit: memory latency, since
// only the surface's own voxels and words are touched.

#include "kernels/volume/isosurface.hpp"

#include <algorithm>
#include <bit>

#include "warpglass/compute/for_each.hpp"

namespace warpglass::volume {
namespace {

using Counts = Isosurface::Counts;
constexpr int group = 32;  // totals that one thread adds up

WARPGLASS_HD unsigned ones(unsigned bits) {
#ifdef __CUDA_ARCH__
    return __popc(bits);
#else
    return std::popcount(bits);
#endif
}

struct MarkInside {
    GridView grid;
    Lattice words;
    int level;
    unsigned* inside;

    WARPGLASS_HD void operator()(std::size_t index) const {
        const int3 word = words.cell(static_cast<unsigned>(index));
        unsigned bits = 0;
        for (int bit = 0; bit < 32; bit += brick_side) {
            const int x = word.x * 32 + bit;
            if (!grid.size.contains(x, word.y, word.z)) break;
            const LevelRange range =
                grid.ranges[grid.bricks.index(x / brick_side, word.y / brick_side, word.z / brick_side)];
            if (range.high <= level) continue;
            const int count = std::min(int{brick_side}, grid.size.x - x);
            for (int i = 0; i < brick_side; ++i) {
                const int3 voxel{x + i, word.y, word.z};
                if (i < count && (range.low > level || grid.level(voxel) > level) &&
                    grid.clip.height(centre_of(voxel)) <= 0)
                    bits |= 1U << (bit + i);
            }
        }
        inside[index] = bits;
    }
};

// A bit for each of 32 cells.
struct Crossings {
    unsigned cells;
    unsigned edges[3];
};

// Calls visit(word's index, crossings) along a row of cells.
template <class Visit>
WARPGLASS_HD void each_word(Lattice words, const unsigned* inside, unsigned row, Visit visit) {
    const bool has_y = row % words.y > 0;
    const bool has_z = row >= static_cast<unsigned>(words.y);
    const unsigned layer = words.x * words.y;
    unsigned before[4] = {};
    for (unsigned word = row * words.x; word < (row + 1) * words.x; ++word) {
        const unsigned high[4] = {has_y && has_z ? inside[word - words.x - layer] : 0, has_z ? inside[word - layer] : 0,
                                  has_y ? inside[word - words.x] : 0, inside[word]};
        unsigned low[4];
        unsigned any = 0;
        unsigned all = ~0U;
        for (int i = 0; i < 4; ++i) {
            low[i] = high[i] << 1 | before[i] >> 31;
            before[i] = high[i];
            any |= low[i] | high[i];
            all &= low[i] & high[i];
        }
        visit(word, Crossings{any & ~all, {low[0] ^ high[0], low[0] ^ low[1], low[0] ^ low[2]}});
    }
}

struct CountRow {
    Lattice words;
    const unsigned* inside;
    Counts* totals;

    WARPGLASS_HD void operator()(std::size_t row) const {
        Counts total;
        each_word(words, inside, static_cast<unsigned>(row), [&](unsigned /*word*/, const Crossings& crossings) {
            total.vertices += ones(crossings.cells);
            for (const unsigned edges : crossings.edges) total.quads += ones(edges);
        });
        totals[row] = total;
    }
};

// Leaves in each total the sum of those before it in its group.
struct SumGroup {
    Counts* totals;
    std::size_t count;
    Counts* group_totals;

    WARPGLASS_HD void operator()(std::size_t index) const {
        Counts sum;
        for (std::size_t i = index * group; i < std::min((index + 1) * group, count); ++i) {
            const Counts total = totals[i];
            totals[i] = sum;
            sum = {sum.vertices + total.vertices, sum.quads + total.quads};
        }
        group_totals[index] = sum;
    }
};

struct AddGroupStart {
    Counts* starts;
    const Counts* group_starts;

    WARPGLASS_HD void operator()(std::size_t index) const {
        starts[index].vertices += group_starts[index / group].vertices;
        starts[index].quads += group_starts[index / group].quads;
    }
};

struct ListRow {
    Lattice words;
    const unsigned* inside;
    const Counts* starts;
    uint2* numbering;  // a word's cells, and the number of its first vertex; only for words that have any
    uint2* cells;      // a vertex's word and bit, and the number of its first quad over a bit for each edge
    std::size_t room;  // in `cells`

    WARPGLASS_HD void operator()(std::size_t row) const {
        Counts next = starts[row];
        each_word(words, inside, static_cast<unsigned>(row), [&](unsigned word, const Crossings& crossings) {
            if (crossings.cells != 0) numbering[word] = {crossings.cells, next.vertices};
            for (unsigned left = crossings.cells; left != 0; left &= left - 1) {
                const unsigned bit = ones(~left & (left - 1));
                unsigned edges = 0;
                for (int axis = 0; axis < 3; ++axis) edges |= (crossings.edges[axis] >> bit & 1) << axis;
                if (next.vertices < room)
                    cells[next.vertices] = {word * 32 + bit, min(next.quads, Isosurface::max_quads) << 3 | edges};
                ++next.vertices;
                next.quads += ones(edges);
            }
        });
    }
};

struct WriteCell {
    static constexpr float beyond_the_box = -1;

    MediumView medium;
    LightView light;
    Vec3 eye;
    Lattice lattice;  // of cells, with rows of whole words
    float threshold;
    const uint2* numbering;
    const uint2* cells;
    std::size_t listed;  // the room in `cells`
    const Counts* counts;
    MeshVertex* vertices;
    unsigned* indices;
    unsigned quad_room;

    WARPGLASS_HD static int3 corner_voxel(int3 cell, int corner) {
        return {cell.x - 1 + (corner & 1), cell.y - 1 + (corner >> 1 & 1), cell.z - 1 + (corner >> 2)};
    }
    WARPGLASS_HD float cut_height(int3 cell, int corner) const {
        return medium.grid.clip.height(centre_of(corner_voxel(cell, corner)));
    }

    WARPGLASS_HD unsigned vertex_in(unsigned cell) const {
        const uint2 word = numbering[cell / 32];
        return word.y + ones(word.x & ((1U << cell % 32) - 1));
    }

    // The vertex lies at the mean of where the surface crosses the cell's edges.
    WARPGLASS_HD MeshVertex vertex(int3 cell, const float (&levels)[8]) const {
        Vec3 sum;
        Vec3 outward;
        float crossed = 0;
        bool on_the_box = false;
        float on_the_cut = 0;
        for (int corner = 0; corner < 8; ++corner) {
            on_the_box |= levels[corner] == beyond_the_box;
            for (int axis = 1; axis < 8; axis *= 2) {
                const float from = levels[corner];
                const float to = levels[corner | axis];
                const float from_cut = cut_height(cell, corner), to_cut = cut_height(cell, corner | axis);
                const bool leaves = from > threshold && from_cut <= 0;
                if (leaves == (to > threshold && to_cut <= 0)) continue;
                float share = min(from, to) == beyond_the_box ? 0.5F : (threshold - from) * quick_inverse(to - from);
                // The edge ends at the cut if that is nearer to its inner end.
                if ((from_cut > 0) != (to_cut > 0)) {
                    const float at_cut = from_cut * quick_inverse(from_cut - to_cut);
                    if (min(from, to) > threshold || (at_cut < share) == leaves) {
                        share = at_cut;
                        ++on_the_cut;
                    }
                }
                const Vec3 along = corner_of({axis & 1, axis >> 1 & 1, axis >> 2});
                sum += corner_of({corner & 1, corner >> 1 & 1, corner >> 2}) + along * share;
                outward += leaves ? along : -along;
                ++crossed;
            }
        }
        const GridView& grid = medium.grid;
        const Vec3 voxel = corner_of(cell) - Vec3{0.5F, 0.5F, 0.5F} + sum * quick_inverse(max(crossed, 1));
        const Vec3 place = (voxel - grid.size.sides() * 0.5F) * reciprocal(grid.voxels_per_length);
        const bool is_cap = 2 * on_the_cut > crossed;
        if (is_cap) outward = grid.clip.normal;
        const Vec3 normal =
            normalize(on_the_box || is_cap ? outward * grid.voxels_per_length : grid.negative_gradient(voxel));
        // All of the surface has one level, so it takes most of its colour from what lies just under it.
        const Vec3 inward = normalize(normal * grid.voxels_per_length) * -max(1, 0.0035F * grid.size.sides().x);
        const float beneath = max(grid.sample(voxel + inward), grid.sample(voxel + inward * 2));
        const Vec3 colour = medium.colour(mix(threshold / top_level, beneath, 0.8F));
        return {place, 0, {}, tone_map(light.shade(place, normal, 1, colour, normalize(eye - place)), 0.5F)};
    }

    WARPGLASS_HD void operator()(std::size_t number) const {
        if (number >= counts->vertices || number >= listed) {
            vertices[number] = {};
            return;
        }
        const uint2 entry = cells[number];
        const int3 cell = lattice.cell(entry.x);
        const GridView& grid = medium.grid;
        float levels[8];
        for (int corner = 0; corner < 8; ++corner) {
            const int3 at = corner_voxel(cell, corner);
            levels[corner] = grid.size.contains(at.x, at.y, at.z) ? static_cast<float>(grid.level(at)) : beyond_the_box;
        }
        vertices[number] = vertex(cell, levels);

        // A quad's other vertices come before its own, so any first part of the mesh is whole in itself.
        if ((entry.y >> 3) + ones(entry.y & 7) > quad_room) return;
        const unsigned strides[3] = {1, lattice.index(0, 1, 0), lattice.index(0, 0, 1)};
        auto* pairs = reinterpret_cast<uint2*>(indices) + std::size_t{3} * (entry.y >> 3);
        for (int axis = 0; axis < 3; ++axis) {
            if ((entry.y >> axis & 1) == 0) continue;
            const bool faces_along = levels[0] > threshold && cut_height(cell, 0) <= 0;
            const unsigned one = strides[(axis + 1) % 3];
            const unsigned other = strides[(axis + 2) % 3];
            const auto own = static_cast<unsigned>(number);
            const unsigned opposite = vertex_in(entry.x - one - other);
            *pairs++ = {own, vertex_in(entry.x - (faces_along ? one : other))};
            *pairs++ = {opposite, own};
            *pairs++ = {opposite, vertex_in(entry.x - (faces_along ? other : one))};
        }
    }
};

}  // namespace

Isosurface::Isosurface(const Stream& stream, Lattice size)
    : stream_(stream),
      words_{size.x / 32 + 1, size.y + 1, size.z + 1},
      inside_(stream, words_.count()),
      numbering_(stream, words_.count()) {
    totals_.emplace_back(stream, words_.count() / words_.x);
    while (totals_.back().size() > 1)
        totals_.emplace_back(stream, divide_up<std::size_t>(totals_.back().size(), group));
}

void Isosurface::find(const GridView& grid, float threshold) {
    level_ = level_for(threshold);
    is_listed_ = false;
    Array<Counts>& rows = totals_.front();
    for_each(stream_, words_.count(), MarkInside{grid, words_, level_, inside_.data()});
    for_each(stream_, rows.size(), CountRow{words_, inside_.data(), rows.data()});
    for (std::size_t i = 1; i < totals_.size(); ++i)
        for_each(stream_, totals_[i].size(), SumGroup{totals_[i - 1].data(), totals_[i - 1].size(), totals_[i].data()});
    for (std::size_t i = totals_.size() - 2; i > 0; --i)
        for_each(stream_, totals_[i - 1].size(), AddGroupStart{totals_[i - 1].data(), totals_[i].data()});
}

void Isosurface::reserve(std::size_t vertices) {
    if (vertices <= cells_.size()) return;
    cells_ = Array<uint2>(stream_, vertices);
    is_listed_ = false;
}

void Isosurface::write(const MediumView& medium, const LightView& light, Vec3 eye, BufferView<MeshVertex> vertices,
                       BufferView<unsigned> indices) {
    const Array<Counts>& rows = totals_.front();
    if (!std::exchange(is_listed_, true))
        for_each(stream_, rows.size(),
                 ListRow{words_, inside_.data(), rows.data(), numbering_.data(), cells_.data(), cells_.size()});
    // Half a level up, so that no voxel lies on the surface.
    const float threshold = static_cast<float>(level_) + 0.5F;
    const auto quad_room = static_cast<unsigned>(std::min<std::size_t>(indices.size() / 6, max_quads));
    stream_.clear(indices.data(), indices.size() * sizeof(unsigned));
    for_each(stream_, vertices.size(),
             WriteCell{medium,
                       light,
                       eye,
                       {words_.x * 32, words_.y, words_.z},
                       threshold,
                       numbering_.data(),
                       cells_.data(),
                       cells_.size(),
                       counts_on_device(),
                       vertices.data(),
                       indices.data(),
                       quad_room});
}

}  // namespace warpglass::volume
