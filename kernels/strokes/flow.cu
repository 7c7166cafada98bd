// Tracing is bound by the latency of its dependent reads, and choosing by that of the one block which does it. That
// block keeps two bitmaps in shared memory: where a line must stop, and where none may start.
#include "kernels/strokes/flow.hpp"

#include <climits>
#include <cmath>

#include "kernels/strokes/rasterise.hpp"

namespace warpglass::strokes {
namespace {

constexpr int max_lines = 4096, max_seeds = 16384, max_steps = 320, bitmap_words = 5120;
// As shares of the spacing.
constexpr float step_share = 1.0F / 3, stop_share = 0.45F, start_share = 0.9F;

template <class Load>
WARPGLASS_HD Vec3 interpolate(const Flow& flow, Vec3 at, const Load& load) {
    const ArrayView& array = flow.vectors;
    const float places[3]{at.z, at.y, at.x};
    const std::byte* corner = array.data;
    std::int64_t strides[3];
    float shares[3];
    for (int axis = 0; axis < 3; ++axis) {
        const auto last = static_cast<float>(array.shape[axis] - 1);
        if (!(places[axis] >= -0.501F && places[axis] <= last + 0.501F)) return {NAN, NAN, NAN};
        const float within = clamp(places[axis], 0.0F, last), before = std::floor(within);
        corner += static_cast<int>(before) * array.strides[axis];
        shares[axis] = within - before;
        strides[axis] = before < last ? array.strides[axis] : 0;
    }
    const auto vector = [&](const std::byte* first) {
        return Vec3{load(first), load(first + array.strides[3]), flow.is_flat ? 0 : load(first + 2 * array.strides[3])};
    };
    const auto in_layer = [&](const std::byte* first) {
        return mix(mix(vector(first), vector(first + strides[2]), shares[2]),
                   mix(vector(first + strides[1]), vector(first + strides[1] + strides[2]), shares[2]), shares[1]);
    };
    return flow.is_flat ? in_layer(corner) : mix(in_layer(corner), in_layer(corner + strides[0]), shares[0]);
}

WARPGLASS_OUT_OF_LINE float load_component(ElementType type, const std::byte* element) {
    return load_real<float>(type, element);
}

// In usual speeds. It is not finite outside the field, and beside a sample that is not.
WARPGLASS_OUT_OF_LINE Vec3 velocity_at(const Flow& flow, Vec3 place) {
    const Vec3 at = place * flow.to_samples + flow.sample_offset;
    const ElementType type = flow.vectors.type;
    const Vec3 velocity =
        type == ElementType::float32
            ? interpolate(flow, at, [](const std::byte* element) { return stored_at<float>(element); })
            : interpolate(flow, at, [type](const std::byte* element) { return load_component(type, element); });
    return velocity * (1 / flow.usual_speed);
}

// Not finite where the flow rests.
WARPGLASS_HD Vec3 direction_of(const Flow& flow, Vec3 velocity) {
    const Vec3 placed = velocity * flow.to_placed;
    const float squared = dot(placed, placed);
    return placed * (squared > 1e-24F ? inverse_root(squared) : NAN);
}

WARPGLASS_HD Vec3 colour_of(const Flow& flow, Vec3 velocity) {
    return flow.has_one_colour ? flow.one_colour
                               : flow.colours(flow.colours.rebase.to_working(length(velocity) * flow.usual_speed));
}

// Cells of about one size that fill the flow's box.
struct Cells {
    int3 count;
    Vec3 size;

    Cells(const Flow& flow, float wanted, int most) {
        for (;; wanted *= 1.05F) {
            const auto along = [&](float side) {
                return static_cast<int>(clamp(std::round(side / wanted), 1.0F, 1024.0F));
            };
            count = {along(flow.sides.x), along(flow.sides.y), flow.is_flat ? 1 : along(flow.sides.z)};
            if (total() <= most) break;
        }
        size = {flow.sides.x / static_cast<float>(count.x), flow.sides.y / static_cast<float>(count.y),
                flow.is_flat ? 1 : flow.sides.z / static_cast<float>(count.z)};
    }

    WARPGLASS_HD int total() const { return count.x * count.y * count.z; }

    // Their order runs from the middle outwards along each axis, with y fastest.
    WARPGLASS_HD Vec3 middle_of(const Flow& flow, int index) const {
        const auto outwards = [](int turn, int cells) {
            const int cell = cells / 2 + (turn % 2 == 0 ? turn / 2 : -(turn + 1) / 2);
            return static_cast<float>(cell) + 0.5F;
        };
        const Vec3 cell{outwards(index / (count.y * count.z), count.x), outwards(index % count.y, count.y),
                        flow.is_flat ? 0 : outwards(index / count.y % count.z, count.z)};
        return flow.low + cell * size;
    }
};

struct LatticeArrow {
    Flow flow;
    Cells lattice;

    WARPGLASS_HD Stroke operator()(std::int64_t index) const {
        constexpr float longest = 1.3F;
        const Vec3 place = lattice.middle_of(flow, static_cast<int>(index)), velocity = velocity_at(flow, place);
        const Vec3 half = direction_of(flow, velocity) * (min(length(velocity), longest) * flow.spacing / 2);
        const Vec3 colour = colour_of(flow, velocity);
        return {{place - half, colour, flow.width}, {place + half, colour, flow.width}, flow.head, true};
    }
};

// Each seed has `steps` vertices before its own, and as many after it. A vertex is 16 bits for each axis of the box.
struct Traces {
    Flow flow;
    Cells seeds;
    int steps;
    uint2* vertices;
    int2* reaches;

    Traces(const Flow& flow, const Array<uint2>& vertices, const Array<int2>& reaches)
        : flow(flow),
          seeds(flow, flow.spacing / 2, flow.is_flat ? max_seeds : max_seeds / 2),
          steps(static_cast<int>(
              clamp(std::max({flow.sides.x, flow.sides.y, flow.sides.z}) * (flow.is_flat ? 1.6F : 2.0F) / step(), 8.0F,
                    float{max_steps}))),
          vertices(const_cast<uint2*>(vertices.data())),
          reaches(const_cast<int2*>(reaches.data())) {}

    WARPGLASS_HD float step() const { return flow.spacing * (flow.is_flat ? step_share : step_share / 2); }
    WARPGLASS_HD int per_seed() const { return 2 * steps + 1; }

    WARPGLASS_HD Vec3 unpacked(uint2 vertex) const {
        return flow.low + Vec3{static_cast<float>(vertex.x & 0xffff), static_cast<float>(vertex.x >> 16),
                               static_cast<float>(vertex.y)} *
                              (1.0F / 0xffff) * flow.sides;
    }
    WARPGLASS_HD Vec3 place(int seed, int vertex) const { return unpacked(vertices[seed * per_seed() + vertex]); }

    WARPGLASS_HD void store(int seed, int vertex, Vec3 at) const {
        const auto packed = [](float from_low, float side) {
            return side > 0 ? static_cast<unsigned>(rintf(clamp(from_low / side, 0.0F, 1.0F) * 0xffff)) : 0;
        };
        const Vec3 within = at - flow.low;
        vertices[seed * per_seed() + vertex] = {packed(within.x, flow.sides.x) | packed(within.y, flow.sides.y) << 16,
                                                packed(within.z, flow.sides.z)};
    }

    // The share of a move that stays within the box.
    WARPGLASS_HD float share_inside(Vec3 at, Vec3 move) const {
        const auto along = [](float from_low, float by, float side) {
            return by > 0 ? (side - from_low) / by : by < 0 ? -from_low / by : 1;
        };
        const Vec3 within = at - flow.low;
        return min(min(along(within.x, move.x, flow.sides.x), along(within.y, move.y, flow.sides.y)),
                   min(along(within.z, move.z, flow.sides.z), 1));
    }

    // By the midpoint rule. In a plane each half stops once it has turned by half a circle, so the two close a loop.
    WARPGLASS_HD void operator()(std::size_t half) const {
        constexpr float half_turn = 3.14159265F;
        const auto seed = static_cast<int>(half / 2);
        const int way = half % 2 == 0 ? -1 : 1;
        const float length_of_step = step() * static_cast<float>(way);
        const Vec3 start = seeds.middle_of(flow, seed);
        Vec3 at = start, heading;
        float turned = 0;
        int taken = 0;
        if (way > 0) store(seed, steps, at);
        while (taken < steps) {
            const Vec3 direction = direction_of(flow, velocity_at(flow, at));
            if (taken > 0 && flow.is_flat) turned += std::atan2(cross(heading, direction).z, dot(heading, direction));
            if (!is_finite(direction.x + direction.y + direction.z) || std::abs(turned) > half_turn) break;
            heading = direction;
            const Vec3 ahead = direction * (length_of_step / 2);
            const Vec3 middle = direction_of(flow, velocity_at(flow, at + ahead * share_inside(at, ahead)));
            if (!(dot(middle, direction) > 0.3F)) break;  // It has met a sink, a wall or a gap.
            const float share = share_inside(at, middle * length_of_step);
            at += middle * (length_of_step * share);
            store(seed, steps + way * ++taken, at);
            if (share < 1 || (taken > 4 && length(at - start) < 0.6F * step())) break;
        }
        (way < 0 ? reaches[seed].x : reaches[seed].y) = steps + way * taken;
    }
};

// The memory that the choosers share: a block's threads, or one thread of the CPU.
struct Choice {
    unsigned stops[bitmap_words], starts[bitmap_words];
    float3 places[2 * max_steps + 1];  // of the seed's vertices, in cells
    int seed, first, last;
};

struct ChooseLines {
    Traces traces;
    Cells cells;  // of the bitmaps
    Streamlines::Line* lines;
    int* line_count;

    WARPGLASS_HD static void meet() {
#ifdef __CUDA_ARCH__
        __syncthreads();
#endif
    }
    WARPGLASS_HD static void lower(int& least, int candidate) {
#ifdef __CUDA_ARCH__
        atomicMin(&least, candidate);
#else
        least = min(least, candidate);
#endif
    }
    WARPGLASS_HD static void set_bits(unsigned& word, unsigned bits) {
#ifdef __CUDA_ARCH__
        atomicOr(&word, bits);
#else
        word |= bits;
#endif
    }

    WARPGLASS_HD Vec3 in_cells(Vec3 place) const {
        const Vec3 within = place - traces.flow.low;
        return {within.x / cells.size.x, within.y / cells.size.y, traces.flow.is_flat ? 0.5F : within.z / cells.size.z};
    }
    WARPGLASS_HD bool is_set(const unsigned* bitmap, Vec3 at) const {
        const auto cell = [](float along, int count) { return clamp(static_cast<int>(along), 0, count - 1); };
        const int bit = (cell(at.z, cells.count.z) * cells.count.y + cell(at.y, cells.count.y)) * cells.count.x +
                        cell(at.x, cells.count.x);
        return (bitmap[bit / 32] >> bit % 32 & 1) != 0;
    }

    // Sets the cells whose middles lie within a radius of any of these places. Each job is one row of one ball.
    WARPGLASS_HD void stamp(unsigned* bitmap, const float3* places, int count, float radius, int thread,
                            int threads) const {
        const int reach_y = min(static_cast<int>(radius / cells.size.y) + 1, cells.count.y);
        const int reach_z = traces.flow.is_flat ? 0 : min(static_cast<int>(radius / cells.size.z) + 1, cells.count.z);
        const int rows = 2 * reach_y + 1, per_vertex = rows * (2 * reach_z + 1);
        for (int job = thread; job < count * per_vertex; job += threads) {
            const float3 at = places[job / per_vertex];
            const int y = static_cast<int>(at.y) + job % rows - reach_y,
                      z = static_cast<int>(at.z) + job % per_vertex / rows - reach_z;
            if (y < 0 || z < 0 || y >= cells.count.y || z >= cells.count.z) continue;
            const Vec3 off =
                Vec3{0, static_cast<float>(y) + 0.5F - at.y, static_cast<float>(z) + 0.5F - at.z} * cells.size;
            if (dot(off, off) >= radius * radius) continue;
            const float half = std::sqrt(radius * radius - dot(off, off)) / cells.size.x;
            const int row = (z * cells.count.y + y) * cells.count.x;
            const auto column = [&](float along) {
                return row + static_cast<int>(clamp(along + 0.5F, 0.0F, static_cast<float>(cells.count.x)));
            };
            for (int bit = column(at.x - half), end = column(at.x + half); bit < end; bit += 32 - bit % 32)
                set_bits(bitmap[bit / 32], (end - bit >= 32 ? ~0U : (1U << (end - bit)) - 1) << bit % 32);
        }
    }

    WARPGLASS_HD bool may_start(const Choice& choice, int seed, int shortest) const {
        if (seed >= traces.seeds.total() || is_set(choice.starts, in_cells(traces.seeds.middle_of(traces.flow, seed))))
            return false;
#ifndef __CUDA_ARCH__
        // The CPU traces only the seeds that get this far.
        for (const int half : {0, 1}) traces(2 * static_cast<std::size_t>(seed) + half);
#endif
        return traces.reaches[seed].y - traces.reaches[seed].x >= shortest;
    }

    // Every thread takes the same path, since it branches only on what they all have read between two meetings.
    WARPGLASS_HD void run(Choice& choice, int thread, int threads) const {
        const float spacing = traces.flow.spacing;
        const int shortest = static_cast<int>(2 * spacing / traces.step());
        for (int word = thread; word < bitmap_words; word += threads) choice.stops[word] = choice.starts[word] = 0;
        int count = 0;
        for (int next = 0; next < traces.seeds.total() && count < max_lines;) {
            meet();
            if (thread == 0) choice.seed = choice.first = choice.last = INT_MAX;
            meet();
            if (may_start(choice, next + thread, shortest)) lower(choice.seed, next + thread);
            meet();
            const int seed = choice.seed;
            next = seed == INT_MAX ? next + threads : seed + 1;
            if (seed == INT_MAX) continue;

            // These two count the steps from the seed to the first vertex that is too near another line.
            const int2 reach = traces.reaches[seed];
            for (int vertex = reach.x + thread; vertex <= reach.y; vertex += threads) {
                const Vec3 at = in_cells(traces.place(seed, vertex));
                choice.places[vertex] = {at.x, at.y, at.z};
                if (is_set(choice.stops, at))
                    lower(vertex < traces.steps ? choice.first : choice.last, std::abs(vertex - traces.steps));
            }
            meet();
            const bool stops_before = choice.first != INT_MAX, stops_after = choice.last != INT_MAX;
            const Streamlines::Line line{seed, stops_before ? traces.steps - choice.first + 1 : reach.x,
                                         stops_after ? traces.steps + choice.last - 1 : reach.y, stops_before,
                                         stops_after};
            if (line.last - line.first < shortest) continue;
            const int vertices = line.last - line.first + 1;
            stamp(choice.stops, choice.places + line.first, vertices, stop_share * spacing, thread, threads);
            stamp(choice.starts, choice.places + line.first, vertices, start_share * spacing, thread, threads);
            if (thread == 0) lines[count] = line;
            ++count;
        }
        if (thread == 0) *line_count = count;
    }
};

#ifdef __CUDACC__
constexpr int choosers = 1024;

__global__ void __launch_bounds__(choosers) choose_lines(const WARPGLASS_GRID_CONSTANT ChooseLines choose) {
    __shared__ Choice choice;
    choose.run(choice, threadIdx.x, choosers);
}
#endif

struct LineSegment {
    Traces traces;
    const Streamlines::Line* lines;
    const int* line_count;

    WARPGLASS_HD Stroke operator()(std::int64_t index) const {
        constexpr int taper_steps = 6, steps_between_heads = 36;
        const int number = static_cast<int>(index) / traces.per_seed(),
                  vertex = static_cast<int>(index) % traces.per_seed();
        if (number >= *line_count) return {};
        const Streamlines::Line line = lines[number];
        if (vertex < line.first || vertex >= line.last) return {};
        const Flow& flow = traces.flow;
        const auto end = [&](int at) {
            const int from_end = min(line.tapers_at_first ? at - line.first : taper_steps,
                                     line.tapers_at_last ? line.last - at : taper_steps);
            const Vec3 place = traces.place(line.seed, at),
                       velocity = flow.has_one_colour ? Vec3{} : velocity_at(flow, place);
            return Stroke::End{place, colour_of(flow, is_finite(dot(velocity, velocity)) ? velocity : Vec3{}),
                               flow.width * min(static_cast<float>(from_end + 1) / taper_steps, 1)};
        };
        // The heads of neighbouring lines are staggered.
        const int span = line.last - line.first, from_middle = vertex - line.first - span / 2;
        const int stagger = span > 2 * steps_between_heads ? (number + 1) / 2 % 2 * steps_between_heads / 2 : 0;
        const bool has_head =
            (from_middle + stagger) % steps_between_heads == 0 && min(vertex - line.first, line.last - vertex) >= 4;
        return {end(vertex), end(vertex + 1), has_head ? flow.head : 0};
    }
};

}  // namespace

void draw_arrows(const Stream& stream, const Target& target, const Flow& flow) {
    const Cells lattice(flow, flow.spacing, 1 << 16);
    rasterise(stream, target, lattice.total(), LatticeArrow{flow, lattice}, true);
}

void Streamlines::trace(const Stream& stream, const Flow& flow) {
    const Traces sized(flow, vertices_, reaches_);
    if (const std::size_t needed = Size{sized.seeds.total(), sized.per_seed()}.area(); needed > vertices_.size()) {
        stream.synchronize();  // Kernels may still be reading the last ones.
        reaches_ = Array<int2>(stream, max_seeds);
        lines_ = Array<Line>(stream, max_lines);
        line_count_ = Array<int>(stream, 1);
        vertices_ = Array<uint2>(stream, needed + needed / 8);
    }
    const ChooseLines choose{{flow, vertices_, reaches_},
                             Cells(flow, flow.spacing / (flow.is_flat ? 8 : 5), 32 * bitmap_words),
                             lines_.data(),
                             line_count_.data()};
#ifdef __CUDACC__
    if (stream.is_cuda()) {
        for_each(stream, 2 * static_cast<std::size_t>(sized.seeds.total()), choose.traces);
        const DeviceScope scope(stream.device());
        choose_lines<<<1, choosers, 0, stream.handle()>>>(choose);
        return check_launch("choose_lines");
    }
#endif
    Choice choice;
    choose.run(choice, 0, 1);
}

void Streamlines::draw(const Stream& stream, const Target& target, const Flow& flow) const {
    const Traces traces(flow, vertices_, reaches_);
    const int lines = stream.is_cuda() ? std::min(max_lines, traces.seeds.total()) : *line_count_.data();
    rasterise(stream, target, std::int64_t{lines} * traces.per_seed(),
              LineSegment{traces, lines_.data(), line_count_.data()}, true);
}

std::vector<std::vector<Vec3>> Streamlines::download(const Stream& stream, const Flow& flow) const {
    const Traces traces(flow, vertices_, reaches_);
    std::vector<std::vector<Vec3>> all;
    for (const Line& line : lines_.download(stream, 0, line_count_.download(stream).front())) {
        std::vector<Vec3>& places = all.emplace_back();
        for (const uint2 vertex : vertices_.download(stream, Size{line.seed, traces.per_seed()}.area() + line.first,
                                                     line.last - line.first + 1))
            places.push_back(traces.unpacked(vertex));
    }
    return all;
}

}  // namespace warpglass::strokes
