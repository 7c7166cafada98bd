#include <omp.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/input_error.hpp"
#include "core/random.hpp"
#include "kernels/nbody/accuracy.hpp"
#include "kernels/nbody/expansion.hpp"
#include "kernels/nbody/hilbert.hpp"
#include "kernels/nbody/limits.hpp"
#include "kernels/nbody/presets.hpp"
#include "support/backend_test.hpp"

namespace warpglass::nbody {
namespace {

double distance(const Vector& a, const Vector& b) {
    return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

double plain_potential_energy(const std::vector<Body>& bodies, double softening) {
    double energy = 0;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            const double apart = std::hypot(distance(bodies[i].position, bodies[j].position), softening);
            if (apart > 0) energy -= bodies[i].mass * bodies[j].mass / apart;
        }
    }
    return energy;
}

class GravityTest : public BackendTest {
protected:
    std::unique_ptr<Simulation> start(const std::vector<Body>& bodies, const Gravity& gravity,
                                      Precision precision = Precision::float32) const {
        return Simulation::create(stream(), bodies, precision, gravity);
    }

    ForceErrors errors(const std::vector<Body>& bodies, const Gravity& gravity,
                       Precision precision = Precision::float32) const {
        const auto simulation = start(bodies, gravity, precision);
        simulation->step(1e-7);
        return measure_force_errors(simulation->snapshot(), gravity.softening, 301);
    }

    void expect_accurate_tree(const std::vector<Body>& bodies, double softening = 0) const {
        const ForceErrors found = errors(bodies, {Method::tree, softening});
        EXPECT_LE(found.median, 1e-3);
        EXPECT_LE(found.percentile_99, 6e-3);
        EXPECT_LE(found.worst, 5e-2);
    }

    std::size_t many() const { return stream().is_cuda() ? 300007 : 20011; }
};

ON_BOTH_BACKENDS(GravityTest);

TEST_P(GravityTest, DirectSumsMatchPlainOnesAtAwkwardSizes) {
    std::vector<std::size_t> sizes{1, 2, 31, 33, 129, 512, 513, 1537, 2500};
    // Large tiles, an odd and an even number of them, and more than one launch.
    if (stream().is_cuda()) sizes.insert(sizes.end(), {60001, 131073, 220999});
    for (const std::size_t size : sizes) {
        const std::vector<Body> bodies = uniform_cube(size, size).bodies;
        const double softening = size % 2 == 0 ? 0.05 : 0;
        EXPECT_LE(errors(bodies, {Method::direct, softening}).worst, 5e-5) << size;
        EXPECT_LE(errors(bodies, {Method::direct, softening}, Precision::float64).worst, 1e-12) << size;
    }
}

// A Hernquist sphere, far from the origin, with masses over three decades.
std::vector<Body> cuspy_sphere(std::size_t count) {
    std::vector<Body> bodies = plummer_sphere(count, 8).bodies;
    for (std::size_t i = 0; i < count; ++i) {
        const double root = std::sqrt(0.99 * random_unit(1, i) + 1e-7);
        const double stretch = root / (1 - root) / distance(bodies[i].position, {});
        for (double& coordinate : bodies[i].position) coordinate = coordinate * stretch + 3;
        bodies[i].mass *= std::pow(1000, random_unit(2, i)) / 145;
    }
    return bodies;
}

TEST_P(GravityTest, DirectSumsAreExactAndRepeatableOnACuspySphereInAnyUnits) {
    for (const auto& [length, mass, softening] :
         {std::tuple{1.0, 1.0, 0.0}, {1.0, 1.0, 0.01}, {1e8, 1e15, 0.0}, {1e-3, 1e-8, 1e-5}}) {
        SCOPED_TRACE(length);
        std::vector<Body> bodies = cuspy_sphere(stream().is_cuda() ? 262144 : 4000);
        for (Body& body : bodies) {
            body.mass *= mass;
            for (double& coordinate : body.position) coordinate *= length;
        }
        const Snapshot snapshot = start(bodies, {Method::direct, softening})->snapshot();
        const ForceErrors found = measure_force_errors(snapshot, softening, 301);
        EXPECT_LE(found.median, 1e-6);
        EXPECT_LE(found.percentile_99, 1e-5);
        EXPECT_TRUE(start(bodies, {Method::direct, softening})->snapshot().accelerations == snapshot.accelerations);
    }
}

TEST_P(GravityTest, DirectSumsStayExactWhereOneBodyOrOneClumpHasMostOfTheMass) {
    const std::size_t count = stream().is_cuda() ? 200000 : 10000;
    std::vector<Body> with_star = plummer_sphere(count, 9).bodies, with_clump = with_star;
    with_star[7].mass = 1000;
    for (std::size_t i = 0; i < count; ++i) {
        if (i % 5 != 0) with_clump[i].position = {0.5, 0.25, 0};
    }
    for (const std::vector<Body>* bodies : {&with_star, &with_clump}) {
        // The sample is every fifth body or a multiple of that, which leaves the clump's own out.
        const ForceErrors found = measure_force_errors(start(*bodies, {Method::direct, 0.001})->snapshot(), 0.001, 200);
        EXPECT_LE(found.median, 2e-6);
        EXPECT_LE(found.percentile_99, 2e-5);
    }
}

TEST_P(GravityTest, TheDirectEnergyStaysExactWhereOneClumpHasMostOfTheMass) {
    std::vector<Body> bodies = plummer_sphere(3000, 9).bodies;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        if (i % 5 != 0) bodies[i].position = {0.5, 0.25, 0};
    }
    const double found = start(bodies, {Method::direct, 0.003})->energy().potential;
    EXPECT_NEAR(found / plain_potential_energy(bodies, 0.003), 1, 1e-6);
}

TEST_P(GravityTest, TreeIsAccurateAtAwkwardSizes) {
    for (const std::size_t size : {1, 2, 8, 9, 32, 33, 65, 1000}) {
        SCOPED_TRACE(size);
        expect_accurate_tree(uniform_cube(size, size).bodies);
    }
}

TEST_P(GravityTest, TreeIsAccurateOnEvenAndClusteredBodies) {
    expect_accurate_tree(uniform_cube(many(), 1).bodies);
    expect_accurate_tree(plummer_sphere(many(), 2).bodies);
    expect_accurate_tree(colliding_galaxies(many(), 3).bodies, 0.06);
}

TEST_P(GravityTest, TreeIsAccurateWithAFarOutlier) {
    for (const double far : {1e3, 1e9, max_magnitude}) {
        SCOPED_TRACE(far);
        std::vector<Body> bodies = plummer_sphere(many(), 4).bodies;
        bodies[0].position = {far, -far / 3, 1};
        const ForceErrors found = errors(bodies, {Method::tree});
        EXPECT_LE(found.median, 1e-3);
        EXPECT_LE(found.percentile_99, 6e-3);
    }
}

TEST_P(GravityTest, TreeIsAccurateWithCoincidentBodies) {
    std::vector<Body> bodies = uniform_cube(many(), 5).bodies;
    for (std::size_t i = 0; i < bodies.size(); i += 3) bodies[i].position = {0.25, 0.5, -0.125};
    const ForceErrors found = measure_force_errors(start(bodies, {Method::tree})->snapshot(), 0, 301);
    EXPECT_LE(found.median, 1e-3);
    EXPECT_LE(found.percentile_99, 6e-3);
    expect_accurate_tree(bodies, 0.01);
}

TEST_P(GravityTest, TreeIsAccurateInAnyUnits) {
    for (const auto& [length, mass] : {std::pair{1e11, 1e17}, {1e11, 1.0}, {1e-5, 1e-8}}) {
        SCOPED_TRACE(length);
        std::vector<Body> bodies = uniform_cube(3000, 13).bodies;
        for (Body& body : bodies) {
            body.mass *= mass;
            for (double& coordinate : body.position) coordinate *= length;
        }
        expect_accurate_tree(bodies);
    }
}

TEST_P(GravityTest, BodiesAllInOnePlaceStayThere) {
    const std::vector<Body> bodies(3000, {1, {1, 2, 3}, {}});
    for (const Method method : {Method::direct, Method::tree}) {
        const auto simulation = start(bodies, {method});
        simulation->step(0.1);
        EXPECT_EQ(simulation->snapshot().bodies, bodies);
        EXPECT_EQ(simulation->energy().total(), 0);
    }
}

TEST_P(GravityTest, MasslessBodiesFeelGravityAndExertNone) {
    std::vector<Body> bodies = uniform_cube(2000, 6).bodies;
    for (Body& body : bodies) body.mass = 0;
    bodies[7].mass = 1;
    for (const Method method : {Method::direct, Method::tree}) EXPECT_LE(errors(bodies, {method}).worst, 1e-4);
}

TEST_P(GravityTest, SmallerThetaIsMoreExact) {
    const std::vector<Body> bodies = plummer_sphere(many(), 7).bodies;
    const double loose = errors(bodies, {Method::tree, 0, 1.0}, Precision::float64).median;
    EXPECT_LT(errors(bodies, {Method::tree, 0, 0.3}, Precision::float64).median, loose / 10);
}

TEST_P(GravityTest, PotentialEnergyMatchesAPlainSum) {
    std::vector<Body> bodies = uniform_cube(1500, 8).bodies;
    std::fill_n(bodies.begin(), 100, bodies[0]);
    for (const double softening : {0.0, 0.02}) {
        const double expected = plain_potential_energy(bodies, softening);
        EXPECT_NEAR(start(bodies, {Method::direct, softening}, Precision::float64)->energy().potential, expected,
                    1e-12);
        EXPECT_NEAR(start(bodies, {Method::direct, softening})->energy().potential, expected, 1e-5);
        EXPECT_NEAR(start(bodies, {Method::tree, softening})->energy().potential, expected, 2e-4);
    }
}

TEST_P(GravityTest, FigureEightClosesAfterOnePeriod) {
    const std::vector<Body> bodies = figure_eight().bodies;
    for (const Precision precision : {Precision::float32, Precision::float64}) {
        const auto simulation = start(bodies, {}, precision);
        EXPECT_NEAR(simulation->energy().total(), -1.28714199, 1e-6);
        for (int step = 0; step < 1000; ++step) simulation->step(figure_eight_period / 1000);
        const Snapshot end = simulation->snapshot();
        for (int i = 0; i < 3; ++i) EXPECT_LT(distance(end.bodies[i].position, bodies[i].position), 1.5e-4);
        EXPECT_NEAR(simulation->energy().total(), -1.28714199, 1e-5);
    }
}

TEST_P(GravityTest, LeapfrogRetracesItsSteps) {
    const std::vector<Body> bodies = plummer_sphere(200, 9).bodies;
    const auto simulation = start(bodies, {Method::direct, 0.05}, Precision::float64);
    for (const double dt : {0.01, -0.01}) {
        for (int step = 0; step < 50; ++step) simulation->step(dt);
    }
    const Snapshot end = simulation->snapshot();
    for (std::size_t i = 0; i < bodies.size(); ++i)
        EXPECT_LT(distance(end.bodies[i].position, bodies[i].position), 1e-11);
}

TEST_P(GravityTest, PlummerSphereHasItsPublishedEnergyAndSize) {
    const std::vector<Body> bodies = plummer_sphere(many(), 10).bodies;
    const Energy energy = start(bodies, {})->energy();
    EXPECT_NEAR(energy.kinetic, 0.25, 0.006);
    EXPECT_NEAR(energy.potential, -0.5, 0.01);
    const auto inside =
        std::ranges::count_if(bodies, [](const Body& body) { return distance(body.position, {}) < 0.76857; });
    EXPECT_NEAR(static_cast<double>(inside) / static_cast<double>(bodies.size()), 0.5, 0.012);
}

TEST_P(GravityTest, SameBitsInEveryRunAtAnyThreadCountAndAcrossASnapshot) {
    const int threads = omp_get_max_threads();
    for (const Method method : {Method::direct, Method::tree}) {
        const std::size_t count = many() / 4;
        const auto first = start(colliding_galaxies(count, 11).bodies, {method, 0.06});
        first->step(0.02);
        const Snapshot halfway = first->snapshot();
        first->energy();
        first->step(0.02);

        omp_set_num_threads(3);
        const auto second = start(colliding_galaxies(count, 11).bodies, {method, 0.06});
        second->step(0.02);
        EXPECT_TRUE(second->snapshot().bodies == halfway.bodies);
        const auto resumed = start(uniform_cube(count, 1).bodies, {method, 0.06});
        resumed->restore(halfway);
        resumed->step(0.02);
        EXPECT_TRUE(resumed->snapshot().bodies == first->snapshot().bodies);
        EXPECT_EQ(resumed->energy().total(), first->energy().total());
        omp_set_num_threads(threads);
    }
}

TEST_P(GravityTest, TreeSurvivesBodiesFlungToInfinity) {
    const auto simulation = start(plummer_sphere(500, 12).bodies, {Method::tree});
    for (int step = 0; step < 3; ++step) simulation->step(1e30);
    EXPECT_FALSE(std::isfinite(simulation->energy().total()));
}

TEST_P(GravityTest, BadBodiesAreRefusedWithTheCause) {
    const auto expect_refusal = [](const std::function<void()>& call, const char* cause) {
        try {
            call();
            ADD_FAILURE() << "accepted: " << cause;
        } catch (const InputError& error) {
            EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
        }
    };
    expect_refusal([&] { start({}, {}); }, "there are 0 bodies");
    expect_refusal([&] { start({{1}, {-1}}, {}); }, "body 2 has mass -1");
    expect_refusal([&] { start({{1, {0, NAN, 0}}}, {}); }, "body 1 has a position or velocity");
    expect_refusal([&] { start({{1}}, {})->restore({}); }, "does not hold 1 bodies");
    expect_refusal([&] { require_count(GetParam(), max_bodies, Method::direct); }, "use solver=tree");
}

TEST(Expansion, IsWrongByNoMoreThanItsFirstMissingTerm) {
    const Sphere group{{3, -2, 1}, 0.5F};
    std::size_t draws = 0;
    const auto direction = [&] {
        const auto part = [&] { return random_unit(7, draws++) - 0.5F; };
        return normalize({part(), part(), part()});
    };
    for (int trial = 0; trial < 200; ++trial) {
        const float softening = trial % 2 == 0 ? 0 : 3;
        const Vec3 body = group.centre + direction() * group.radius;
        Expansion series;
        Vector pull{};
        double depth = 0, bound = 0;
        for (const float mass : {1.0F, 2.5F}) {
            const Vec3 place = group.centre + direction() * (5 * mass);
            const Expansion::Source source({place.x, place.y, place.z, mass}, group, softening * softening);
            series.add(source);
            bound += 4.6 * source.pull * std::pow(source.ratio, 3);
            const Vector offset{place.x - body.x, place.y - body.y, place.z - body.z};
            const double apart = std::hypot(distance(offset, {}), softening);
            for (int axis = 0; axis < 3; ++axis) pull.at(axis) += mass * offset.at(axis) / std::pow(apart, 3);
            depth += mass / apart;
        }
        const Point<float> found = series.at({body.x, body.y, body.z, 1}, group);
        ASSERT_LT(distance({found.x, found.y, found.z}, pull), bound);
        ASSERT_NEAR(found.w, depth, bound * group.radius / 4);
    }
}

TEST(HilbertCurve, VisitsEveryCellOnceAndNeverJumps) {
    constexpr int shift = key_levels - 3;
    std::vector<Vector> path(512, {-9, -9, -9});
    for (std::uint32_t i = 0; i < 512; ++i) {
        const std::array<std::uint32_t, 3> at{i & 7, i >> 3 & 7, i >> 6};
        path.at(hilbert_key(at[0] << shift, at[1] << shift, at[2] << shift) >> 3 * shift) = {1.0 * at[0], 1.0 * at[1],
                                                                                             1.0 * at[2]};
    }
    for (std::size_t i = 1; i < path.size(); ++i) EXPECT_EQ(distance(path[i - 1], path[i]), 1) << i;
}

}  // namespace
}  // namespace warpglass::nbody
