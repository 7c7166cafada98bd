#include <set>

#include "io/npy.hpp"
#include "io/volume.hpp"
#include "layers/volume/adaptive_stride.hpp"
#include "opening/saving.hpp"
#include "support/scene_test.hpp"
#include "support/scratch_folder.hpp"

namespace warpglass {
namespace {

// A ball that fades from 200 in its middle, in 24x24x12 voxels that make a cube.
std::string ball() {
    std::string file = "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 24 24 12\nspacings: 1 1 2\nencoding: raw\n\n";
    for (int i = 0; i < 24 * 24 * 12; ++i) {
        const int x = i % 24 - 12;
        const int y = i / 24 % 24 - 12;
        const int z = i / (24 * 24) * 2 - 12;
        file += static_cast<char>(std::max(200 - 2 * (x * x + y * y + z * z), 0));
    }
    return file;
}

using VolumeScene = SceneTest;
ON_BOTH_BACKENDS(VolumeScene);

TEST_P(VolumeScene, EachViewShowsAFileAndRepeatsInAnotherModeAndFromASavedState) {
    std::set<std::uint64_t> hashes;
    for (const std::string view : {"slice", "mip", "composite", "path-trace", "surface", "slices"}) {
        const auto engine = open("ball.nrrd", ball(), {"view=" + view, "transfer=ember"}, {64, 48});
        const std::uint64_t hash = hash_after(*engine, {5});
        hashes.insert(hash);
        const std::vector<uchar4> pixels = picture(*engine);
        EXPECT_GT(std::ranges::max(pixels, {}, &uchar4::x).x, pixels[0].x + 40) << view;

        engine->load(engine->setup());
        engine->frame(0);
        engine->frame(2);
        const SceneState state = engine->save_state();
        engine->interop().set_mode(engine->interop().mode() == Mode::ring ? Mode::copy : Mode::ring);
        engine->load(engine->setup(), &state);
        EXPECT_EQ(hash_after(*engine, {1, 0, 2}), hash) << view;
    }
    EXPECT_EQ(hashes.size(), 6U);
}

TEST_P(VolumeScene, TheMeshFollowsItsValueAndItsBuffersGrow) {
    const auto engine = open("ball.nrrd", ball(), {"view=surface", "surface_value=180"});
    const auto index_bytes = [&] { return engine->scene().outputs()[2].resource->bytes(); };
    const std::size_t at_first = index_bytes();
    std::int64_t triangles = 0;
    for (const char* value : {"160", "100", "20"}) {
        set(*engine, "surface_value", value);
        engine->frame();
        EXPECT_GT(stat<std::int64_t>(*engine, "triangles"), triangles);
        triangles = stat<std::int64_t>(*engine, "triangles");
        EXPECT_EQ(stat<std::int64_t>(*engine, "vertices"), triangles / 2 + 2);
        EXPECT_GE(index_bytes(), 12U * triangles);
    }
    EXPECT_GT(index_bytes(), at_first);
    set(*engine, "view", "mip");
    EXPECT_EQ(engine->scene().outputs().size(), 1U);
}

TEST_P(VolumeScene, AtAValueOf0TheBackgroundCastsNoShadow) {
    const auto hash_at = [&](const std::string& value) {
        const auto engine = open("ball.nrrd", ball(), {"view=surface", "surface_value=" + value}, {64, 48});
        engine->frame(0);
        return engine->output_hash();
    };
    EXPECT_EQ(hash_at("0"), hash_at("0.002"));
}

TEST_P(VolumeScene, PathsAddUpUntilSomethingChanges) {
    const auto engine = open("ball.nrrd", ball(), {"view=path-trace"}, {40, 30});
    const auto paths_after = [&](int steps) {
        engine->frame(steps);
        return stat<std::int64_t>(*engine, "paths");
    };
    EXPECT_EQ(paths_after(3), 4);
    engine->scene().pointer({.motion = {5, 0}, .picture = {40, 30}});  // no button
    EXPECT_EQ(paths_after(1), 5);
    set(*engine, "transfer", "ice");
    EXPECT_EQ(paths_after(2), 3);
    engine->resize({50, 30});
    EXPECT_EQ(paths_after(1), 2);
    engine->scene().pointer({.motion = {5, 0}, .picture = {50, 30}, .left = true});
    EXPECT_EQ(paths_after(0), 1);
}

TEST_P(VolumeScene, ASliceAcrossZLiesLikeAnImageAndKeepsItsSpacing) {
    const auto engine =
        open("a.nrrd", "NRRD0004\ntype: int\ndimension: 2\nsizes: 2 2\nspacings: 2 1\nencoding: text\n\n-5 35 -5 -5",
             {"transfer=grey", "detail=1"}, {44, 44});
    engine->frame();
    const std::vector<uchar4> pixels = picture(*engine);
    EXPECT_EQ(pixels[13 * 44 + 40].x, 255);
    EXPECT_EQ(pixels[13 * 44 + 4].x, 0);
    EXPECT_EQ(pixels[30 * 44 + 40].x, 0);
    EXPECT_LT(pixels[10 * 44 + 40].x, 20);
    EXPECT_EQ(stat<io::VolumeSize>(*engine, "size"), (io::VolumeSize{2, 2, 1}));
    EXPECT_EQ(std::tuple(stat<double>(*engine, "min"), stat<double>(*engine, "max"), stat<double>(*engine, "sum")),
              std::tuple(-5, 35, 20));
}

TEST_P(VolumeScene, AFileOpensStillAndItsPaddingStaysOutOfTheRange) {
    std::string file = "NRRD0004\ntype: int\ndimension: 3\nsizes: 12 12 8\nencoding: text\n\n";
    for (int i = 0; i < 12 * 12 * 8; ++i) file += std::to_string(i % 12 == 0 ? -32768 : i - 1000) + " ";
    const auto engine = open("ct.nrrd", file, {"view=surface"});
    engine->frame();
    EXPECT_TRUE(engine->scene().is_still());
    EXPECT_FALSE(engine->view_settings().toggle("floor"));
    EXPECT_TRUE(engine->view_settings().toggle("legend"));
    EXPECT_EQ(engine->report()["low"].value, Value(-999.0));
    EXPECT_EQ(stat<double>(*engine, "min"), -32768);

    set(*engine, "surface_value", "-16000");
    EXPECT_EQ(stat<std::int64_t>(*engine, "triangles"), 4 * (12 * 8 + 12 + 8))
        << "the surface closes around the smaller side";
    set(*engine, "surface_value", "7.5");
    EXPECT_EQ(stat<double>(*engine, "surface_value"), 7.5);
    EXPECT_EQ(stat<std::int64_t>(*engine, "triangles"), 4 * (11 * 12 + 11 + 12));
}

TEST_P(VolumeScene, ACtScanShowsItsBodyThroughAirAndPaddingAndItsSlicesAreGrey) {
    std::string file =
        "NRRD0004\ntype: int\ndimension: 3\nsizes: 24 24 16\nspace: LPS\n"
        "space directions: (1,0,0) (0,1,0) (0,0,1)\nencoding: text\n\n";
    for (int i = 0; i < 24 * 24 * 16; ++i) {
        const int x = i % 24 - 12, y = i / 24 % 24 - 12, z = i / 24 / 24 - 8;
        const int squared = x * x + y * y + z * z;
        file += x * x + y * y > 144 ? "-3024 " : squared < 9 ? "1500 " : squared < 36 ? "40 " : "-1000 ";
    }
    const auto engine = open("ct.nrrd", file, {"camera=y", "legend=false"}, {64, 48});
    engine->frame();
    EXPECT_EQ(engine->report()["low"].value, Value(-1000.0));
    const std::vector<uchar4> pixels = picture(*engine);
    EXPECT_GT(pixels[24 * 64 + 32].y, 80);
    EXPECT_NEAR(pixels[24 * 64 + 44].z, pixels[0].z, 1);

    assign(*engine, {"view=slice", "camera=auto"});
    engine->frame();
    const uchar4 tissue = picture(*engine)[24 * 64 + 41];
    for (const int channel : {tissue.x, tissue.y, tissue.z}) EXPECT_NEAR(channel, 255 * 1040 / 2500.0, 2);
}

TEST_P(VolumeScene, LeadingAxesGetIndicesAndTheWholeArrayIsSaved) {
    std::vector<float> values(5 * 6 * 7 * 8, 1);
    values[3 * 6 * 7 * 8] = NAN;
    const std::size_t shape[] = {5, 6, 7, 8};
    const auto engine = open("a.npy", io::write_npy(ElementType::float32, shape, std::as_bytes(std::span(values))));
    EXPECT_EQ(stat<io::VolumeSize>(*engine, "size"), (io::VolumeSize{8, 7, 6}));
    EXPECT_EQ(stat<std::int64_t>(*engine, "not_finite"), 0);
    EXPECT_THROW(set(*engine, "index0", "5"), InputError);
    const ScratchFolder folder;
    save(*engine, folder / "a.wgs");
    const auto reopened = open(folder / "a.wgs", std::nullopt, {"index0=3"});
    EXPECT_EQ(stat<std::int64_t>(*reopened, "not_finite"), 1);
    EXPECT_EQ(stat<double>(*reopened, "sum"), 6 * 7 * 8 - 1);
}

TEST_P(VolumeScene, TakesRawAndNumPyFilesAndRefusesWhatItCannotUse) {
    const auto sum = [&](const char* name, const std::string& contents, const std::vector<std::string>& assignments) {
        return stat<double>(*open(name, contents, assignments), "sum");
    };
    EXPECT_EQ(sum("a.raw", "\xff\xfe\x01\x02", {"raw_size=2x1x1", "raw_type=int16be"}), -2 + 258);
    const std::size_t batch[] = {1, 5, 1, 5, 6};
    EXPECT_EQ(sum("a.npy", io::write_npy(ElementType::uint8, batch, std::vector(150, std::byte{2})), {}), 300);
    // The content says whether it is gzipped, whatever the name.
    using namespace std::string_literals;
    const std::string gzipped_nine =
        "\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\xf3\x0b\x0a\x72\x31\x30\x30\x30\xe4\x2a\xa9\x2c\x48\xb5\xca\xcc"
        "\x2b\xe1\x4a\xc9\xcc\x4d\xcd\x2b\xce\xcc\xcf\xb3\x32\xe4\x2a\xce\xac\x4a\x2d\x06\xd2\xa9\x79\xc9\xf9\x29"
        "\x99\x79\xe9\x56\x25\x15\x25\x5c\x5c\x96\x00\x92\x26\xc7\x4c\x35\x00\x00\x00"s;
    EXPECT_EQ(sum("a.nrrd", gzipped_nine, {}), 9);
    EXPECT_EQ(sum("a.raw.gz", "\5", {}), 5);
    EXPECT_EQ(sum("a.raw", "\x1f\x8b", {}), 0x8b1f);
    EXPECT_THROW(sum("a.raw", "abc", {}), InputError);
    EXPECT_THROW(sum("a.raw", "a", {"raw_size=1x2"}), InputError);
    EXPECT_THROW(sum("a.nhdr", "NRRD0004\ntype: uint8\ndimension: 1\nsizes: 1\nencoding: raw\ndata file: .", {}),
                 InputError);
    EXPECT_THROW(start("volume", {"source=file"}), InputError);
}

TEST(VolumeStride, SpreadsRaysOnlyWhileTheCameraMovesAndOnlyAsFarAsNeeded) {
    EXPECT_EQ(volume::AdaptiveStride::stride_for(15, 16), 1);
    EXPECT_EQ(volume::AdaptiveStride::stride_for(60, 16), 2);
    EXPECT_EQ(volume::AdaptiveStride::stride_for(70, 16), 3);
    EXPECT_EQ(volume::AdaptiveStride::stride_for(1e6, 16), 8);
    const Stream stream{Device()};
    volume::AdaptiveStride pace(stream);
    EXPECT_FALSE(pace.moving());
    pace.run([](int stride) { EXPECT_EQ(stride, 1); });
}

}  // namespace
}  // namespace warpglass
