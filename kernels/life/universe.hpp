#pragma once

#include <functional>

#include "core/progress.hpp"
#include "kernels/life/cells.hpp"
#include "kernels/life/transition.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::life {

// What kernels read of a universe: the plane of live cells, then the planes of ages.
struct UniverseView {
    Layout layout;
    int planes;
    const Word* words;

    // The cells of a word that are alive or dying.
    WARPGLASS_HD Word occupied(int column, int y) const {
        Word cells = 0;
        for (int plane = 0; plane < planes; ++plane)
            cells |= words[plane * layout.plane_words() + layout.index(column, y)];
        return cells & layout.inside(column);
    }
};

// A round brush drawn from one cell to another. Whatever falls outside the universe is left out.
struct Stroke {
    int2 from, to;
    float radius;  // in cells
    bool alive;
};

// Cells side by side in one state.
struct Run {
    int2 start;
    int length;
    int state;
};

// A grid of cells under one rule, on either back end. It starts empty; x runs right and y down.
class Universe {
public:
    static constexpr int max_side = 262144;

    // The stream must outlive this. Throws InputError for a side outside 1 to max_side, or OutOfMemory.
    Universe(const Stream& stream, Size size, Topology topology, const Rule& rule, Progress& progress = unwatched());

    Size size() const { return {layout_.width, layout_.height}; }
    const Rule& rule() const { return rule_; }
    UniverseView view() const { return {layout_, planes(), cells_.data()}; }
    // The packed state, alike on both back ends, to be saved or restored whole.
    Array<Word>& words() { return cells_; }

    void advance(int generations);

    // Makes each cell alive with this probability, rounded to 1/65536.
    void randomise(double density, std::uint64_t seed, Progress& progress = unwatched());
    // Returns false if the stroke lies outside the universe.
    bool draw(const Stroke& stroke);
    // These wait for the stream. The rectangle must lie inside the universe, and the states must be the rule's.
    void put(int2 corner, const Cells& cells);
    Cells get(int2 corner, Size size) const;
    // The same for sparse patterns. A run must fall on dead cells, or on cells in its own state.
    void put(std::span<const Run> runs, Progress& progress = unwatched());
    // Gives the runs of live and dying cells in reading order.
    void get(const std::function<void(const Run&)>& take, Progress& progress = unwatched()) const;

    // Queues a count of the live and dying cells, and returns where on the device it will be.
    const std::uint64_t* count_population();
    // The same count, waited for.
    std::uint64_t population();

private:
    int planes() const { return 1 + ageing_.planes; }
    void require_inside(int2 corner, Size size) const;
    // Restores what a pass expects of the bits that are not cells.
    void seal();

    const Stream* stream_;
    Layout layout_;
    Topology topology_;
    Rule rule_;
    Ageing ageing_;
    Array<Word> cells_, spare_;
    Array<std::uint64_t> population_;
};

}  // namespace warpglass::life
