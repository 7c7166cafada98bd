#include "kernels/fluid/solver.hpp"

#include <algorithm>
#include <set>

#include "core/input_error.hpp"
#include "kernels/fluid/optics.hpp"
#include "support/backend_test.hpp"

namespace warpglass::fluid {
namespace {

class Fluid : public BackendTest {
protected:
    std::vector<Particle> particles_after(Solver& solver, int steps, const Forces& forces = {}) const {
        for (int step = 0; step < steps; ++step) solver.step(forces);
        return solver.particles().download(stream(), 0, solver.count());
    }

    static Vec3 centre_of_mass(const std::vector<Particle>& particles) {
        Vec3 sum;
        for (const Particle& particle : particles) sum += particle.position;
        return sum * (1 / static_cast<float>(particles.size()));
    }
};

ON_BOTH_BACKENDS(Fluid);

TEST(FluidTank, RefusesCountsPastItsLimits) {
    EXPECT_THROW(Tank{Tank::min_particles - 1}, InputError);
    EXPECT_THROW(Tank{Tank::max_particles + 1}, InputError);
}

TEST(FluidTank, EveryPresetStartsInside) {
    for (int count = Tank::min_particles; count < 20000; count += count / 16) {
        const Tank tank(count);
        for (const Preset preset : {Preset::dam_break, Preset::double_dam, Preset::fountain}) {
            const std::vector<Particle> particles = first_particles(tank, preset, 1);
            EXPECT_TRUE(std::ranges::all_of(particles, [&](auto& p) { return tank.holds(p.position); })) << count;
        }
    }
}

TEST_P(Fluid, TheSortIsStableAndTheListsHoldAllPairsInReach) {
    Solver solver(stream(), Tank(1000), Preset::double_dam, 1);
    std::vector<Vec4> points;
    for (const Particle& particle : particles_after(solver, 25)) {
        points.push_back({particle.position, points.size() % 10 == 0 ? -1.0F : 0.0F});
    }
    constexpr int kept = 900;
    const Array<Vec4> unsorted(stream(), points);
    Array<Vec4> sorted(stream(), kept);
    NeighbourSearch search(stream(), solver.tank());
    search.sort(unsorted.data(), 1000, kept, sorted.data());

    std::vector<int> sources(kept), counts(kept), entries(1000 * NeighbourLists::max_each);
    NeighbourLists lists = search.lists();
    stream().copy(sources.data(), search.sources(), kept * sizeof(int));
    stream().copy(counts.data(), lists.counts, kept * sizeof(int));
    stream().copy(entries.data(), lists.entries, entries.size() * sizeof(int));
    stream().synchronize();
    lists.entries = entries.data();

    std::vector<int> expected;
    for (int i = 0; i < 1000; ++i) {
        if (points[i].w == 0) expected.push_back(i);
    }
    std::ranges::stable_sort(expected, {}, [&](int i) {
        const Vec3 cell = points[i].xyz * (1 / reach);
        return std::tuple(std::floor(cell.z), std::floor(cell.y), std::floor(cell.x));
    });
    ASSERT_EQ(sources, expected);
    for (int i = 0; i < kept; ++i) {
        std::set<int> listed;
        for (int k = 0; k < counts[i]; ++k) listed.insert(lists.entry(i, k));
        for (int j = 0; j < kept; ++j) {
            const float distance = length(points[sources[i]].xyz - points[sources[j]].xyz);
            if (std::abs(distance - reach) < 1e-5F) continue;
            ASSERT_EQ(listed.contains(j), j != i && distance < reach) << i << " and " << j;
        }
    }
}

TEST_P(Fluid, SettledWaterKeepsItsVolume) {
    const Tank tank(stream().is_cuda() ? 262144 : 2048);
    Solver solver(stream(), tank, Preset::dam_break, 1);
    particles_after(solver, 22 * tank.size.z);
    const std::vector<Particle> particles = particles_after(solver, 14 * tank.size.z, {.viscosity = 1});
    EXPECT_LT(solver.mean_compression(), 0.02F);
    const float depth = tank.depth(tank.capacity);
    EXPECT_NEAR(2 * centre_of_mass(particles).y, depth, 0.04F * depth);

    // The surface that is drawn lies just over the top layer.
    Volume volume(stream(), tank);
    DensityGrid view = volume.build(solver.particles().data(), solver.count());
    std::vector<float> fullness(tank.size.count());
    std::vector<unsigned char> clearance(tank.size.halved().count());
    stream().copy(fullness.data(), view.fullness, fullness.size() * sizeof(float));
    stream().copy(clearance.data(), view.clearance, clearance.size());
    stream().synchronize();
    view.fullness = fullness.data();
    view.clearance = clearance.data();
    const Ray upward{{tank.width(), 0, tank.width() / 2}, {0, 1, 0}};
    EXPECT_NEAR(view.distance_to_surface(upward, true, tank.width()), depth + 0.5F, 0.1F * depth);
}

TEST_P(Fluid, ALoneParticleFallsFreely) {
    Solver solver(stream(), Tank(4096), Preset::dam_break, 1);
    const Particle thrown{{5, 20, 10}, 0, {0.5F, 0, 0}, 0};
    solver.particles().upload(stream(), {&thrown, 1});
    solver.emitter().count = 1;
    constexpr int steps = 20;
    const Vec3 place = particles_after(solver, steps)[0].position;
    EXPECT_NEAR(place.x, 15, 1e-3);
    EXPECT_NEAR(place.y, 20 - solver.tank().standard_gravity() * steps * (steps + 1) / 2, 1e-3);
}

TEST_P(Fluid, TheFountainRetiresItsOldestParticles) {
    const Tank tank(2048);
    Solver solver(stream(), tank, Preset::fountain, 1);
    std::set<std::uint32_t> serials;
    for (const Particle& particle : particles_after(solver, 150)) serials.insert(particle.serial);
    const Solver::EmitterState& emitter = solver.emitter();
    EXPECT_GT(emitter.oldest, 100U);
    EXPECT_EQ(serials.size(), emitter.count);
    EXPECT_EQ(*serials.begin(), emitter.oldest);
    EXPECT_EQ(*serials.rbegin(), emitter.oldest + emitter.count - 1);
    EXPECT_GT(emitter.count, min_pool * tank.capacity);
}

TEST(FluidOptics, FollowsSnellsLawUpToTheCriticalAngle) {
    const auto leaving_at = [](float sine) {
        return Crossing({sine, std::sqrt(1 - sine * sine), 0}, {0, -1, 0}, true);
    };
    EXPECT_NEAR(leaving_at(0).reflectance, std::pow(0.333 / 2.333, 2), 1e-3);
    EXPECT_NEAR(leaving_at(0.6F).refracted.x, 0.6 * 1.333, 1e-5);
    EXPECT_LT(leaving_at(0.749F).reflectance, 1);
    EXPECT_EQ(leaving_at(0.751F).reflectance, 1);
}

}  // namespace
}  // namespace warpglass::fluid
