#include "kernels/life/universe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "compute/cuda_api.hpp"
#include "core/input_error.hpp"
#include "kernels/life/census.hpp"
#include "kernels/life/circuit.hpp"
#include "kernels/life/patterns.hpp"
#include "kernels/life/survey.hpp"
#include "kernels/life/trails.hpp"
#include "support/backend_test.hpp"

namespace warpglass::life {
namespace {

constexpr Topology torus = Topology::torus;
constexpr Topology plane = Topology::plane;

Cells random_cells(Size size, int states, std::mt19937& random) {
    Cells cells(size);
    for (auto& state : cells.states) state = random() % 4 == 0 ? random() % states : random() % 2;
    return cells;
}

Counts random_counts(std::mt19937& random) {
    return {static_cast<std::uint16_t>(random() % 512), static_cast<std::uint16_t>(random() % 512)};
}

BlockTable random_table(std::mt19937& random) {
    BlockTable table;
    for (int block = 0; block < block_count; ++block) table[block] = random() % 2 == 0;
    return table;
}

class LifeUniverse : public BackendTest {
protected:
    std::uint64_t population_of(const Universe& universe) {
        return Survey(stream()).population(universe.cells().view());
    }

    // The two runs take passes of every depth.
    void expect_plain_result(Size size, Topology topology, const Rule& rule, bool compiles = false) {
        SCOPED_TRACE(fmt::format("{}x{} {} {}", size.width, size.height, topology == torus ? "torus" : "plane",
                                 to_string(rule)));
        Cells expected = random_cells(size, rule.states, random_);
        Universe universe(stream(), size, topology, rule);
        if (compiles) {
            ASSERT_TRUE(universe.compile_rule());
        }
        universe.edit().put({0, 0}, expected);
        for (const int generations : {13, 8}) {
            universe.advance(generations);
            for (int i = 0; i < generations; ++i) expected = plain_generation(expected, rule, topology);
            ASSERT_TRUE(universe.cells().get({{0, 0}, size}) == expected);
        }
        EXPECT_EQ(population_of(universe), size.area() - std::count(expected.states.begin(), expected.states.end(), 0));
    }

    // Pairs of generation and population, as Golly gives them.
    void expect_populations(const Cells& pattern, const char* rule, Size size, Topology topology,
                            const std::vector<std::pair<int, std::uint64_t>>& populations) {
        Universe universe(stream(), size, topology, parse_rule(rule));
        put_in_centre(universe.edit(), pattern);
        int reached = 0;
        for (const auto& [generation, population] : populations) {
            universe.advance(generation - std::exchange(reached, generation));
            EXPECT_EQ(population_of(universe), population)
                << rule << ", width " << size.width << ", generation " << reached;
        }
    }

    std::mt19937 random_{2024};
};

TEST_P(LifeUniverse, ConwayMatchesThePlainVersionAtAwkwardSizes) {
    for (const Size size : {Size{1, 1},
                            {2, 3},
                            {3, 1},
                            {7, 9},
                            {31, 33},
                            {249, 17},
                            {255, 5},
                            {256, 40},
                            {257, 2},
                            {5, 1100},
                            {700, 300},
                            {8192, 19},
                            {8443, 21}}) {
        for (const Topology topology : {torus, plane}) expect_plain_result(size, topology, Rule{});
    }
}

TEST_P(LifeUniverse, RandomRulesMatchThePlainVersion) {
    for (const int states : {2, 2, 2, 2, 2, 2, 3, 3, 4, 5, 6, 9, 17, 256}) {
        const Rule rule{table_of(random_counts(random_)), states};
        const Size size{static_cast<int>(random_() % 600) + 1, static_cast<int>(random_() % 60) + 1};
        for (const Topology topology : {torus, plane}) expect_plain_result(size, topology, rule);
    }
    expect_plain_result({8200, 20}, torus, parse_rule("/2/3"));
}

TEST_P(LifeUniverse, TablesOfBlocksMatchThePlainVersion) {
    for (const auto& [size, states] : {std::pair{Size{1, 2}, 2}, {{255, 9}, 3}, {{256, 7}, 2}, {{517, 33}, 20}}) {
        for (const Topology topology : {torus, plane})
            expect_plain_result(size, topology, {random_table(random_), states});
    }
}

TEST_P(LifeUniverse, LargerThanLifeMatchesThePlainVersion) {
    for (const auto& [rule, size] : {std::pair{"R1,C0,M0,S2..3,B3..3,NM", Size{2, 3}},
                                     {"R2,C3,M1,S3..9,B4..6,NN", {255, 5}},
                                     {"R5,C0,M1,S34..58,B34..52,NM", {257, 70}},
                                     {"R6,C5,M0,S40..70,B0..45,NC", {7, 100}},
                                     {"R9,C0,M1,S60..90,B70..84,NN", {512, 4}},
                                     {"R16,C0,M0,S380..500,B440..510,NM", {35, 67}},
                                     {"R16,C0,M1,S100..420,B300..400,NC", {507, 3}}}) {
        for (const Topology topology : {torus, plane}) expect_plain_result(size, topology, parse_rule(rule));
    }
}

TEST_P(LifeUniverse, CompiledRulesMatchThePlainVersion) {
    if (!Universe(stream(), {1, 1}, torus, parse_rule("B2/S")).compile_rule())
        GTEST_SKIP() << "it needs CUDA and NVRTC";
    bool is_torus = false;
    for (const Rule& rule :
         {parse_rule("B3678/S34678"), Rule{table_of(random_counts(random_))}, parse_rule("345/2/4"), parse_rule("/2/3"),
          parse_rule("B3/S2-i34q"), parse_rule("B2/S34H"), parse_rule("2a3/2-a/5"), Rule{random_table(random_), 9}}) {
        is_torus = !is_torus;
        expect_plain_result({static_cast<int>(random_() % 9000) + 1, 45}, is_torus ? torus : plane, rule, true);
    }
}

TEST_P(LifeUniverse, PlacementsTurnAndMirror) {
    CellGrid from(stream(), {300, 9}, 2);
    from.put({290, 4}, cells_from_text("ooo/o"));
    for (const auto& [turn, expected] : {std::pair{Turn::none, "ooo/o"},
                                         {Turn::clockwise, "oo/.o/.o"},
                                         {Turn::anticlockwise, "o/o/oo"},
                                         {Turn::left_right, "ooo/..o"},
                                         {Turn::top_bottom, "o/ooo"}}) {
        CellGrid to(stream(), {40, 200}, 2);
        to.add(from, {{{290, 4}, {3, 2}}, {7, 150}, turn});
        const Box box = Survey(stream()).bounds(to.view());
        EXPECT_EQ(std::pair(box.corner.x, box.corner.y), std::pair(7, 150));
        EXPECT_TRUE(to.get(box) == cells_from_text(expected)) << expected;
    }
}

TEST_P(LifeUniverse, NothingIsBornOutsideABoundedPlane) {
    for (const char* rule : {"B0/S8", "B0123478/S01234678", "1/02/4"})
        expect_plain_result({45, 37}, plane, parse_rule(rule));
}

// Each plane is wide enough that nothing reaches its edge.
TEST_P(LifeUniverse, FamousPatternsHaveTheirKnownPopulations) {
    expect_populations(typed_pattern("r-pentomino"), "Life", {700, 700}, plane,
                       {{0, 5}, {100, 121}, {1000, 156}, {1103, 116}});
    expect_populations(typed_pattern("acorn"), "Life", {2700, 2700}, plane, {{0, 7}, {5206, 633}});
    expect_populations(typed_pattern("diehard"), "Life", {99, 99}, plane, {{0, 7}, {129, 2}, {130, 0}});
    expect_populations(typed_pattern("gosper-gun"), "Life", {600, 600}, plane,
                       {{0, 36}, {30, 41}, {300, 86}, {1000, 213}});
}

TEST_P(LifeUniverse, SmallUniversesHaveTheirKnownPopulations) {
    const Cells pentomino = typed_pattern("r-pentomino");
    expect_populations(pentomino, "Life", {64, 64}, torus, {{100, 121}, {1000, 113}});
    expect_populations(pentomino, "Life", {100, 75}, torus, {{100, 121}, {1000, 142}});
    expect_populations(pentomino, "Life", {257, 129}, torus, {{100, 121}, {1000, 151}});
    expect_populations(pentomino, "Life", {33, 31}, torus, {{100, 53}, {1000, 21}});
    expect_populations(pentomino, "Life", {64, 64}, plane, {{100, 98}, {1000, 192}});
    expect_populations(pentomino, "Life", {100, 75}, plane, {{100, 121}, {1000, 107}});
    expect_populations(pentomino, "Life", {257, 129}, plane, {{100, 121}, {1000, 150}});
}

TEST_P(LifeUniverse, OtherRulesHaveTheirKnownPopulations) {
    expect_populations(cells_from_text("..ooo/.o..o/o...o/o..o/ooo"), "B36/S23", {250, 250}, plane,
                       {{0, 12}, {12, 24}, {36, 48}, {96, 24}});
    expect_populations(cells_from_text("oo.o.ooo/.ooo..oo/o.oooo.o/ooo.ooo/.oo.oooo/oooo.o.o/o.oo.ooo/.ooooo.o"),
                       "B3678/S34678", {250, 250}, plane, {{0, 47}, {10, 42}, {50, 9}, {100, 5}});
    const Cells brain = cells_from_text(".oo/o..o/..o/oo.o");
    expect_populations(brain, "/2/3", {250, 250}, plane, {{0, 8}, {1, 17}, {10, 44}, {100, 112}});
    expect_populations(brain, "/2/3", {64, 64}, torus, {{100, 117}, {1000, 14}});
}

TEST_P(LifeUniverse, PutChangesOnlyItsRectangle) {
    Universe universe(stream(), {300, 20}, torus, parse_rule("/2/7"));
    Cells expected = random_cells(universe.size(), 7, random_);
    universe.edit().put({0, 0}, expected);
    const Cells patch = random_cells({101, 5}, 7, random_);
    universe.edit().put({199, 3}, patch);
    for (int y = 0; y < 5; ++y) std::copy_n(&patch.states[y * 101L], 101, &expected.at(199, 3 + y));

    EXPECT_TRUE(universe.cells().get({{0, 0}, universe.size()}) == expected);
    EXPECT_TRUE(universe.cells().get({{199, 3}, patch.size}) == patch);
    EXPECT_THROW(universe.edit().put({200, 3}, patch), UsageError);
    EXPECT_THROW(universe.cells().get({{-1, 0}, {2, 2}}), UsageError);
}

TEST_P(LifeUniverse, RandomCellsHaveTheDensityAskedFor) {
    Universe universe(stream(), {1000, 1000}, torus, Rule{});
    for (const double density : {0.0, 0.01, 0.37, 0.5, 1.0}) {
        universe.edit().randomise(density, 5);
        EXPECT_NEAR(population_of(universe), density * 1e6, 4e3 * std::sqrt(density * (1 - density)));
    }
}

TEST_P(LifeUniverse, RefusesSizesPastItsLimits) {
    EXPECT_THROW(Universe(stream(), {0, 5}, torus, Rule{}), InputError);
    EXPECT_THROW(Universe(stream(), {5, CellGrid::max_side + 1}, torus, Rule{}), InputError);
}

TEST_P(LifeUniverse, CensusCountsEveryTileExactly) {
    const Cells cells = random_cells({1003, 530}, 2, random_);
    Universe universe(stream(), cells.size, torus, Rule{});
    universe.edit().put({0, 0}, cells);
    for (const Tiles tiles : {Tiles{3, {100, 50}, {40, 30}}, Tiles{5, {-2, -3}, {20, 9}}, Tiles{9, {-1, -1}, {4, 4}}}) {
        std::vector<unsigned> expected(tiles.size.area());
        for (int y = 0; y < cells.size.height; ++y) {
            for (int x = 0; x < cells.size.width; ++x) {
                const int column = (x >> tiles.shift) - tiles.first.x;
                const int row = (y >> tiles.shift) - tiles.first.y;
                if (column < 0 || row < 0 || column >= tiles.size.width || row >= tiles.size.height) continue;
                expected[row * tiles.size.width + column] += cells.at(x, y);
            }
        }
        Array<unsigned> counts(stream(), expected.size());
        take_census(stream(), universe.cells().view().layout, universe.cells().view().words, tiles, counts.data());
        EXPECT_EQ(counts.download(stream()), expected);
    }
}

TEST_P(LifeUniverse, BlinkersGoColdWithinTheTrailsMemory) {
    Universe universe(stream(), {9, 9}, torus, Rule{});
    put_in_centre(universe.edit(), cells_from_text("ooo"));
    const Layout layout = universe.cells().view().layout;
    Trails trails(stream(), layout);
    for (int generation = 1; generation <= Trails::memory; ++generation) {
        universe.advance(1);
        trails.record(stream(), universe.cells().view());
        const auto heat = trails.words().download(stream(), 0, layout.plane_words() * Trails::heat_planes);
        const bool warm = std::any_of(heat.begin(), heat.end(), [](Word word) { return word != 0; });
        EXPECT_EQ(warm, generation < Trails::memory) << generation;
    }
}

ON_BOTH_BACKENDS(LifeUniverse);

TEST(LifeCircuit, GivesItsRuleInFewGates) {
    std::mt19937 random(7);
    for (const auto& [table, max_gates] : {std::pair{parse_rule("B3678/S34678").table, 9U},
                                           {table_of(random_counts(random)), 10U},
                                           {parse_rule("B3/S2-i34q").table, 22U},
                                           {random_table(random), 127U},
                                           {BlockTable().set(), 3U}}) {
        const Circuit circuit = make_circuit(table);
        EXPECT_LE(circuit.gates.size(), max_gates);
        for (unsigned block = 0; block < block_count; ++block) ASSERT_EQ(circuit.evaluate(block), table[block]);
    }
}

TEST(LifeCircuit, CompilesWithNvrtc) {
    try {
        nvrtc::require_compiler();
    } catch (const Error& error) {
        GTEST_SKIP() << error.what();
    }
    const int oldest_card = system_cuda()->versions().runtime < 13000 ? 61 : 75;
    const nvrtc::Compilation compiled = CompiledRule::compile(parse_rule("2-i34q/3/4"), plane, oldest_card);
    EXPECT_TRUE(compiled.code.starts_with("\177ELF")) << compiled.log;
}

}  // namespace
}  // namespace warpglass::life
