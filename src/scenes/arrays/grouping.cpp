#include "scenes/arrays/grouping.hpp"

#include <algorithm>
#include <map>

#include "core/input_error.hpp"

namespace warpglass {
namespace {

using Arrays = std::vector<ShownArray*>;

enum class Sharing { nothing, plain_field, over_field, scattered, world, curves, histograms };

Sharing sharing_of(const ShownArray& array) {
    const ArrayLayout& layout = array.axes().layout();
    if (!layout.array || array.has_failed()) return Sharing::nothing;
    const std::int64_t columns = layout.array.shape[layout.array.rank - 1];
    const Settings& settings = array.settings();
    switch (array.kind()) {
        case ArrayKind::plot: return Sharing::curves;
        case ArrayKind::histogram: return Sharing::histograms;
        case ArrayKind::labels: return Sharing::over_field;
        case ArrayKind::grid:
        case ArrayKind::image:
            if (settings.has("view") && settings.text("view") != "flat") return Sharing::nothing;
            return array.is_given("opacity") && settings.text("highlight") == "none" && array.source().labels.empty()
                       ? Sharing::over_field
                       : Sharing::plain_field;
        case ArrayKind::vectors:
            return layout.array.rank - layout.leading_axes == 3 ? Sharing::over_field : Sharing::world;
        case ArrayKind::volume: return settings.text("view").starts_with("slice") ? Sharing::nothing : Sharing::world;
        case ArrayKind::mesh: return Sharing::world;
        case ArrayKind::boxes: return columns == 4 ? Sharing::scattered : Sharing::world;
        default: return columns == 2 ? Sharing::scattered : Sharing::world;
    }
}

struct Cells {
    std::int64_t count, rows, columns;

    // A coarser or finer array covers the same rectangle, give or take the rounding of its sides.
    bool has_shape_of(const Cells& other) const {
        return std::abs(rows * other.columns - columns * other.rows) <
               std::max({rows, columns, other.rows, other.columns});
    }
};

// Of a field, a grid, labels or flat vectors.
Cells cells_of(const ShownArray& array) {
    const auto& [laid_out, leading] = array.axes().layout();
    const int rows = laid_out.rank - (array.kind() == ArrayKind::labels ? 2 : 3);
    return {rows > leading ? laid_out.shape[rows - 1] : 1, laid_out.shape[rows], laid_out.shape[rows + 1]};
}

bool has_own_extent(const ShownArray& array) {
    return array.source().facts.spacing[0] != 0 ||
           (array.settings().has("extent") && array.settings().text("extent") != "auto");
}

bool fits_over(const ShownArray& array, const ShownArray& field) {
    const Cells below = cells_of(field);
    if (sharing_of(array) == Sharing::scattered) return below.count == 1;
    const Cells own = cells_of(array);
    // A field lies over another only when it is asked to, and an attention map is square whatever its picture is.
    const bool is_stretched = array.kind() == ArrayKind::image || array.kind() == ArrayKind::grid;
    return own.count == below.count &&
           (own.has_shape_of(below) || is_stretched || (own.count == 1 && has_own_extent(array)));
}

bool could_label(const ShownArray& array, const ShownArray& field) {
    ArrayShape shape = array.source().array.lengths();
    std::erase(shape, 1);
    const Cells below = cells_of(field);
    const std::int64_t parts = field.kind() == ArrayKind::grid ? below.count : field.axes().length(0);
    if (shape.size() == 3) return shape[0] == parts && Cells{parts, shape[1], shape[2]}.has_shape_of(below);
    return shape.size() == 2 && below.count == 1 &&
           (Cells{1, shape[0], shape[1]}.has_shape_of(below) || (has_own_extent(array) && shape[1] > 4));
}

std::map<std::string, Arrays> groups_of(std::span<ShownArray* const> arrays) {
    std::map<std::string, Arrays> groups;
    for (ShownArray* array : arrays) groups[array->group()].push_back(array);
    return groups;
}

void assign_roles_in(const std::string& name, const Arrays& group) {
    // The group's own array comes first, then what cannot be labels, and then what is no mask.
    const auto rank_of = [&](const ShownArray* array) {
        return array->name() == name                                ? 0
               : !array->may_be_labels()                            ? 1
               : array->source().array.type != ElementType::boolean ? 2
                                                                    : 3;
    };
    Arrays by_rank = group;
    std::ranges::stable_sort(by_rank, {}, rank_of);
    const ShownArray* field = nullptr;
    for (ShownArray* array : by_rank) {
        // Several fields of whole numbers stay side by side, unless one of them leads the group.
        const bool is_peer = field != nullptr && rank_of(field) >= 2 && rank_of(array) <= rank_of(field);
        array->set_role(field == nullptr ? Role{}
                                         : Role{array->may_be_labels() && !is_peer && could_label(*array, *field),
                                                field->kind() == ArrayKind::grid});
        if (field == nullptr && is_plain_field(*array)) field = array;
    }
}

std::vector<Arrays> tiles_in(const Arrays& group) {
    std::map<Sharing, Arrays> by_sharing;
    const bool has_contents = !std::ranges::all_of(group, &ShownArray::is_empty);
    for (ShownArray* array : group) {
        // An empty cloud, or a frame with no detections, is simply missing from the tile of its group.
        const bool is_field = array->kind() == ArrayKind::image || array->kind() == ArrayKind::grid;
        if (!array->is_empty() || !has_contents || is_field) by_sharing[sharing_of(*array)].push_back(array);
    }
    Arrays &fields = by_sharing[Sharing::plain_field], &over = by_sharing[Sharing::over_field],
           &scattered = by_sharing[Sharing::scattered];
    if (fields.empty() && !over.empty()) {
        const auto lowest = std::ranges::min_element(over, {}, [](const ShownArray* array) {
            return array->kind() == ArrayKind::labels ? 1 : array->kind() == ArrayKind::vectors ? 2 : 0;
        });
        fields.push_back(*lowest);
        over.erase(lowest);
    }

    std::vector<Arrays> tiles;
    for (ShownArray* field : fields) {
        Arrays& tile = tiles.emplace_back(Arrays{field});
        for (ShownArray* array : group) {
            if (std::ranges::count(over, array) + std::ranges::count(scattered, array) > 0 && fits_over(*array, *field))
                tile.push_back(array);
        }
        std::stable_partition(tile.begin() + 1, tile.end(), [](const ShownArray* array) {
            return array->kind() == ArrayKind::image || array->kind() == ArrayKind::grid;
        });
    }
    const auto is_placed = [&](const ShownArray* array) {
        return std::ranges::any_of(tiles, [&](const Arrays& tile) { return std::ranges::count(tile, array) > 0; });
    };
    std::erase_if(over, is_placed);
    std::erase_if(scattered, is_placed);
    // The first array of a world gives it its camera.
    std::ranges::stable_sort(by_sharing[Sharing::world], {}, [](const ShownArray* array) {
        return array->is_given("camera") ? 0 : array->is_given("up") ? 1 : 2;
    });
    for (const Sharing together : {Sharing::scattered, Sharing::world, Sharing::curves, Sharing::histograms}) {
        if (!by_sharing[together].empty()) tiles.push_back(by_sharing[together]);
    }
    for (const Sharing apart : {Sharing::over_field, Sharing::nothing}) {
        for (ShownArray* array : by_sharing[apart]) tiles.push_back({array});
    }
    return tiles;
}

}  // namespace

bool is_plain_field(const ShownArray& array) {
    return sharing_of(array) == Sharing::plain_field;
}

void assign_roles(std::span<ShownArray* const> arrays) {
    for (const auto& [name, group] : groups_of(arrays))
        group.size() == 1 ? group.front()->set_role({}) : assign_roles_in(name, group);
}

std::vector<std::vector<ShownArray*>> tiles_of(std::span<ShownArray* const> arrays) {
    std::map<const ShownArray*, Arrays> by_lowest;
    for (const auto& [name, group] : groups_of(arrays)) {
        for (Arrays& tile : group.size() == 1 ? std::vector<Arrays>{group} : tiles_in(group))
            by_lowest[tile.front()] = std::move(tile);
    }
    std::vector<Arrays> tiles;
    for (const ShownArray* array : arrays) {
        if (const auto tile = by_lowest.find(array); tile != by_lowest.end()) tiles.push_back(std::move(tile->second));
    }
    return tiles;
}

}  // namespace warpglass
