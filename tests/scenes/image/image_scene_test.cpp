#include <gmock/gmock.h>

#include <numeric>

#include "io/npy.hpp"
#include "io/raster.hpp"
#include "opening/saving.hpp"
#include "platform/file.hpp"
#include "support/scene_test.hpp"
#include "support/scratch_folder.hpp"

namespace warpglass {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class ImageScene : public SceneTest {
protected:
    static constexpr const char* steps_pgm = "P2 4 2 65535  0 1000 30000 65535  1 2 3 4";
    static constexpr Size screen{80, 40};

    static io::Raster exported(Engine& engine, const char* extension) {
        Progress progress;
        return io::read_raster(engine.scene().export_as(extension, unwatched()), progress);
    }

    static std::string floats_npy(const std::vector<std::size_t>& shape, std::vector<float> values = {}) {
        values.resize(std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies()), 1);
        return io::write_npy(ElementType::float32, shape, std::as_bytes(std::span(values)));
    }

    static std::string readout_at(Engine& engine, glm::vec2 position, std::string_view key) {
        engine.scene().pointer({.position = position, .picture = screen});
        engine.frame(0);
        engine.finish();
        for (const Stat& stat : engine.scene().probe()) {
            if (stat.key == key) return to_text(stat.value);
        }
        return "";
    }

    static uchar4 shown_at(Engine& engine, int x, int y) {
        engine.frame(0);
        return picture(engine)[y * screen.width + x];
    }
};

ON_BOTH_BACKENDS(ImageScene);

TEST_P(ImageScene, ShowsAFileStillAndGivesItsValuesBack) {
    const auto engine = open("steps.pgm", steps_pgm, {"colour_map=none", "window=locked"}, screen);
    EXPECT_EQ(stat<std::int64_t>(*engine, "width"), 4);
    EXPECT_EQ(stat<std::int64_t>(*engine, "height"), 2);
    EXPECT_EQ(shown_at(*engine, 50, 10).x, 117);
    EXPECT_EQ(readout_at(*engine, {50, 10}, "value"), "30000");
    EXPECT_EQ(readout_at(*engine, {70, 30}, "pixel"), "3, 1");
    EXPECT_EQ(readout_at(*engine, {-1, 30}, "value"), "");
    for (const char* extension : {".png", ".npy"}) {
        EXPECT_THAT(exported(*engine, extension).row(0), ElementsAre(0, 1000, 30000, 65535));
        EXPECT_THAT(exported(*engine, extension).row(1), ElementsAre(1, 2, 3, 4));
    }
    assign(*engine, {"filter=sobel"});
    engine->frame(1);
    const std::uint64_t hash = engine->output_hash();
    engine->frame(50);
    EXPECT_EQ(engine->output_hash(), hash);
}

TEST_P(ImageScene, KeepsColourAndAlphaThroughAnExport) {
    const std::string rgba = "\1\2\3\4\xfd\xfe\xff\x80";
    const std::size_t shape[] = {1, 2, 4};
    const auto engine =
        open_as("image", "two.npy", io::write_npy(ElementType::uint8, shape, std::as_bytes(std::span(rgba))));
    for (const char* extension : {".png", ".npy"})
        EXPECT_THAT(exported(*engine, extension).row(0), ElementsAre(1, 2, 3, 4, 253, 254, 255, 128));
}

TEST_P(ImageScene, TheWindowTheColourMapAndTheHighlightColourTheValues) {
    const auto engine =
        open_as("image", "field.npy", floats_npy({1, 4}, {-50, 0, 25, 150}), {"sampling=nearest"}, screen);
    EXPECT_THAT(exported(*engine, ".png").row(0), ElementsAre(0, 16384, 24576, 65535));
    assign(*engine, {"low=0", "high=100", "gamma=2"});
    EXPECT_THAT(exported(*engine, ".png").row(0), ElementsAre(0, 0, 32768, 65535));
    EXPECT_THAT(exported(*engine, ".npy").row(0), ElementsAre(-50, 0, 25, 150));

    assign(*engine, {"colour_map=diverging"});
    EXPECT_GT(shown_at(*engine, 10, 20).z, shown_at(*engine, 10, 20).x + 80);
    EXPECT_GT(shown_at(*engine, 50, 20).y, 235);
    EXPECT_GT(shown_at(*engine, 70, 20).x, shown_at(*engine, 70, 20).z + 80);
    EXPECT_EQ(exported(*engine, ".png").channels, 3);

    assign(*engine, {"colour_map=none", "highlight=clipped", "opacity=1"});
    EXPECT_EQ(shown_at(*engine, 10, 20).z, 255);
    EXPECT_EQ(shown_at(*engine, 50, 20).y, 128);
    EXPECT_EQ(shown_at(*engine, 70, 20).y, 0);
    assign(*engine, {"highlight=threshold", "threshold=25"});
    EXPECT_EQ(shown_at(*engine, 30, 20).y, 0);
    EXPECT_EQ(shown_at(*engine, 50, 20).y, 255);
}

TEST_P(ImageScene, TheWindowMayLieFarPastTheValues) {
    const ScratchFolder folder;
    const auto engine =
        open_as("image", "dim.npy", floats_npy({1, 2}, {10, 20}), {"low=-1000", "high=64535", "threshold=1e6"});
    save(*engine, folder / "wide.wgs");
    EXPECT_THAT(exported(*open(folder / "wide.wgs", std::nullopt), ".png").row(0), ElementsAre(1010, 1020));
    EXPECT_THROW(assign(*engine, {"high=1e308"}), InputError);
}

TEST_P(ImageScene, AReducedViewOfABilevelImageKeepsItsThinLinesAsGrey) {
    std::string ruled = "P5 320 160 1\n";
    for (int y = 0; y < 160; ++y) ruled.append(320, y % 4 == 0 ? '\0' : '\1');
    const auto engine = open("ruled.pgm", ruled, {}, screen);
    EXPECT_EQ(shown_at(*engine, 30, 20).x, 191);
    EXPECT_EQ(exported(*engine, ".npy").row(1).at(0), 1);
}

TEST_P(ImageScene, TheHistogramCountsEachPixelAndFollowsTheWindow) {
    const auto engine = open("steps.pgm", steps_pgm, {"window=locked"});
    const auto counts = [&] {
        engine->scene().histogram();
        engine->finish();
        return engine->scene().histogram().series.at(0).counts;
    };
    std::vector<float> expected(128);
    expected[0] = 5;
    expected[1] = expected[58] = expected[127] = 1;
    EXPECT_EQ(counts(), expected);
    assign(*engine, {"high=128"});
    EXPECT_EQ(counts()[4], 1);
    EXPECT_EQ(counts()[127], 3);
}

TEST_P(ImageScene, TheDividerAndTheViewFollowThePointer) {
    const auto engine = open("flat.pgm", "P2 2 1 255 200 200", {"filter=sobel"}, screen);
    EXPECT_EQ(shown_at(*engine, 10, 0).x, 200);
    engine->scene().pointer({.position = {42, 5}, .picture = screen, .left = true, .pressed = true});
    engine->scene().pointer({.position = {2, 5}, .motion = {-40, 0}, .picture = screen, .left = true});
    EXPECT_EQ(shown_at(*engine, 10, 0).x, 0);
    EXPECT_EQ(readout_at(*engine, {39, 5}, "pixel"), "0, 0");

    engine->scene().pointer({.position = {60, 20}, .picture = screen, .scroll = 4});
    EXPECT_EQ(readout_at(*engine, {21, 20}, "pixel"), "1, 0");
    EXPECT_EQ(readout_at(*engine, {19, 20}, "pixel"), "0, 0");
    engine->scene().pointer({.motion = {30, 0}, .picture = screen, .right = true});
    EXPECT_EQ(readout_at(*engine, {49, 20}, "pixel"), "0, 0");
}

TEST_P(ImageScene, TheBuiltInDividerSweepsUntilItIsGivenAPlace) {
    const auto engine = start("image", {"width=64", "filter=sobel", "divider=0.5"}, screen);
    const auto moves = [&] {
        engine->frame(0);
        const std::uint64_t hash = engine->output_hash();
        engine->frame(100);
        return engine->output_hash() != hash;
    };
    EXPECT_FALSE(moves());
    EXPECT_EQ(shown_at(*engine, 40, 0).z, 255);
    assign(*engine, {"divider=sweep"});
    EXPECT_TRUE(moves());
    assign(*engine, {"divider=0.25"});
    EXPECT_FALSE(moves());
    EXPECT_EQ(shown_at(*engine, 20, 0).z, 255);
    EXPECT_THAT([&] { assign(*engine, {"divider=2"}); }, ThrowsMessage<InputError>(HasSubstr("from 0 to 1, or sweep")));
}

TEST_P(ImageScene, ANewFilterStartsInViewAndStillCoversTheImage) {
    const std::vector<std::string> small{"width=200", "filter=bilateral"};
    const auto watched = start("image", {"width=200", "filter=sobel"});
    watched->is_interactive = true;
    watched->load(watched->setup());
    watched->scene().pointer({.position = {80, 80}, .picture = {160, 90}, .scroll = 8});
    watched->frame(0);
    assign(*watched, small);
    EXPECT_TRUE(watched->scene().export_as(".npy", unwatched()) ==
                start("image", small)->scene().export_as(".npy", unwatched()));
}

TEST_P(ImageScene, AMaskKeepsEveryDigitOfItsLabels) {
    const ScratchFolder folder;
    const auto masked_by = [&](std::int64_t label) {
        const std::int64_t labels[] = {0, 0, label, 0, 0, 0, 0, -1};
        const std::size_t shape[] = {2, 4};
        folder.write("labels.npy", io::write_npy(ElementType::int64, shape, std::as_bytes(std::span(labels))));
        return open(folder / "steps.pgm", steps_pgm, {"mask=labels.npy"}, screen);
    };
    for (const std::int64_t label : {16'777'217LL, 4'294'967'295LL}) {
        const auto engine = masked_by(label);
        engine->frame(0);
        EXPECT_EQ(readout_at(*engine, {50, 10}, "label"), std::to_string(label));
        EXPECT_EQ(readout_at(*engine, {70, 30}, "label"), "0");
    }
    EXPECT_THAT([&] { masked_by(4'294'967'296); },
                ThrowsMessage<InputError>(HasSubstr("row 0, column 2: a label cannot be 4294967296")));
}

TEST_P(ImageScene, ASavedStateHoldsTheImageAndItsMask) {
    const ScratchFolder folder;
    platform::write_file(folder / "labels.pgm", "P2 4 2 9  0 0 7 0  0 0 0 0");
    platform::write_file(folder / "small.pgm", "P2 1 1 9 0");
    EXPECT_THAT([&] { open(folder / "steps.pgm", steps_pgm, {"mask=small.pgm"}); },
                ThrowsMessage<InputError>(HasSubstr("small.pgm: it is 1x1, and the image is 4x2")));
    EXPECT_THROW(start("image", {"source=file"}), InputError);

    const auto engine = open(folder / "steps.pgm", steps_pgm,
                             {"mask=labels.pgm", "filter=knn", "high=40000", "divider=0", "colour_map=none"}, screen);
    EXPECT_NE(shown_at(*engine, 50, 10).x, shown_at(*engine, 50, 10).z);
    EXPECT_EQ(shown_at(*engine, 70, 10).x, shown_at(*engine, 70, 10).z);
    save(*engine, folder / "saved.wgs");
    std::filesystem::remove(folder / "labels.pgm");
    const auto loaded = open(folder / "saved.wgs", std::nullopt, {}, screen);
    EXPECT_EQ(readout_at(*loaded, {50, 10}, "label"), "7");
    EXPECT_EQ(loaded->output_hash(), engine->output_hash());
}

TEST_P(ImageScene, SharesNpyFilesWithTheOtherScenes) {
    const auto scene_for = [&](const std::vector<std::size_t>& shape) {
        return open("array.npy", floats_npy(shape))->scene_name();
    };
    EXPECT_EQ(scene_for({5, 6}), "image");
    EXPECT_EQ(scene_for({5, 6, 3}), "image");
    EXPECT_EQ(scene_for({1, 5, 6, 3}), "image");
    EXPECT_EQ(scene_for({5, 6, 5, 1}), "image");
    EXPECT_EQ(scene_for({1, 7}), "nbody");
    EXPECT_EQ(scene_for({5, 6, 5}), "volume");
}

}  // namespace
}  // namespace warpglass
