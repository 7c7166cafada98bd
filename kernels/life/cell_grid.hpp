#pragma once

#include <functional>

#include "core/progress.hpp"
#include "kernels/life/cells.hpp"
#include "kernels/life/planes.hpp"
#include "kernels/life/transition.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::life {

// A round brush drawn from one cell to another. Whatever falls outside the grid is left out.
struct Stroke {
    // The cells that it may touch.
    Box box() const;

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

// A rectangle of cells on either back end: the plane of live cells, then the planes of ages. It starts empty; x runs
// right and y down. It throws UsageError for a box that lies outside it, or a state that it lacks.
class CellGrid {
public:
    static constexpr int max_side = 262144;

    // Throws InputError for a side outside 1 to max_side.
    static void require_sides(Size size);

    // The stream must outlive this. Throws as require_sides does, or OutOfMemory.
    CellGrid(const Stream& stream, Size size, int states, int margin = group_words, Progress& progress = unwatched());

    Size size() const { return {layout_.width, layout_.height}; }
    Box whole() const { return {{0, 0}, size()}; }
    int states() const { return ageing_.last_age + 2; }
    PlanesView view() const { return {layout_, 1 + ageing_.planes, words_.data()}; }
    // Alike on both back ends, to be saved or restored whole.
    Array<Word>& words() { return words_; }

    // Makes each cell alive with this probability, rounded to 1/65536, and the others dead.
    void randomise(double density, std::uint64_t seed, Progress& progress = unwatched());
    // The same within a box, a cell at a time.
    void fill(Box box, double density, std::uint64_t seed);
    // Returns false if the stroke lies outside the grid.
    bool draw(const Stroke& stroke);
    // Lays another grid's live and dying cells over these, except any in a state that this grid
    // lacks. The placement may reach outside either grid.
    void add(const CellGrid& from, const Placement& placement);

    // The rest wait for the stream.
    void put(int2 corner, const Cells& cells);
    Cells get(Box box) const;
    // The same for sparse patterns. A run must fall on dead cells, or on cells in its own state.
    void put(std::span<const Run> runs, Progress& progress = unwatched());
    // Gives the runs of live and dying cells in reading order.
    void get(const std::function<void(const Run&)>& take, Progress& progress = unwatched()) const;

private:
    void require_inside(Box box) const;

    const Stream* stream_;
    Layout layout_;
    Ageing ageing_;
    Array<Word> words_;
};

}  // namespace warpglass::life
