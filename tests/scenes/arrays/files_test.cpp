// Files in the scene of arrays: side by side, in groups, along one timeline, and as many as there may be.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "io/npy.hpp"
#include "opening/saving.hpp"
#include "scenes/arrays/scene.hpp"
#include "support/scene_test.hpp"
#include "support/scratch_folder.hpp"

namespace warpglass {
namespace {

class ArrayFiles : public SceneTest {
protected:
    using Texts = std::vector<std::string>;

    void TearDown() override { engine.reset(); }

    static std::vector<float> ramp(std::size_t count, float first = 0) {
        std::vector<float> values(count);
        std::iota(values.begin(), values.end(), first);
        return values;
    }

    std::filesystem::path write(const std::string& name, const std::vector<std::size_t>& shape,
                                const std::vector<float>& values) {
        std::filesystem::create_directories((folder / name).parent_path());
        return folder.write(name, io::write_npy(ElementType::float32, shape, std::as_bytes(std::span(values))));
    }

    void open_all(const std::vector<std::filesystem::path>& paths, const Texts& assignments = {},
                  Size size = {400, 150}, bool is_interactive = false) {
        InteropOptions options = strict_options(stream().device());
        options.warn = [this](const std::string& text) { warnings.push_back(text); };
        engine.reset();
        engine = std::make_unique<Engine>(options, size);
        engine->is_interactive = is_interactive;
        const Request request{
            .path = paths.front(), .more_paths = {paths.begin() + 1, paths.end()}, .assignments = assignments};
        warpglass::open(all_scenes(), request, stream().device(), unwatched()).load_into(*engine);
        engine->frame(0);
    }

    ArrayScene& scene() { return *engine->arrays(); }

    std::vector<Texts> tiles() {
        std::vector<Texts> all;
        for (const Tiles::Tile& tile : scene().tiles().in_view()) {
            Texts& names = all.emplace_back();
            for (const ShownArray* array : tile.arrays) names.push_back(array->name());
        }
        return all;
    }

    ValueWindow& window_of(std::size_t index) { return scene().shown_arrays()[index]->view()->layer().window(); }

    std::string readout(std::string_view key) {
        const std::vector<Stat> stats = scene().readout();
        const auto found = std::ranges::find(stats, key, &Stat::key);
        return found == stats.end() ? "" : to_text(found->value);
    }

    ScratchFolder folder;
    std::unique_ptr<Engine> engine;
};
ON_BOTH_BACKENDS(ArrayFiles);

TEST_P(ArrayFiles, OpenSideBySideWithSettingsForAllOrForOne) {
    open_all(
        {write("a/u.npy", {8, 8}, ramp(64)), write("b/u.npy", {8, 8}, ramp(64, 100)), write("loss.npy", {9}, ramp(9))},
        {"colour_map=magma", "b/u.npy/colour_map=grey", "line_width=2", "columns=3"});
    EXPECT_EQ(tiles(), (std::vector<Texts>{{"a/u.npy"}, {"b/u.npy"}, {"loss.npy"}}));
    const auto arrays = scene().shown_arrays();
    EXPECT_EQ(arrays[0]->settings().text("colour_map"), "magma");
    EXPECT_EQ(arrays[1]->settings().text("colour_map"), "grey");
    EXPECT_EQ(arrays[2]->settings().real("line_width"), 2);
    EXPECT_EQ(window_of(1).window(), (Interval{100, 163}));
}

TEST_P(ArrayFiles, AWrongSettingOrFileIsRefusedByName) {
    const std::vector paths{write("u.npy", {8, 8}, ramp(64)), write("w.npy", {5, 6, 7}, ramp(210))};
    const auto refusal = [&](const std::vector<std::filesystem::path>& files, const Texts& assignments) {
        return message_of<InputError>([&] { open_all(files, assignments); });
    };
    EXPECT_THAT(refusal(paths, {"v.npy/low=1"}),
                testing::HasSubstr("no array is named 'v.npy': there are u.npy, w.npy"));
    EXPECT_THAT(refusal(paths, {"style=spheres"}), testing::HasSubstr("unknown parameter 'style'"));
    EXPECT_THAT(refusal(paths, {"density=-1"}), testing::HasSubstr("density cannot be '-1'"));
    EXPECT_THAT(refusal({paths[0], folder.write("glider.rle", "x = 3, y = 3\nbo$2bo$3o!")}, {}),
                testing::HasSubstr("glider.rle: it is for the scene life"));
    EXPECT_THAT(refusal(paths, {"v.npy/array=x"}), testing::HasSubstr("none is named 'v.npy'"));
    EXPECT_THAT(refusal(paths, {"enlarge=v.npy"}), testing::HasSubstr("no array is named 'v.npy'"));
}

TEST_P(ArrayFiles, AGroupSharesARangeOrAWorld) {
    open_all({write("u.npy", {8, 8}, ramp(64)), write("v.npy", {8, 8}, ramp(64, 100)), write("p.npy", {5, 3}, ramp(15)),
              write("q.npy", {5, 3}, ramp(15, 9))},
             {"group=all"});
    EXPECT_EQ(tiles(), (std::vector<Texts>{{"u.npy"}, {"v.npy"}, {"p.npy", "q.npy"}}));
    EXPECT_EQ(window_of(0).window(), (Interval{0, 163}));
    EXPECT_EQ(window_of(1).window(), (Interval{0, 163}));
    engine->assign(Texts{"u.npy/low=5", "u.npy/high=50"});
    EXPECT_EQ(window_of(1).window(), (Interval{5, 50}));
}

TEST_P(ArrayFiles, OneTimelineMovesEverySequenceAndLeavesOtherFiles) {
    for (int frame = 0; frame < 4; ++frame) {
        write(fmt::format("u{}.npy", frame), {8, 8}, ramp(64, 100.0F * static_cast<float>(frame)));
        write(fmt::format("loss{}.npy", frame), {1}, {static_cast<float>(frame + 1)});
        if (frame < 2) write(fmt::format("v{}.npy", frame), {8, 8}, ramp(64, -100.0F * static_cast<float>(frame)));
    }
    open_all({folder / "u0.npy", folder / "v0.npy", write("mask.npy", {8, 8}, ramp(64)), folder / "loss0.npy"});
    const std::uint64_t version = scene().shown_arrays()[2]->source().version;
    EXPECT_EQ(Timeline::position_in(*engine).value().length, 4);
    for (const char* frame : {"1", "2", "3"}) {
        set(*engine, "frame", frame);
        engine->frame(0);
    }
    EXPECT_EQ(window_of(0).summary().extremes.low, 300);
    EXPECT_EQ(window_of(1).summary().extremes.low, -100) << "a shorter sequence stays at its end";
    EXPECT_EQ(scene().shown_arrays()[0]->settings().text("title"), "u3.npy");
    EXPECT_EQ(scene().shown_arrays()[2]->source().version, version);
    EXPECT_EQ(window_of(3).summary().sum, 1 + 2 + 3 + 4) << "single numbers join a curve";

    open_all({folder / "u0.npy", folder / "u2.npy"});
    EXPECT_FALSE(Timeline::position_in(*engine)) << "two files of one sequence are there to be compared";
}

TEST_P(ArrayFiles, EveryColumnOfATableGetsATile) {
    open_all({folder.write("run.csv", "step,energy,drift\n1,5,0.1\n2,6,0.2\n3,7,0.4\n")},
             {"array=all", "drift/log=true"});
    EXPECT_THAT(tiles(), testing::IsSupersetOf({Texts{"energy"}, Texts{"drift"}}));
    EXPECT_THAT(warnings, testing::IsEmpty());

    const std::filesystem::path path = folder.write("run.csv", "step,energy,auto\n1,5,0.1\n2,6,0.2\n3,7,0.4\n");
    engine->replace_document(engine->setup().document->read_again(0, path, unwatched()));
    EXPECT_THAT(tiles(),
                testing::AllOf(testing::Contains(Texts{"auto"}), testing::Not(testing::Contains(Texts{"drift"}))));
}

TEST_P(ArrayFiles, AHalfWrittenFileHoldsUpNoOther) {
    for (const char* name : {"u0.npy", "u1.npy", "mask.npy"}) write(name, {8, 8}, ramp(64));
    open_all({folder / "u0.npy", folder / "mask.npy"});
    const std::filesystem::path broken = folder.write("mask.npy", "\x93NUMPY"),
                                good = write("u0.npy", {8, 8}, ramp(64, 7));
    const auto read_again = engine->setup().document->read_again;
    EXPECT_THROW(read_again(0, broken, unwatched()), InputError);
    EXPECT_EQ(read_again(1, {}, unwatched())->place, 1);
    engine->replace_document(read_again(0, good, unwatched()));
    engine->frame(0);
    EXPECT_EQ(window_of(0).summary().extremes.low, 7);
}

TEST_P(ArrayFiles, FiguresAreOfTheWholeArrayAndAClickGoesToItsFirstNaN) {
    std::vector<float> values = ramp(std::size_t{8} * 3 * 100 * 200);
    const auto at = [](int sample, int channel, int row, int column) {
        return ((sample * 3 + channel) * 100 + row) * 200 + column;
    };
    values[at(5, 1, 70, 150)] = values[at(6, 0, 0, 0)] = NAN;
    const Size size{640, 400};
    open_all({write("batch.npy", {8, 3, 100, 200}, values)}, {"colour_map=grey"}, size);
    EXPECT_EQ(scene().selected()->caption(), "sample 1 of 8, stretched from 0 to 59999");
    EXPECT_EQ(readout("nan"), "2");
    EXPECT_EQ(readout("max"), "479999");

    // The count stands at the foot of the colour bar.
    for (float y = 0; y < 400 && scene().selected()->caption().starts_with("sample 1 of 8"); y += 5) {
        scene().pointer({.position = {600, y}, .picture = size, .left = true, .pressed = true});
        scene().pointer({.position = {600, y}, .picture = size});
    }
    EXPECT_THAT(scene().selected()->caption(), testing::StartsWith("sample 6 of 8"));
    EXPECT_THAT(warnings, testing::Contains("batch.npy: the first value that is not finite is at [5, 1, 70, 150]"));
    engine->frame(0);
    const uchar4 middle = picture(*engine)[195 * 640 + 306], nan = to_pixel(ColourScale::nan_colour());
    EXPECT_EQ(std::tuple(middle.x, middle.y, middle.z), std::tuple(nan.x, nan.y, nan.z));
}

TEST_P(ArrayFiles, EveryLayerCanTrimItsRangeToTheMiddle98Percent) {
    const std::vector<float> values = ramp(1000);
    std::vector<float> points;
    for (const float value : values) points.insert(points.end(), {0, 1, value});
    open_all({write("curve.npy", {1000}, values), write("field.npy", {25, 40}, values),
              write("volume.npy", {10, 10, 10}, values), write("points.npy", {1000, 3}, points)},
             {"window=trimmed"});
    for (std::size_t index = 0; index < 4; ++index) EXPECT_EQ(window_of(index).window(), (Interval{10, 989})) << index;

    open_all({write("large.npy", {1000, 1000}, ramp(1'000'000))});
    set(*engine, "window", "trimmed");
    engine->frame(0);
    EXPECT_NEAR(window_of(0).window().low, 10'000, 20);
    EXPECT_NEAR(window_of(0).window().high, 990'000, 20);
}

TEST_P(ArrayFiles, AllNamesCanBeReachedAndOnlyThoseInViewHaveAView) {
    std::vector<std::filesystem::path> paths;
    paths.reserve(max_stored_arrays);
    for (std::size_t index = 0; index < max_stored_arrays; ++index)
        paths.push_back(write(fmt::format("{}/{:c}{:c}.npy", index < 128 ? "encoder" : "decoder",
                                          'a' + index % 128 / 16, 'a' + index % 16),
                              {5, 5}, ramp(25)));
    open_all(paths, {}, {700, 250}, true);
    EXPECT_EQ(tiles().size(), 8);
    EXPECT_EQ(std::ranges::count(scene().shown_arrays(), nullptr, &ShownArray::view), 248);

    scene().pointer({.picture = {700, 250}, .scroll = -3});
    EXPECT_EQ(tiles().front(), Texts{"encoder/am.npy"});
    scene().select(*scene().shown_arrays().back());
    EXPECT_EQ(tiles().back(), Texts{"decoder/hp.npy"});

    scene().set_folded("decoder/", true);
    EXPECT_EQ(scene().tiles().count(), 128);
    set(*engine, "names", "/HP");
    EXPECT_EQ(tiles(), std::vector<Texts>{{"encoder/hp.npy"}});
    set(*engine, "names", "encoder/ab");
    EXPECT_EQ(scene().selected()->name(), "encoder/ab.npy");
    engine->frame(0);

    open_all(paths, {}, {700, 250});
    EXPECT_EQ(tiles().size(), 256) << "a picture for a file has them all";
}

TEST_P(ArrayFiles, ASavedStateKeepsEveryTileWithItsSettingsAndCamera) {
    const Size size{600, 400};
    open_all({write("u.npy", {8, 8}, ramp(64)), write("w.npy", {5, 6, 7}, ramp(210)), write("p.npy", {5, 3}, ramp(15)),
              write("c.npy", {50}, ramp(50))},
             {"u.npy/colour_map=magma", "w.npy/view=slices"}, size);
    for (const glm::vec2 place : {glm::vec2(150, 100), glm::vec2(150, 300), glm::vec2(450, 300)})
        scene().pointer({.position = place, .picture = size, .scroll = 2});
    scene().pointer({.picture = size, .is_inside = false});
    engine->frame(0);
    const std::vector<uchar4> expected = picture(*engine);
    save(*engine, folder / "all.wgs");
    open_all({folder / "all.wgs"}, {}, size);
    EXPECT_TRUE(std::ranges::equal(picture(*engine), expected, {}, &uchar4::y, &uchar4::y));
    open_all({folder / "all.wgs"}, {"u.npy/hidden=true"}, size);
    EXPECT_EQ(tiles().size(), 3);
}

TEST_P(ArrayFiles, LegendsCoverNoData) {
    // Each is white, and so close that it fills all the room that it is given. Legends have no pure white.
    const std::vector<std::pair<std::filesystem::path, Texts>> cases{
        {write("u.npy", {8, 8}, std::vector<float>(64, 1)), {"zoom=50"}},
        {folder / "u.npy", {"zoom=50", "ruler=0,0,7,0"}},
        {write("w.npy", {5, 6, 7}, std::vector<float>(210, 1)), {"view=slice", "zoom=50"}},
        {folder / "w.npy", {"view=mip", "camera=0,0,0.1"}}};
    for (auto [path, settings] : cases) {
        settings.insert(settings.end(), {"colour_map=grey", "low=0", "high=1", "title=A title"});
        open_all({path}, settings, {480, 300});
        const std::vector<uchar4> pixels = picture(*engine);
        const auto is_data = [&](int x, int y) { return pixels[y * 480 + x].y == 255; };
        int left = 240, right = 240, top = 120, bottom = 120;
        while (is_data(left - 1, 120) && --left > 0) {
        }
        while (is_data(right + 1, 120) && ++right < 479) {
        }
        while (is_data(240, top - 1) && --top > 0) {
        }
        while (is_data(240, bottom + 1) && ++bottom < 299) {
        }
        int covered = 0;
        for (int y = top; y <= bottom; ++y) {
            for (int x = left; x <= right; ++x) covered += pixels[y * 480 + x].y < 200 ? 1 : 0;
        }
        EXPECT_GT((right - left) * (bottom - top), 480 * 300 / 4) << settings[0];
        EXPECT_EQ(covered, 0) << settings[0];
    }
}

TEST_P(ArrayFiles, OfTwoPlanesSayHowToGetArrows) {
    const std::filesystem::path flow = write("flow.npy", {2, 8, 9}, ramp(144));
    open_all({flow}, {"vector=arrows"});
    EXPECT_EQ(scene().selected()->kind(), ArrayKind::vectors);
    EXPECT_THAT(warnings, testing::IsEmpty());
    open_all({flow});
    EXPECT_THAT(warnings, testing::ElementsAre(testing::ContainsRegex("magnitude of vectors.* --set vector=arrows")));
}

TEST_P(ArrayFiles, TakeMatplotlibsSpellings) {
    const auto first = write("a.npy", {8, 8}, ramp(64)), second = write("b.npy", {8, 8}, ramp(64));
    open_all({first, second}, {"cmap=Greys", "vmin=-5", "b.npy/vmax=9", "b.npy/interpolation=bicubic", "columns=1"});
    const auto window_of = [&](int index) { return scene().shown_arrays()[index]->view()->layer().window().window(); };
    EXPECT_EQ(window_of(0), (Interval{-5, 63}));
    EXPECT_EQ(window_of(1), (Interval{-5, 9}));
    EXPECT_THAT(scene().shown_arrays()[1]->settings().assignments(),
                testing::IsSupersetOf({"colour_map=grey", "reverse=true", "sampling=bicubic"}));

    assign(*engine, {"a.npy/vmax=7", "columns=2"});
    EXPECT_EQ(window_of(0), (Interval{0, 7}));
    EXPECT_EQ(engine->setup().settings.integer("columns"), 2);
    EXPECT_EQ(start("points", {"points=100", "cmap=magma"})->setup().settings.text("colour_map"), "magma");
}

}  // namespace
}  // namespace warpglass
