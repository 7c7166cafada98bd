#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <span>

#include "core/input_error.hpp"
#include "io/body_array.hpp"
#include "kernels/nbody/limits.hpp"
#include "kernels/nbody/presets.hpp"
#include "scenes/nbody/kernel_cases.hpp"
#include "scenes/nbody/parameters.hpp"
#include "scenes/nbody/units.hpp"
#include "support/scene_test.hpp"

namespace warpglass {
namespace {

// Mean brightness in blocks of 10x10 pixels of the tests' 160x90 picture.
std::vector<double> blocks_of(const std::vector<uchar4>& pixels) {
    std::vector<double> blocks(16 * 9);
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        blocks[i / 1600 * 16 + i % 160 / 10] += (pixels[i].x + pixels[i].y + pixels[i].z) / 300.0;
    }
    return blocks;
}

double mean_difference(const std::vector<double>& a, const std::vector<double>& b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) sum += std::abs(a[i] - b[i]);
    return sum / static_cast<double>(a.size());
}

class GravitySceneTest : public SceneTest {
protected:
    static std::vector<double> look_at(Engine& engine) {
        engine.frame(0);
        return blocks_of(picture(engine));
    }

    static double shown_energy(Engine& engine) {
        const std::vector<Stat> shown = engine.scene().readout();
        return std::get<double>(std::ranges::find(shown, "energy", &Stat::key)->value);
    }
};

io::Bodies bodies_in(const std::string& bytes) {
    return io::is_npy(bytes) ? io::bodies_of_array(io::read_npy(bytes, unwatched()), "", unwatched())
                             : io::read_bodies(bytes, unwatched());
}

TEST_P(GravitySceneTest, TheUnitsInAHeaderChooseG) {
    const std::string rows = "\n1,0,0,0,0\n1e-6,1,0,0,6.283185307\n";
    const auto earth = open("earth.csv", "mass (Msun),x (AU),y (AU),vx (AU/yr),vy (AU/yr)" + rows);
    EXPECT_NEAR(stat<double>(*earth, "energy") / (-2e-6 * std::numbers::pi * std::numbers::pi), 1, 1e-5);
    const auto other = open("other.csv", "mass (lb),x (ft),y (ft),vx (mph),vy (mph)" + rows);
    EXPECT_EQ(other->setup().settings[nbody::keys::g], "1");
    ASSERT_EQ(warnings.size(), 2U);
    EXPECT_NE(warnings.back().find("may not suit the units"), std::string::npos);
}

TEST_P(GravitySceneTest, SpeedsAloneOnlySuggestUnits) {
    for (const nbody::NamedG& system : std::span(nbody::named_g).first(3)) {
        SCOPED_TRACE(system.name);
        // Two unit masses, each 1 from their centre, circle it at this speed under that G.
        const std::string rows = fmt::format("\n1,1,0,0,{0}\n1,-1,0,0,-{0}\n", std::sqrt(system.g) / 2);
        const auto bare = open("bare.csv", "mass,x,y,vx,vy" + rows);
        EXPECT_EQ(stat<double>(*bare, "G"), 1);
        EXPECT_NEAR(stat<double>(*bare, "potential_energy"), -0.5, 1e-6);
        ASSERT_FALSE(warnings.empty());
        EXPECT_TRUE(warnings.back().ends_with(std::string("set G=") + system.name)) << warnings.back();

        const std::string_view mass_unit = system.units.substr(0, system.units.find(' '));
        EXPECT_EQ(stat<double>(*open("part.csv", fmt::format("mass ({}),x,y,vx,vy{}", mass_unit, rows)), "G"),
                  system.g);
        EXPECT_EQ(stat<double>(*open("solar.csv", "mass (msun),x,y,vx,vy" + rows), "G"), 1);
    }
}

TEST_P(GravitySceneTest, ASavedTableKeepsItsUnits) {
    const std::string rows = "\n1,0,0,0,0,0,0\n3e-6,1,0,0,0,6.283,0\n";
    const std::string plain = "mass,x,y,z,vx,vy,vz";
    const std::string solar = "mass (msun),x (au),y (au),z (au),vx (au/yr),vy (au/yr),vz (au/yr)";
    struct Table {
        std::string header;
        std::vector<std::string> settings;
        std::string saved_start;
    };
    std::vector<Table> tables{{solar, {}, solar},
                              {plain, {}, plain},
                              {plain, {"G=2.5e+30"}, "mass (G=2.5e+30),x,"},
                              {solar, {"G=1"}, "mass (msun G=1),x (au),"},
                              {"m (lb),x (ft),y,z,vx (mph),vy,vz", {"G=3"}, "mass (lb G=3),x (ft),"}};
    for (const nbody::NamedG& system : nbody::named_g)
        tables.push_back({plain, {std::string("G=") + system.name}, "mass ("});
    for (const Table& table : tables) {
        const auto first = open("first.csv", table.header + rows, table.settings);
        const std::string saved = first->scene().export_as(".csv", unwatched());
        EXPECT_TRUE(saved.starts_with(table.saved_start)) << saved;
        const auto second = open("second.csv", saved);
        for (const char* key : {"G", "dt", "softening", "energy"})
            EXPECT_EQ(stat<double>(*second, key), stat<double>(*first, key)) << key << " of " << saved;
    }
    EXPECT_NEAR(stat<double>(*open("earth.csv", solar + rows), "energy"), -5.92e-5, 1e-7);
}

TEST_P(GravitySceneTest, ASavedArrayKeepsItsConstantsAndOtherFormatsNameThem) {
    const auto cluster = start("nbody", {"preset=plummer", "bodies=300", "softening=0.0123456789", "dt=0.00321"});
    EXPECT_EQ(stat<double>(*cluster, "G"), 1);
    cluster->frame(3);
    const std::string array = cluster->scene().export_as(".npy", unwatched());
    const auto again = open("cluster.npy", array);
    EXPECT_EQ(stat<double>(*again, "softening"), 0.0123456789);
    EXPECT_EQ(stat<double>(*again, "dt"), 0.00321);
    EXPECT_NEAR(stat<double>(*again, "energy"), stat<double>(*cluster, "energy"), 1e-6);
    EXPECT_TRUE(warnings.empty());

    const auto changed = open("cluster.npy", array, {"softening=0.5", "G=pc"});
    EXPECT_EQ(stat<double>(*changed, "softening"), 0.5);
    EXPECT_EQ(stat<double>(*open("pc.npy", changed->scene().export_as(".npy", unwatched())), "G"), 4.30091727e-3);
    changed->scene().export_as(".tipsy", unwatched());
    ASSERT_EQ(warnings.size(), 1U);
    EXPECT_TRUE(warnings.back().ends_with("--set G=pc --set dt=0.00321 --set softening=0.5")) << warnings.back();
}

TEST_P(GravitySceneTest, TheFloatTreeIsNotTakenForDoublesInSilence) {
    const char* bodies = stream().is_cuda() ? "bodies=40000" : "bodies=2500";
    const std::string cluster = start("nbody", {"preset=plummer", bodies})->scene().export_as(".npy", unwatched());
    open("cluster.npy", cluster, {"precision=double", "solver=tree"});
    open("cluster.npy", cluster);
    EXPECT_TRUE(warnings.empty());
    open("cluster.npy", cluster, {"precision=double"});
    ASSERT_EQ(warnings.size(), 1U);
    EXPECT_NE(warnings.back().find("solver=direct"), std::string::npos);
}

TEST(GravityChoices, FollowTheCardsRateInDouble) {
    using nbody::Precision;
    const auto card = [](int multiprocessors, int clock_mhz, int ratio) {
        DeviceInfo info;
        info.multiprocessors = multiprocessors;
        info.clock_mhz = clock_mhz;
        info.float_to_double_ratio = ratio;
        return info;
    };
    EXPECT_EQ(nbody::bodies_in_double_case(card(132, 1980, 2)), 262144U);  // H200
    EXPECT_EQ(nbody::bodies_in_double_case(card(114, 1755, 2)), 262144U);  // H100 PCIe
    EXPECT_EQ(nbody::bodies_in_double_case(card(28, 1777, 64)), 32768U);   // RTX 3060
    EXPECT_EQ(nbody::tree_crossover(Backend::cuda, Precision::float64, 2), 40000U);
    EXPECT_EQ(nbody::tree_crossover(Backend::cuda, Precision::float32, 64), 40000U);
    EXPECT_EQ(nbody::tree_crossover(Backend::cuda, Precision::float64, 64), 7071U);
}

TEST_P(GravitySceneTest, TheEarthInSiUnitsGoesRoundTheSunInAYear) {
    const auto engine = open(
        "sun.csv", "mass (kg),x (m),y (m),vx (m/s),vy (m/s)\n1.98847e30,0,0,0,0\n5.972e24,1.495979e11,0,0,29785\n");
    EXPECT_EQ(warnings.size(), 1U);
    const double dt = engine->setup().settings[nbody::keys::dt];
    constexpr double year = 365.256 * 86400;
    engine->frame(static_cast<int>(year / dt));
    const double angle = 2 * std::numbers::pi * stat<double>(*engine, "time") / year;
    const io::Bodies after = bodies_in(engine->scene().export_as(".csv", unwatched()));
    EXPECT_EQ(after.row(1)[0], 5.972e24);
    EXPECT_NEAR(after.row(1)[1] / 1.495979e11, std::cos(angle), 2e-3);
    EXPECT_NEAR(after.row(1)[2] / 1.495979e11, std::sin(angle), 2e-3);
    EXPECT_NEAR(stat<double>(*engine, "energy") / -2.649e33, 1, 2e-3);
}

// The place at a time after the apocentre, which lies on the x axis, about a mass of 1.
std::array<double, 2> kepler_place(double axis, double eccentricity, double time) {
    const double mean = std::numbers::pi + time / std::pow(axis, 1.5);
    double anomaly = mean;
    for (int i = 0; i < 5000; ++i) anomaly = mean + eccentricity * std::sin(anomaly);
    return {axis * (eccentricity - std::cos(anomaly)),
            -axis * std::sqrt(1 - eccentricity * eccentricity) * std::sin(anomaly)};
}

TEST_P(GravitySceneTest, PlanetsAndCometsKeepKeplersOrbitsByDefault) {
    struct System {
        double axis, eccentricity;
        int far_bodies;
    };
    for (const auto& [axis, eccentricity, far_bodies] : {System{1, 0, 19}, {17.8, 0.967, 0}, {3, 0.9, 19}}) {
        SCOPED_TRACE(eccentricity);
        const double apocentre = axis * (1 + eccentricity), period = 2 * std::numbers::pi * std::pow(axis, 1.5);
        std::string table = fmt::format("mass,x,y,vx,vy\n1,0,0,0,0\n1e-12,{},0,0,{}\n", apocentre,
                                        std::sqrt((1 - eccentricity) / apocentre));
        for (int i = 0; i < far_bodies; ++i) table += fmt::format("1e-12,0,{},{},0\n", 30 + i, 1 / std::sqrt(30 + i));
        const auto engine = open("orbits.csv", table);
        EXPECT_EQ(stat<double>(*engine, "softening"), 0);
        engine->frame(static_cast<int>(period / stat<double>(*engine, "dt")));
        const auto [x, y] = kepler_place(axis, eccentricity, stat<double>(*engine, "time"));
        const io::Bodies after = bodies_in(engine->scene().export_as(".csv", unwatched()));
        EXPECT_LT(std::hypot(after.row(1)[1] - x, after.row(1)[2] - y), 5e-3 * axis);
    }
}

TEST_P(GravitySceneTest, AClusterMovesAndLooksAlikeAtAnyScaleAndPlace) {
    const io::Bodies cluster =
        bodies_in(start("nbody", {"preset=plummer", "bodies=300"})->scene().export_as(".npy", unwatched()));
    std::vector<double> first;
    for (const double length : {1.0, 1e-6, 1e20}) {
        io::Bodies scaled{cluster.values};
        for (std::size_t i = 0; i < scaled.values.size(); i += 7) {
            for (std::size_t column = 0; column < 4; ++column) scaled.values[i + column] *= length;
            scaled.values[i + 1] += length == 1 ? 0 : 1e7 * length;
        }
        const auto engine =
            open("cluster.npy", io::write_body_array(scaled), {"renderer=stars", "columns=m,x,y,z,vx,vy,vz"});
        EXPECT_EQ(bodies_in(engine->scene().export_as(".csv", unwatched())), scaled);
        engine->frame(0);
        const std::vector<double> blocks = blocks_of(picture(*engine));
        if (first.empty()) first = blocks;
        EXPECT_GT(blocks[4 * 16 + 8], 5 * blocks[0]);
        EXPECT_LT(mean_difference(blocks, first), 0.5);

        engine->frame(50);
        EXPECT_GT(stat<double>(*engine, "time") / length, 0.2);
        EXPECT_NEAR(stat<double>(*engine, "energy") / length, -0.25, 0.05);
        EXPECT_LT(std::abs(stat<double>(*engine, "energy_drift")), 1e-3);
    }
    EXPECT_TRUE(warnings.empty());
    EXPECT_THROW(start("nbody", {"preset=file"}), InputError);
}

TEST_P(GravitySceneTest, FilesWithNoSizeMassOrMotionStillRun) {
    for (const char* row : {"3 1e9 0 0 0 0.1 0\n", "0 0 0 0 0 0 0\n"}) {
        for (const int count : {1, 3, 40}) {
            std::string table;
            for (int i = 0; i < count; ++i) table += row;
            const auto engine = open("bodies.txt", table);
            engine->frame(5);
            EXPECT_TRUE(std::isfinite(stat<double>(*engine, "energy")));
            EXPECT_EQ(bodies_in(engine->scene().export_as(".tipsy", unwatched())).row(0)[1], bodies_in(row).row(0)[1]);
        }
    }
}

ON_BOTH_BACKENDS(GravitySceneTest);

TEST_P(GravitySceneTest, FigureEightRepeatsAfterAThousandOfItsOwnSteps) {
    const auto engine = start("nbody", {"preset=figure-eight", "precision=double"});
    engine->frame(1000);
    EXPECT_EQ(stat<std::int64_t>(*engine, "bodies"), 3);
    EXPECT_EQ(stat<double>(*engine, "total_mass"), 3);
    EXPECT_NEAR(stat<double>(*engine, "time"), nbody::figure_eight_period, 1e-9);
    EXPECT_NEAR(stat<double>(*engine, "energy"), -1.28714199, 1e-6);
    const std::vector<double> first = look_at(*engine);
    engine->frame(160);
    EXPECT_GT(mean_difference(look_at(*engine), first), 1);
    engine->frame(840);
    EXPECT_LT(mean_difference(look_at(*engine), first), 0.1);
}

TEST_P(GravitySceneTest, GalaxiesKeepTheirEnergyAndShowItLate) {
    const auto engine = start("nbody", {"bodies=3000", "solver=tree"});
    const double first = shown_energy(*engine);
    engine->frame(100);
    shown_energy(*engine);
    engine->finish();
    EXPECT_NE(shown_energy(*engine), first);
    EXPECT_EQ(shown_energy(*engine), stat<double>(*engine, "energy"));
    EXPECT_LT(std::abs(stat<double>(*engine, "energy_drift")), 2e-3);
}

TEST_P(GravitySceneTest, BothRenderersShowTheSameGalaxies) {
    const auto engine = start("nbody", {"bodies=8000", "renderer=stars"});
    engine->scene().pointer({.motion = {10, 10}, .picture = {160, 90}, .left = true});
    const std::vector<double> stars = look_at(*engine);
    EXPECT_FALSE(engine->scene().outputs()[0].resource->is_image());
    set(*engine, "renderer", "splat");
    const std::vector<double> splats = look_at(*engine);
    EXPECT_TRUE(engine->scene().outputs()[0].resource->is_image());
    EXPECT_GT(std::ranges::max(splats), 100);
    EXPECT_LT(mean_difference(stars, splats), 6);

    engine->scene().pointer({.motion = {40, 0}, .picture = {160, 90}, .right = true});
    EXPECT_GT(mean_difference(look_at(*engine), splats), 12);
}

TEST_P(GravitySceneTest, TheSolverChangesWithoutARestart) {
    const auto engine = start("nbody", {"preset=plummer", "bodies=1000"});
    EXPECT_EQ(stat<std::string>(*engine, "solver"), "direct");
    engine->frame(4);
    set(*engine, "solver", "tree");
    set(*engine, "softening", "0.2");
    engine->frame(4);
    EXPECT_EQ(stat<std::string>(*engine, "solver"), "tree");
    EXPECT_NEAR(stat<double>(*engine, "time"), 0.04, 1e-12);
    EXPECT_LT(std::abs(stat<double>(*engine, "energy_drift")), 1e-3);
}

TEST_P(GravitySceneTest, AnyNumberOfBodiesRunsButTooManyForDirectSums) {
    for (const int bodies : {1, 2, 3, 5, 17}) {
        const auto engine = start("nbody", {"bodies=" + std::to_string(bodies)});
        engine->frame(2);
        EXPECT_EQ(stat<std::int64_t>(*engine, "bodies"), bodies);
        EXPECT_TRUE(std::isfinite(stat<double>(*engine, "energy")));
    }
    EXPECT_THROW(start("nbody", {"bodies=60000000", "solver=direct"}), InputError);
}

}  // namespace
}  // namespace warpglass
