#include "kernels/life/universe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "core/input_error.hpp"
#include "kernels/life/census.hpp"
#include "kernels/life/patterns.hpp"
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

class LifeUniverse : public BackendTest {
protected:
    // The two runs take passes of every depth.
    void expect_plain_result(Size size, Topology topology, const Rule& rule) {
        SCOPED_TRACE(fmt::format("{}x{} {} {}", size.width, size.height, topology == torus ? "torus" : "plane",
                                 to_string(rule)));
        Cells expected = random_cells(size, rule.states, random_);
        Universe universe(stream(), size, topology, rule);
        universe.put({0, 0}, expected);
        for (const int generations : {13, 8}) {
            universe.advance(generations);
            for (int i = 0; i < generations; ++i) expected = plain_generation(expected, rule, topology);
            ASSERT_TRUE(universe.get({0, 0}, size) == expected);
        }
        EXPECT_EQ(universe.population(), size.area() - std::count(expected.states.begin(), expected.states.end(), 0));
    }

    // Pairs of generation and population, as Golly gives them.
    void expect_populations(const Cells& pattern, const char* rule, Size size, Topology topology,
                            const std::vector<std::pair<int, std::uint64_t>>& populations) {
        Universe universe(stream(), size, topology, parse_rule(rule));
        put_in_centre(universe, pattern);
        int reached = 0;
        for (const auto& [generation, population] : populations) {
            universe.advance(generation - std::exchange(reached, generation));
            EXPECT_EQ(universe.population(), population)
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
        const Rule rule{static_cast<std::uint16_t>(random_() % 512), static_cast<std::uint16_t>(random_() % 512),
                        states};
        const Size size{static_cast<int>(random_() % 600) + 1, static_cast<int>(random_() % 60) + 1};
        for (const Topology topology : {torus, plane}) expect_plain_result(size, topology, rule);
    }
    expect_plain_result({8200, 20}, torus, parse_rule("/2/3"));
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
    universe.put({0, 0}, expected);
    const Cells patch = random_cells({101, 5}, 7, random_);
    universe.put({199, 3}, patch);
    for (int y = 0; y < 5; ++y) std::copy_n(&patch.states[y * 101L], 101, &expected.at(199, 3 + y));

    EXPECT_TRUE(universe.get({0, 0}, universe.size()) == expected);
    EXPECT_TRUE(universe.get({199, 3}, patch.size) == patch);
    EXPECT_THROW(universe.put({200, 3}, patch), UsageError);
    EXPECT_THROW(universe.get({-1, 0}, {2, 2}), UsageError);
}

TEST_P(LifeUniverse, RandomCellsHaveTheDensityAskedFor) {
    Universe universe(stream(), {1000, 1000}, torus, Rule{});
    for (const double density : {0.0, 0.01, 0.37, 0.5, 1.0}) {
        universe.randomise(density, 5);
        EXPECT_NEAR(universe.population(), density * 1e6, 4e3 * std::sqrt(density * (1 - density)));
    }
}

TEST_P(LifeUniverse, RefusesSizesPastItsLimits) {
    EXPECT_THROW(Universe(stream(), {0, 5}, torus, Rule{}), InputError);
    EXPECT_THROW(Universe(stream(), {5, Universe::max_side + 1}, torus, Rule{}), InputError);
}

TEST_P(LifeUniverse, CensusCountsEveryTileExactly) {
    const Cells cells = random_cells({1003, 530}, 2, random_);
    Universe universe(stream(), cells.size, torus, Rule{});
    universe.put({0, 0}, cells);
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
        take_census(stream(), universe.view().layout, universe.view().words, tiles, counts.data());
        EXPECT_EQ(counts.download(stream()), expected);
    }
}

TEST_P(LifeUniverse, BlinkersGoColdWithinTheTrailsMemory) {
    Universe universe(stream(), {9, 9}, torus, Rule{});
    put_in_centre(universe, cells_from_text("ooo"));
    const Layout layout = universe.view().layout;
    Trails trails(stream(), layout);
    for (int generation = 1; generation <= Trails::memory; ++generation) {
        universe.advance(1);
        trails.record(stream(), universe.view());
        const auto heat = trails.words().download(stream(), 0, layout.plane_words() * Trails::heat_planes);
        const bool warm = std::any_of(heat.begin(), heat.end(), [](Word word) { return word != 0; });
        EXPECT_EQ(warm, generation < Trails::memory) << generation;
    }
}

ON_BOTH_BACKENDS(LifeUniverse);

TEST(LifeRule, ReadsTheUsualSpellings) {
    for (const char* text : {"B3/S23", "b3/s23", "s23/b3", "23/3", "B3S23", " Life ", "B3/S23/2"}) {
        EXPECT_EQ(to_string(parse_rule(text)), "B3/S23") << text;
    }
    for (const char* text : {"/2/3", "B2/S/3", "B2/S/C3"}) EXPECT_EQ(to_string(parse_rule(text)), "/2/3") << text;
    EXPECT_EQ(to_string(parse_rule("B234")), "B234/S");
}

TEST(LifeRule, RefusesOthersByName) {
    for (const char* text :
         {"", "3", "B9/S23", "B2-a/S12", "B2/S34H", "B3/S23:T30", "WireWorld", "/2/1", "/2/257", "/2/"}) {
        try {
            parse_rule(text);
            ADD_FAILURE() << "accepted " << text;
        } catch (const InputError& error) {
            EXPECT_NE(std::string(error.what()).find(fmt::format("'{}'", text)), std::string::npos);
        }
    }
}

}  // namespace
}  // namespace warpglass::life
