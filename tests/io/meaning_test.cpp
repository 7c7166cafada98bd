#include <gmock/gmock-matchers.h>
#include <gtest/gtest.h>

#include <numbers>
#include <random>

#include "core/input_error.hpp"
#include "io/figure_table.hpp"
#include "io/polygon.hpp"
#include "platform/numbered_files.hpp"
#include "support/scratch_folder.hpp"

namespace warpglass::io {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(NumberedFiles, FollowTheirTimesAndDates) {
    using Names = std::vector<std::string>;
    for (const Names& names :
         {Names{"u_t0.05.npy", "u_t0.1.npy", "u_t0.15.npy", "u_t1.npy", "u_t1.5.npy", "u_t10.0.npy"},
          {"u_-2.npy", "u_-0.5.npy", "u_0.npy", "u_1e-05.npy", "u_0.0001.npy", "u_2.5e+02.npy"},
          {"t-1.5.npy", "t-0.5.npy", "t0.25.npy"},
          {"run-0.5.npy", "run-1.25.npy", "run-2.npy"},
          {"v1.9.npy", "v1.10.npy", "v1.11.npy"},
          {"a2_2020-11-30.nc", "a2_2020-12-01.nc", "a2_2021-01-01.nc"},
          {"2020-12-31T23_59.h5", "2021-01-01T00_00.h5", "2021-01-01T06_00.h5"},
          {"s_20201130_1800.tif", "s_20201201_0000.tif", "s_20201201_0600.tif"},
          {"h0.0001-12.nc", "h0.0002-01.nc", "h0.0002-02.nc"},
          {"m_2020_366.tif", "m_2021_001.tif", "m_2021_002.tif"}}) {
        const ScratchFolder folder;
        for (const std::string& name : names) folder.write(name, "");
        for (const std::string& name : names) {
            const platform::NumberedSeries series = platform::numbered_siblings(folder / name, {});
            Names found;
            for (const std::filesystem::path& path : series.paths) found.push_back(path.filename());
            EXPECT_EQ(found, names) << name;
            EXPECT_EQ(series.alike_files, 0U) << name;
        }
    }
}

TEST(NumberedFiles, CountThoseThatDifferInASecondNumber) {
    const ScratchFolder folder;
    for (const char* name : {"29-11-2020.npy", "30-11-2020.npy", "01-12-2020.npy", "other1.npy"})
        folder.write(name, "");
    const platform::NumberedSeries series = platform::numbered_siblings(folder / "29-11-2020.npy", {});
    EXPECT_EQ(series.paths.size(), 2U);
    EXPECT_EQ(series.alike_files, 1U);
}

TEST(Polygons, TrianglesCoverAStarOnceInEitherWinding) {
    std::mt19937 random(6);
    for (int count = 4; count < 60; ++count) {
        const double sense = count % 2 == 0 ? 1 : -1;
        std::vector<std::array<double, 3>> corners(count);
        for (int i = 0; i < count; ++i) {
            const double angle = sense * 2 * std::numbers::pi * i / count, radius = 1.0 + random() % 9;
            corners[i] = {radius * std::cos(angle), radius * std::sin(angle), 0.5 * radius * std::cos(angle)};
        }
        const auto cross = [&](std::size_t a, std::size_t b) {
            return sense * (corners[a][0] * corners[b][1] - corners[a][1] * corners[b][0]);
        };
        double outline = 0, covered = 0;
        for (int i = 0; i < count; ++i) outline += cross(i, (i + 1) % count);
        std::vector<std::size_t> triangles;
        triangulate(corners, triangles);
        ASSERT_EQ(std::ssize(triangles), 3 * (count - 2));
        for (const std::size_t* at = triangles.data(); at < triangles.data() + triangles.size(); at += 3)
            covered += std::abs(cross(at[0], at[1]) + cross(at[1], at[2]) + cross(at[2], at[0]));
        EXPECT_NEAR(covered, outline, 1e-9) << count;
    }
}

TEST(FigureTables, LieOverTheirStepsAndNameWhatTheyLeaveOut) {
    const auto read = [](const std::string& text) { return read_figure_table(text, {}, unwatched()); };
    const auto refusal = [&](const std::string& text) -> std::string {
        try {
            return read(text).name;
        } catch (const InputError& error) {
            return error.what();
        }
    };
    EXPECT_THAT(read("step,energy\n10,1\n20,\n40,3\n").steps, ElementsAre(10, 40));
    for (const char* cell : {"\"1,234\"", "\"1,234.5\"", "1 234", "1'234"}) {
        const Dataset dataset = read(std::string("step,count,loss\n1,999,0.5\n2,") + cell + ",0.25\n");
        EXPECT_EQ(dataset.name, "loss");
        EXPECT_THAT(dataset.notices, Contains(HasSubstr("'count' is left out: line 3"))) << cell;
    }
    EXPECT_EQ(read("step;loss\n1;1,234\n2;1,125\n").name, "loss");
    EXPECT_THAT(refusal("step;loss\n1.000;0,5\n2.000;1\n"), HasSubstr("steps cannot be read: line 2"));
    std::string wide = "step";
    for (int column = 0; column < 4096; ++column) wide += ",a";
    EXPECT_THAT(refusal(wide + "\n1,2\n"), HasSubstr("limit of 4096 columns"));
}

}  // namespace
}  // namespace warpglass::io
