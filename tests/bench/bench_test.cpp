#include <gmock/gmock-matchers.h>

#include <numeric>
#include <set>

#include "bench/charts.hpp"
#include "bench/export.hpp"
#include "bench/runner.hpp"
#include "bench/statistics.hpp"
#include "bench/workloads.hpp"
#include "support/gl_test.hpp"

namespace warpglass::bench {
namespace {

using testing::HasSubstr;

Row image_row(int side, const char* mode, double ms) {
    return {.suite = "transport",
            .name = "image-" + std::to_string(side) + "x" + std::to_string(side),
            .backend = "cuda",
            .mode = mode,
            .ms = ms,
            .noise = 0.01,
            .bytes = 4.0 * side * side};
}

Report report_of(std::vector<Row> rows) {
    Report report;
    report.rows = std::move(rows);
    return report;
}

Report run_to_the_end(std::vector<Variant> variants) {
    Runner runner({"cpu", {{"transport", "case", "frames/s", 1, 0, std::move(variants)}}, {3, 3, 0, 0}});
    while (!runner.done()) runner.advance();
    return runner.report();
}

TEST(Statistics, MatchTheirDefinitions) {
    std::vector<double> hundred(100);
    std::iota(hundred.rbegin(), hundred.rend(), 1);
    EXPECT_EQ(median(hundred), 50.5);
    EXPECT_EQ(median({3, 1, 900}), 3);
    EXPECT_EQ(percentile(hundred, 0.99), 99);
    // Tables give ranks 40 and 61 as the median's 95% interval for 100 samples.
    EXPECT_DOUBLE_EQ(noise(hundred), (61 - 40) / 2.0 / 50.5);
    EXPECT_EQ(noise({2}), 0);
}

TEST(Charts, FindTheCrossoverAndPassOverTheTextbookAndNearTies) {
    const Report report =
        report_of({image_row(100, "ring", 1), image_row(100, "surface", 2), image_row(100, "textbook", 0.1),
                   image_row(400, "ring", 4), image_row(400, "surface", 2), image_row(400, "interop", 1.99),
                   image_row(800, "ring", 16), image_row(800, "surface", 2), image_row(800, "interop", 2.1)});
    const std::vector<SizeChart> charts = size_charts(report);
    ASSERT_EQ(charts.at(0).crossovers.size(), 1U);
    EXPECT_NEAR(charts[0].crossovers[0].bytes, 4.0 * 200 * 200, 1);
    EXPECT_EQ(advice(report), "On this machine, for images use ring, then surface or interop (a tie) from 400x400 up.");
}

Row noisy(Row row, double noise) {
    row.noise = noise;
    return row;
}

Row scene_row(const char* mode, double ms, double noise) {
    return {.suite = "scenes",
            .name = "ocean",
            .backend = "cuda",
            .mode = mode,
            .ms = ms,
            .noise = noise,
            .rate = 1e3 / ms};
}

TEST(Charts, NameNoCrossoverAmongIntervalsThatOverlap) {
    const Report report = report_of({noisy(image_row(100, "ring", 1), 0.2), noisy(image_row(100, "copy", 1.3), 0.2),
                                     noisy(image_row(400, "ring", 5), 0.2), noisy(image_row(400, "copy", 4), 0.2)});
    EXPECT_TRUE(size_charts(report).at(0).crossovers.empty());
    EXPECT_EQ(advice(report), "On this machine, the modes tie for images.");
}

TEST(Charts, AdviseTheModeThatIsNeverClearlySlower) {
    EXPECT_EQ(advice(report_of({image_row(100, "ring", 1), image_row(100, "copy", 2), image_row(400, "ring", 4.05),
                                image_row(400, "copy", 4)})),
              "On this machine, for images use ring.");
}

TEST(Charts, AdviseNoModeWhereMostSizesAreTies) {
    std::vector<Row> rows;
    for (int side = 100; side <= 700; side += 100)
        rows.insert(rows.end(), {image_row(side, "ring", 2), image_row(side, "copy", side == 300 ? 1 : 2)});
    EXPECT_EQ(advice(report_of(rows)), "On this machine, the modes tie for images, except that copy wins at 300x300.");
    rows.back().ms = 3;
    EXPECT_EQ(advice(report_of(rows)),
              "On this machine, the modes tie for images, except that copy wins at 300x300 and ring wins at 700x700.");
}

TEST(Charts, CopeWithModesThatAreMissingAtSomeSizes) {
    const Report report = report_of({image_row(50, "copy", 1), image_row(100, "ring", 1), image_row(100, "surface", 2),
                                     image_row(400, "surface", 2)});
    EXPECT_EQ(advice(report), "On this machine, for images use ring, then surface from 400x400 up.");
    EXPECT_EQ(advice(report_of({image_row(100, "textbook", 1)})), "");
}

TEST(Charts, HaveAScaleEvenIfAllTimesAreAlike) {
    for (const double ms : {0.49, 2.2, 3.2, 7.0, 14.0}) {
        const Report report = report_of({image_row(256, "copy", ms), image_row(256, "ring", ms),
                                         image_row(512, "copy", ms), image_row(512, "ring", ms)});
        const LineChart chart = size_charts(report).at(0).lay_out({900, 380}, 15);
        const auto is_time = [](const LineChart::Label& label) { return label.words.ends_with(" ms"); };
        EXPECT_GE(std::ranges::count_if(chart.labels, is_time), 2) << ms;
    }
}

TEST(Charts, KeepASpikeAmongManyPointsAndLeaveAGapForNaN) {
    std::vector<glm::dvec2> points;
    points.reserve(100'000);
    for (int x = 0; x < 100'000; ++x) points.emplace_back(x, x == 12'345 ? 1 : x / 10'000 == 5 ? NAN : 0);
    LineChart chart({0, 0, 100, 50}, 16, {{0, 100'000}}, {{0, 1}});
    chart.add_curve(points, 0);
    EXPECT_LT(chart.lines.size(), 200U);
    EXPECT_TRUE(std::ranges::any_of(chart.lines, [](const auto& line) { return line.from.y == 0; }));
    EXPECT_TRUE(std::ranges::none_of(chart.lines, [](const auto& line) { return line.from.x < 55 && line.to.x > 55; }));
}

TEST(Rankings, CallATieATie) {
    const Report report =
        report_of({scene_row("copy", 6.54, 0.03), scene_row("ring", 2.18, 0.03), scene_row("surface", 2.19, 0.03)});
    EXPECT_EQ(advice(report),
              "On this machine, ocean runs fastest in ring and surface (a tie), 3.0 times as fast as in copy.");
    const Ranking ranking = scene_rankings(report).at(0);
    EXPECT_EQ(ranking.caption(report.rows[1]), "459 FPS · 2.18 ± 0.07 ms · tied");
    EXPECT_EQ(ranking.caption(report.rows[0]), "153 FPS · 6.54 ± 0.20 ms");
}

TEST(Rankings, NameAWinnerOnlyBeyondTheNoise) {
    const auto advice_at = [](double noise) {
        return advice(report_of({scene_row("ring", 2, noise), scene_row("copy", 2.4, noise)}));
    };
    EXPECT_EQ(advice_at(0.1), "On this machine, the modes tie for ocean.");
    EXPECT_EQ(advice_at(0.05), "On this machine, ocean runs fastest in ring, 1.2 times as fast as in copy.");
}

TEST(Rankings, DrawIntervalsAndStagesOnOneScale) {
    Report report = report_of({scene_row("ring", 2, 0.1)});
    report.rows[0].stages = StageTimes{{1, 0, 0, 3}};
    EXPECT_EQ(scene_rankings(report).at(0).stages, (std::vector{Stage::step, Stage::transfer}));
    EXPECT_THAT(to_html(report), HasSubstr(R"(class="interval" style="left:45.00%;width:10.00%")"));
    EXPECT_THAT(to_html(report), testing::ContainsRegex(R"(width:75.00%;background:#.{6}" title="transfer 3.000 ms)"));
}

TEST(Charts, GiveEachModeAndStageAColourOfItsOwn) {
    std::set<std::uint32_t> colours{colour_of_mode("textbook")};
    for (const Mode mode : all_modes) colours.insert(colour_of_mode(name_of(mode)));
    for (const Stage stage : all_stages) colours.insert(colour_of_stage(stage));
    EXPECT_EQ(colours.size(), 1 + all_modes.size() + all_stages.size());
}

TEST(Report, NamesTheLimitThatBoundsARow) {
    const Limits limits{.copy_gb_per_s = 1000, .bus_gb_per_s = 10, .round_trip_ms = 0.25};
    Row ring = image_row(1000, "ring", 0.8);
    Row surface = image_row(1000, "surface", 1);
    relate_to_limits(ring, limits);
    relate_to_limits(surface, limits);
    EXPECT_EQ(ring.limit, "bus");
    EXPECT_DOUBLE_EQ(ring.limit_share, 0.5);
    EXPECT_EQ(surface.limit, "round trip");
    EXPECT_DOUBLE_EQ(surface.limit_share, 0.25);
}

TEST(Report, MarksOnlyChangesBeyondTheNoise) {
    Report report = report_of({image_row(1, "ring", 1.2), image_row(1, "copy", 1.2), image_row(2, "ring", 1)});
    report.rows[1].noise = 0.3;
    compare(report, {image_row(1, "ring", 1), image_row(1, "copy", 1)});
    EXPECT_TRUE(report.rows[0].change_is_real);
    EXPECT_FALSE(report.rows[1].change_is_real);
    EXPECT_FALSE(report.rows[2].change);
}

TEST(Export, KeepsTextAsText) {
    Report report =
        report_of({{.suite = "scenes", .name = "=<b>,\"x\"", .backend = "cpu", .mode = "copy", .ms = 2, .rate = 500}});
    report.machine = {{"device", "<script>"}};
    EXPECT_THAT(to_csv(report), HasSubstr("\nscenes,\"'=<b>,\"\"x\"\"\",cpu,copy,2.0,"));
    EXPECT_THAT(to_html(report), testing::Not(testing::ContainsRegex("<b>|<script|http")));
    EXPECT_THAT(to_html(report), HasSubstr("&#60;script&#62;"));
}

TEST(Runner, TakesTurnsAndGivesAFailedCheckNoRow) {
    struct Logged : Workload {
        Logged(std::string& log, char letter) : log(log), letter(letter) {}
        std::string check() override { return letter == 'x' ? throw Error("wrong pixels") : "fine"; }
        void run() override {
            if (!log.ends_with(letter)) log += letter;
        }
        void finish() override {}
        std::string& log;
        char letter;
    };
    std::string log;
    std::vector<Variant> variants;
    for (const char letter : {'a', 'x', 'b'}) {
        variants.push_back({{letter}, [&log, letter] { return std::make_unique<Logged>(log, letter); }});
    }
    const Report report = run_to_the_end(variants);
    EXPECT_EQ(log, "abababab");  // a warm-up and three samples each
    EXPECT_EQ(report.rows.size(), 2U);
    EXPECT_TRUE(report.skipped.at(0).failed);
    EXPECT_EQ(report.skipped.at(0).reason, "wrong pixels");
}

using Transport = GlTest;

TEST_F(Transport, AModeThatWouldFallBackGetsNoRow) {
    const Payload payload = Payload::vertices(100);
    const Report report = run_to_the_end(
        {transport_variant(Device(), Mode::interop, payload), transport_variant(Device(), Mode::ring, payload)});
    ASSERT_EQ(report.rows.size(), 1U);
    EXPECT_EQ(report.rows[0].mode, "ring");
    EXPECT_TRUE(report.rows[0].stages);
    EXPECT_THAT(report.skipped.at(0).reason, HasSubstr("interop is not available"));
    EXPECT_THROW(check_test_pattern(payload, 1, std::vector<std::byte>(payload.bytes())), Error);
}

}  // namespace
}  // namespace warpglass::bench
