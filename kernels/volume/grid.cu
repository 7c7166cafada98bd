// One pass converts the array, writes the texture and finds the bricks' ranges. A thread takes one x of a brick, or
// four where they can move together: 8x8 voxels each and a margin of one, whose loads the cache serves. A warp's loads
// lie along x. Limit: the rate of stores to the texture, and with four memory bandwidth.
#include "kernels/volume/grid.hpp"

#include <algorithm>

#include "kernels/volume/launch_size.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::volume {
namespace {

// Stored is the type of the elements, or void for any type and any scale.
template <class Stored, int width = 1>
struct ConvertColumn {
    static constexpr int reach = brick_side + 2;

    struct alignas(width * sizeof(float)) Run {
        float of[width];
    };

    Voxels voxels;
    float levels_per_unit;
    Lattice size, bricks;
    TextureWriter<Level> texture;
    LevelRange* columns;
    std::uint8_t* has_not_finite;

    WARPGLASS_HD Run load(const std::byte* element) const {
        if constexpr (width > 1) {
            return stored_at<Run>(element);
        } else if constexpr (std::is_void_v<Stored>) {
            return {voxels.working(element)};
        } else {
            return {static_cast<float>(stored_at<Stored>(element))};
        }
    }

    WARPGLASS_HD int level_of(float working) const {
        const float level = std::is_void_v<Stored> ? voxels.scale.place(working) * top_level
                                                   : (working - voxels.scale.low) * levels_per_unit;
        return is_finite(working) ? static_cast<int>(clamp(level + 0.5F, 0.0F, 1.0F * top_level)) : 0;
    }

    WARPGLASS_HD void operator()(int run, int row) const {
        const int x = run * width, brick_y = row % bricks.y, brick_z = row / bricks.y;
        const int first_y = brick_y * brick_side - 1, first_z = brick_z * brick_side - 1;
        int low[width], high[width]{};
        for (int& level : low) level = top_level;
        bool is_all_finite = true;
        for (int k = 0; k < reach; ++k) {
            const int z = first_z + k;
            if (z < 0 || z >= size.z) continue;
            Run loaded[reach];
            for (int j = 0; j < reach; ++j) loaded[j] = load(voxels.element({x, clamp(first_y + j, 0, size.y - 1), z}));
            for (int j = 0; j < reach; ++j) {
                Level levels[width];
                for (int i = 0; i < width; ++i) {
                    const int level = level_of(loaded[j].of[i]);
                    low[i] = min(low[i], level);
                    high[i] = max(high[i], level);
                    levels[i] = static_cast<Level>(level);
                }
                if (j == 0 || j == reach - 1 || k == 0 || k == reach - 1 || first_y + j >= size.y) continue;
                if constexpr (width > 1) {
                    texture.store(x, first_y + j, z, levels);
                } else {
                    texture.store(x, first_y + j, z, levels[0]);
                }
                for (const float working : loaded[j].of) is_all_finite &= is_finite(working);
            }
        }
        for (int i = 0; i < width; ++i)
            columns[static_cast<std::size_t>(row) * size.x + x + i] = {static_cast<Level>(low[i]),
                                                                       static_cast<Level>(high[i])};
        // Threads that share a brick all store the same value.
        if (!is_all_finite) has_not_finite[bricks.index(x / brick_side, brick_y, brick_z)] = 1;
    }
};

struct JoinColumns {
    int width, bricks_across;
    const LevelRange* columns;
    LevelRange* ranges;

    WARPGLASS_HD void operator()(std::size_t brick) const {
        const LevelRange* row = columns + brick / bricks_across * width;
        const int first = static_cast<int>(brick % bricks_across) * brick_side;
        LevelRange range{top_level, 0};
        for (int x = first - 1; x <= first + brick_side; ++x) {
            const LevelRange column = row[clamp(x, 0, width - 1)];
            range = {min(range.low, column.low), max(range.high, column.high)};
        }
        ranges[brick] = range;
    }
};

bool has_aligned_runs_of_four_floats(const ArrayView& array) {
    const auto address = static_cast<std::int64_t>(reinterpret_cast<std::intptr_t>(array.data));
    return array.type == ElementType::float32 && array.strides[2] == sizeof(float) && array.shape[2] % 4 == 0 &&
           (address | array.strides[0] | array.strides[1]) % 16 == 0;
}

template <class Stored, int width = 1>
void convert(const Stream& stream, const ConvertColumn<void>& any) {
    for_each(stream, Size{any.size.x / width, any.bricks.y * any.bricks.z},
             ConvertColumn<Stored, width>{any.voxels, any.levels_per_unit, any.size, any.bricks, any.texture,
                                          any.columns, any.has_not_finite});
}

}  // namespace

Grid::Grid(const Stream& stream, Lattice size, Vec3 spacing)
    : stream_(stream), texture_(Texture3D<Level>::writable(stream, {size.x, size.y, size.z})) {
    const Lattice bricks{divide_up(size.x, brick_side), divide_up(size.y, brick_side), divide_up(size.z, brick_side)};
    columns_ = Array<LevelRange>(stream, Lattice{size.x, bricks.y, bricks.z}.count());
    ranges_ = Array<LevelRange>(stream, bricks.count());
    has_not_finite_ = Array<std::uint8_t>(stream, bricks.count());
    const Vec3 sides = size.sides() * spacing;
    const Vec3 extent = sides * (1 / std::max({sides.x, sides.y, sides.z}));
    view_ = {size,
             bricks,
             extent,
             size.sides() * reciprocal(extent),
             texture_.sampler(),
             texture_.writer().data(),
             ranges_.data(),
             has_not_finite_.data(),
             samples_per_launch(stream.device().info())};
}

void Grid::load(const Voxels& voxels) {
    const ArrayView& array = voxels.values.array;
    if (array.rank != 3 || lattice_of(array) != view_.size) throw UsageError("the array is not of the grid's size");
    const float levels_per_unit = top_level / (voxels.scale.high - voxels.scale.low);
    const bool is_plain = voxels.values.of == Scalars::Of::element && voxels.rebase.is_identity() &&
                          !voxels.scale.is_logarithmic && is_finite(levels_per_unit);
    const ConvertColumn<void> any{voxels,          levels_per_unit,       view_.size, view_.bricks, texture_.writer(),
                                  columns_.data(), has_not_finite_.data()};
    has_not_finite_.clear(stream_);
    if (is_plain && has_aligned_runs_of_four_floats(array)) {
        convert<float, 4>(stream_, any);
    } else if (is_plain && array.type == ElementType::float32) {
        convert<float>(stream_, any);
    } else if (is_plain && array.type == ElementType::uint16) {
        convert<std::uint16_t>(stream_, any);
    } else if (is_plain && array.type == ElementType::int16) {
        convert<std::int16_t>(stream_, any);
    } else if (is_plain && array.type == ElementType::uint8) {
        convert<std::uint8_t>(stream_, any);
    } else {
        convert<void>(stream_, any);
    }
    for_each(stream_, ranges_.size(), JoinColumns{view_.size.x, view_.bricks.x, columns_.data(), ranges_.data()});
}

void Grid::set_clip(Vec3 normal, float position) {
    view_.clip = {};
    if (dot(normal, normal) == 0) return;
    const Vec3 in_voxels = normal * reciprocal(view_.voxels_per_length);
    const Vec3 across = in_voxels * view_.size.sides();
    const float lowest = min(across.x, 0) + min(across.y, 0) + min(across.z, 0);
    const float highest = max(across.x, 0) + max(across.y, 0) + max(across.z, 0);
    view_.clip = {in_voxels, mix(lowest, highest, position)};
}

}  // namespace warpglass::volume
