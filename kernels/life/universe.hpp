#pragma once

#include <optional>

#include "kernels/life/cell_grid.hpp"
#include "kernels/life/compiled_rule.hpp"

namespace warpglass::life {

// How a universe of this size lies in memory under a rule.
Layout layout_for(Size size, const Rule& rule);

// A grid of cells under one rule, on either back end.
class Universe {
public:
    // It starts empty. The stream must outlive this. Throws as CellGrid does.
    Universe(const Stream& stream, Size size, Topology topology, const Rule& rule, Progress& progress = unwatched());

    Size size() const { return cells_.size(); }
    Topology topology() const { return topology_; }
    const Rule& rule() const { return rule_; }
    const CellGrid& cells() const { return cells_; }
    // The cells, to be changed before the next call of anything else.
    CellGrid& edit() {
        is_sealed_ = false;
        return cells_;
    }

    // Keeps only the cells that the placement takes. If it throws, nothing has changed.
    void reshape(Size size, Topology topology, const Rule& rule, const Placement& kept);

    void advance(int generations);

    // A long run on CUDA starts to compile a kernel for its rule by itself. This does so now, and waits. Returns false
    // if the general kernels go on.
    bool compile_rule();

private:
    void take_rule(Topology topology, const Rule& rule);
    bool gains_by_compiling() const;
    int run_pass(const Pass& pass, int wanted);
    // Restores what a pass expects of the bits that are not cells.
    void seal();

    const Stream* stream_;
    CellGrid cells_;
    Array<Word> spare_;
    bool is_sealed_ = true;

    Topology topology_{};
    Rule rule_;
    std::optional<Counts> counts_;
    Array<Word> block_entries_;
    std::optional<CompiledRule> compiled_;
    double general_updates_ = 0;  // of cells, in passes that a compiled kernel would have made faster
};

}  // namespace warpglass::life
