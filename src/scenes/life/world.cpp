#include "scenes/life/world.hpp"

#include <fmt/format.h>

#include "core/input_error.hpp"

namespace warpglass::life {
namespace {

Topology topology_of(const UniverseShape& shape) {
    return shape.topology == "torus" ? Topology::torus : Topology::plane;
}

// Where Golly puts a bounded grid.
io::Place centred_origin(Size size) {
    return {-(size.width / 2), -(size.height / 2)};
}

// An unbounded universe is moved or grown once its cells come this near an edge.
int least_room(const Rule& rule) {
    return std::max(64, group_words * rule.range());
}

// Rows of this many cells, or a multiple, waste no bit.
int rounded_side(int side) {
    constexpr int grain = word_bits * group_words;
    return std::min(divide_up(side, grain) * grain, CellGrid::max_side);
}

int distance_to_edge(Box box, Size size) {
    return std::min({box.corner.x, box.corner.y, size.width - box.right(), size.height - box.bottom()});
}

int2 move_to_centre(Box box, Size size) {
    return {size.width / 2 - box.size.width / 2 - box.corner.x, size.height / 2 - box.size.height / 2 - box.corner.y};
}

// The block "grid" of a saved state.
struct SavedGrid {
    Size size;
    io::Place origin;
    std::int64_t safe_until;
};

const UniverseShape& runnable(const UniverseShape& shape) {
    require_runnable(shape);
    return shape;
}

}  // namespace

void require_runnable(const UniverseShape& shape) {
    if (!shape.is_unbounded() || !shape.rule.fills_empty_space()) return;
    throw InputError(
        fmt::format("rule {} is not supported on an unbounded plane, which it would fill: set topology=torus",
                    to_string(shape.rule)));
}

int side_with_room(int pattern_side, const Rule& rule) {
    return rounded_side(pattern_side + 2 * std::max(4 * least_room(rule), pattern_side / 8));
}

World::World(const Stream& stream, const UniverseShape& shape, Warn warn, Progress& progress)
    : stream_(&stream),
      warn_(std::move(warn)),
      facts_{runnable(shape), centred_origin(shape.size), {}},
      universe_(stream, shape.size, topology_of(shape), shape.rule, progress),
      survey_(stream) {}

CellGrid& World::edit() {
    safe_until_ = facts_.generation;
    return universe_.edit();
}

void World::set_start(io::Place origin, std::int64_t generation) {
    if (facts_.shape.is_unbounded()) facts_.origin = origin;
    safe_until_ = facts_.generation = generation;
}

void World::show_trails(bool wanted) {
    wants_trails_ = wanted;
    if (!wanted || !trails_) restart_trails();
}

// Trails are an ornament, so a lack of memory for them stops nothing.
void World::restart_trails() try {
    stream_->synchronize();
    trails_.reset();
    if (!wants_trails_ || cells().size().area() > max_cells_with_trails) return;
    trails_.emplace(*stream_, cells().view().layout).record(*stream_, cells().view());
} catch (const OutOfMemory& error) {
    warn_(fmt::format("trails are left out: {}", error.what()));
}

void World::limit_growth(int side) {
    if (std::exchange(growth_limit_, side) < side) safe_until_ = facts_.generation;
}

Size World::size_for(const UniverseShape& shape) const {
    const auto side = [&](int Size::*axis) {
        return shape.size.*axis != facts_.shape.size.*axis ? shape.size.*axis : cells().size().*axis;
    };
    return {side(&Size::width), side(&Size::height)};
}

void World::change(const UniverseShape& shape) {
    require_runnable(shape);
    const Box occupied = bounds();
    Size size = size_for(shape);
    if (shape.is_unbounded())
        size = {std::max(size.width, occupied.size.width), std::max(size.height, occupied.size.height)};

    // The middle stays the middle, unless the cells would then stick out.
    int2 by = move_to_centre(cells().whole(), size);
    const Box grid{{0, 0}, size};
    if (!grid.contains(occupied.moved(by.x, by.y))) by = move_to_centre(occupied, size);
    move_cells(shape, size, occupied, by);
    if (!shape.is_unbounded()) facts_.origin = centred_origin(size);
    facts_.reached_edge = false;
    if (!grid.contains(occupied.moved(by.x, by.y))) {
        warn_(fmt::format("the pattern was {}x{} cells, so only its middle is left. Ctrl+Z brings back the rest",
                          occupied.size.width, occupied.size.height));
    }
}

void World::move_cells(const UniverseShape& shape, Size size, Box occupied, int2 by) {
    const auto placed = [by](Box box) { return Placement{box, box.moved(by.x, by.y).corner}; };
    const Layout old_layout = cells().view().layout;
    const Box warm = occupied.widened(Trails::memory * facts_.shape.rule.range()).within(cells().whole());
    universe_.reshape(size, topology_of(shape), shape.rule, placed(occupied));
    facts_.shape = shape;
    facts_.origin = {facts_.origin.x - by.x, facts_.origin.y - by.y};
    facts_.shift = {facts_.shift.x + by.x, facts_.shift.y + by.y};
    safe_until_ = facts_.generation;
    if (by.x == 0 && by.y == 0 && cells().view().layout == old_layout) return;

    const std::optional<Trails> old_trails = std::exchange(trails_, std::nullopt);
    restart_trails();
    if (trails_ && old_trails) trails_->add(*stream_, *old_trails, placed(warm));
    stream_->synchronize();
    on_shift(by);
}

bool World::grow_around(Box wanted, Box occupied) {
    const Rule& rule = facts_.shape.rule;
    const Size now = cells().size();
    const int room = 4 * least_room(rule);
    const Size ample{side_with_room(wanted.size.width, rule), side_with_room(wanted.size.height, rule)};
    for (const Size least : {ample, Size{wanted.size.width + room, wanted.size.height + room}}) {
        const Size size{std::max(now.width, least.width), std::max(now.height, least.height)};
        if (std::min(size.width - wanted.size.width, size.height - wanted.size.height) < room ||
            std::max(size.width, size.height) > CellGrid::max_side ||
            size.area() > std::max(now.area(), Size{growth_limit_, growth_limit_}.area()))
            continue;
        try {
            move_cells(facts_.shape, size, occupied, move_to_centre(wanted, size));
            return true;
        } catch (const OutOfMemory&) {
            continue;
        }
    }
    return false;
}

Box World::make_room(Box box) {
    if (!facts_.shape.is_unbounded() || box.is_empty() || cells().whole().contains(box)) return box;
    const Box occupied = bounds(), wanted = box.joined(occupied);
    const io::Place before = facts_.shift;
    if (!grow_around(wanted, occupied)) {
        throw InputError(fmt::format("the pattern would span {}x{} cells, which is past grows_to={} or the memory",
                                     wanted.size.width, wanted.size.height, growth_limit_));
    }
    return box.moved(static_cast<int>(facts_.shift.x - before.x), static_cast<int>(facts_.shift.y - before.y));
}

// Nothing travels faster than the rule's range, so a look at the cells' bounds says when to look again.
void World::watch_edges() {
    const Rule& rule = facts_.shape.rule;
    const Box occupied = bounds();
    int distance = occupied.is_empty() ? CellGrid::max_side : distance_to_edge(occupied, cells().size());
    if (distance < least_room(rule) && grow_around(occupied, occupied))
        distance = distance_to_edge(bounds(), cells().size());
    const int generations = distance / rule.range();
    // Whole passes are the quickest.
    safe_until_ =
        facts_.generation + (generations < group_words ? generations : generations / group_words * group_words);
    if (distance >= std::max(group_words, rule.range())) return;
    safe_until_ = never;
    if (std::exchange(facts_.reached_edge, true)) return;
    warn_(
        fmt::format("live cells have reached the edge of the {}x{} grid, which cannot grow past grows_to={} or the "
                    "memory, so the pattern may differ from one on an unbounded plane",
                    cells().size().width, cells().size().height, growth_limit_));
}

void World::run(int generations) {
    while (generations > 0) {
        if (!has_edge() && facts_.generation >= safe_until_) watch_edges();
        const int made = has_edge()
                             ? generations
                             : static_cast<int>(std::min<std::int64_t>(generations, safe_until_ - facts_.generation));
        universe_.advance(made);
        facts_.generation += made;
        generations -= made;
    }
}

// The trails see every generation that they would remember. The earlier ones run at full speed.
void World::advance(int generations) {
    const int watched = trails_ ? std::min(generations, Trails::memory) : 0;
    run(generations - watched);
    for (int i = 0; i < watched; ++i) {
        run(1);
        if (trails_) trails_->record(*stream_, cells().view());
    }
}

std::optional<World::Snapshot> World::snapshot(std::size_t max_bytes) try {
    const auto [layout, planes, words] = cells().view();
    const Box occupied = bounds();
    const std::size_t count = static_cast<std::size_t>(layout.pitch()) * occupied.size.height;
    if (count * planes * sizeof(Word) > max_bytes) return std::nullopt;
    Snapshot kept{facts_, cells().size(), occupied.corner.y, Array<Word>(*stream_, count * planes)};
    for (int plane = 0; plane < planes && count > 0; ++plane) {
        stream_->copy(kept.rows.data() + plane * count,
                      words + plane * layout.plane_words() + layout.index(-layout.margin, kept.top),
                      count * sizeof(Word));
    }
    return kept;
} catch (const OutOfMemory&) {
    return std::nullopt;
}

void World::restore(const Snapshot& snapshot) {
    const UniverseShape& shape = snapshot.facts.shape;
    universe_.reshape(snapshot.size, topology_of(shape), shape.rule, {});
    const Facts before = std::exchange(facts_, snapshot.facts);
    Array<Word>& words = edit().words();
    words.clear(*stream_);
    const PlanesView view = cells().view();
    const std::size_t count = snapshot.rows.size() / view.planes;
    for (int plane = 0; plane < view.planes && count > 0; ++plane) {
        stream_->copy(
            words.data() + plane * view.layout.plane_words() + view.layout.index(-view.layout.margin, snapshot.top),
            snapshot.rows.data() + plane * count, count * sizeof(Word));
    }
    restart_trails();
    if (trails_) trails_->settle(*stream_, view);
    const auto limited = [](std::int64_t by) {
        return static_cast<int>(std::clamp<std::int64_t>(by, -(1 << 24), 1 << 24));
    };
    on_shift({limited(facts_.shift.x - before.shift.x), limited(facts_.shift.y - before.shift.y)});
}

void World::exchange_state(StateArchive& archive) {
    constexpr std::int64_t max_number = 2 * io::Pattern::max_number;
    const auto is_sound = [](std::int64_t number) { return number >= -max_number && number <= max_number; };
    archive.value("generation", facts_.generation);
    archive.require(facts_.generation >= 0 && is_sound(facts_.generation), "generation", "it is out of range");

    SavedGrid grid{cells().size(), facts_.origin, archive.is_loading() ? facts_.generation : safe_until_};
    if (!archive.is_loading() || archive.has("grid")) archive.value("grid", grid);
    if (archive.is_loading()) {
        const Rule& rule = facts_.shape.rule;
        CellGrid::require_sides(grid.size);
        const std::size_t bytes = layout_for(grid.size, rule).plane_words() * cells().view().planes * sizeof(Word);
        archive.require(archive.block("cells").size() == bytes, "cells", "they do not fit the grid");
        archive.require(is_sound(grid.origin.x) && is_sound(grid.origin.y) && is_sound(grid.safe_until), "grid",
                        "it is out of range");
        require_valid_ages(archive);
        if (grid.size != cells().size()) {
            universe_.reshape(grid.size, universe_.topology(), rule, {});
            restart_trails();
        }
        facts_.origin = grid.origin;
        safe_until_ = grid.safe_until;
    }
    archive.array("cells", universe_.edit().words(), *stream_);
    if (trails_ && (!archive.is_loading() || archive.has("trails")))
        archive.array("trails", trails_->words(), *stream_);
    if (!facts_.shape.is_unbounded()) return;
    std::uint64_t sightings = facts_.reached_edge ? 1 : 0;
    archive.value("edge_sightings", sightings);
    facts_.reached_edge = sightings != 0;
}

// An age picks a colour, and a letter in an RLE file. The planes are compared 32 cells at a time.
void World::require_valid_ages(StateArchive& archive) const {
    const Ageing ageing(facts_.shape.rule.states);
    if (ageing.planes == 0) return;
    const std::vector<std::byte>& bytes = archive.block("cells");
    const std::size_t plane_words = bytes.size() / sizeof(Word) / (1 + ageing.planes);
    for_each_index(archive.progress(), plane_words, [&](std::size_t index) {
        Word too_old = 0;
        for (int bit = 0; bit < ageing.planes; ++bit) {
            Word ages = 0;
            std::memcpy(&ages, &bytes[((bit + 1) * plane_words + index) * sizeof ages], sizeof ages);
            too_old = (ageing.last_age >> bit & 1) != 0 ? ages & too_old : ages | too_old;
        }
        if (too_old != 0) archive.require(false, "cells", "a cell has a state that the rule lacks");
    });
}

}  // namespace warpglass::life
