#pragma once

#include "io/pattern.hpp"
#include "kernels/life/survey.hpp"
#include "kernels/life/trails.hpp"
#include "kernels/life/universe.hpp"
#include "state/state_archive.hpp"

namespace warpglass::life {

// A universe as the parameters describe it.
struct UniverseShape {
    bool is_unbounded() const { return topology == "unbounded"; }
    bool operator==(const UniverseShape&) const = default;

    Rule rule;
    Size size;             // An unbounded universe may have outgrown it.
    std::string topology;  // torus, plane or unbounded
};

// Throws InputError for a rule that would fill an unbounded plane.
void require_runnable(const UniverseShape& shape);

// The side of an unbounded universe that leaves a pattern room to run for a good while.
int side_with_room(int pattern_side, const Rule& rule);

// A universe with its generation, its trails and its place on Golly's plane. An unbounded one moves and grows so that
// its cells never reach the edge. A call that throws changes nothing.
class World {
public:
    // Trails take four times the memory of the universe, and most of the time of a generation.
    static constexpr std::size_t max_cells_with_trails = Size{16384, 16384}.area();

    // All but the cells.
    struct Facts {
        UniverseShape shape;
        io::Place origin;  // of cell (0, 0)
        io::Place shift;   // how far the cells have been moved within the grid, in all
        std::int64_t generation = 0;
        bool reached_edge = false;
    };

    // The rows that have cells, in the device's memory.
    struct Snapshot {
        Facts facts;
        Size size;
        int top;
        Array<Word> rows;
    };

    using Warn = std::function<void(const std::string&)>;

    // It starts empty. The stream must outlive this.
    World(const Stream& stream, const UniverseShape& shape, Warn warn, Progress& progress);

    const Facts& facts() const { return facts_; }
    const CellGrid& cells() const { return universe_.cells(); }
    // The cells, to be changed before the next call of anything else.
    CellGrid& edit();
    // For a pattern from a file. A bounded grid keeps its place.
    void set_start(io::Place origin, std::int64_t generation);
    Survey& survey() { return survey_; }
    Box bounds() { return survey_.bounds(cells().view()); }

    // Null if they are off, or the universe is too large.
    const Trails* trails() const { return trails_ ? &*trails_ : nullptr; }
    void show_trails(bool wanted);
    // It grows until it has as many cells as a square of this side.
    void limit_growth(int side);
    // It is bounded, or has outgrown its limit.
    bool has_edge() const { return !facts_.shape.is_unbounded() || safe_until_ == never; }

    // The size that change() would give.
    Size size_for(const UniverseShape& shape) const;
    // Keeps the generation, and the cells as far as they fit.
    void change(const UniverseShape& shape);
    // Makes an unbounded universe hold a box, and returns where that then lies. Throws InputError past the limit.
    Box make_room(Box box);
    void advance(int generations);

    // Nothing if it would take more than this many bytes.
    std::optional<Snapshot> snapshot(std::size_t max_bytes);
    void restore(const Snapshot& snapshot);
    void exchange_state(StateArchive& archive);
    // A state from before universes could grow needs its pattern file for its place on the plane.
    static bool is_whole(const SceneState& state) { return state.contains("grid"); }

    // Told whenever the cells have moved within the grid.
    std::function<void(int2)> on_shift = [](int2 /*by*/) {};

private:
    static constexpr std::int64_t never = 2 * io::Pattern::max_number;

    bool grow_around(Box wanted, Box occupied);
    void move_cells(const UniverseShape& shape, Size size, Box occupied, int2 by);
    void watch_edges();
    void run(int generations);
    void restart_trails();
    void require_valid_ages(StateArchive& archive) const;

    const Stream* stream_;
    Warn warn_;
    Facts facts_;
    Universe universe_;
    Survey survey_;
    bool wants_trails_ = false;
    std::optional<Trails> trails_;
    int growth_limit_ = CellGrid::max_side;
    std::int64_t safe_until_ = 0;  // the generation of the next look at the edges
};

}  // namespace warpglass::life
