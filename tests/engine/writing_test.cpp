// No writer may damage an existing file or leave a partial one.
#include <gmock/gmock.h>

#include <bit>
#include <fstream>

#include "core/input_error.hpp"
#include "core/random.hpp"
#include "io/png.hpp"
#include "io/state_file.hpp"
#include "recording/recorder.hpp"
#include "support/file_size_limit.hpp"
#include "support/gl_test.hpp"
#include "support/scratch_folder.hpp"

namespace warpglass {
namespace {

using testing::HasSubstr;

class Writing : public testing::Test {
protected:
    static constexpr Size frame_size{96, 64};

    // It does not compress.
    static std::vector<uchar4> noise(int seed) {
        std::vector<uchar4> pixels(frame_size.area());
        for (std::size_t i = 0; i < pixels.size(); ++i)
            pixels[i] = std::bit_cast<uchar4>(static_cast<std::uint32_t>(random_bits(seed, i)));
        return pixels;
    }

    static void record(const std::filesystem::path& path, int frames) {
        Recorder recorder(path, frame_size);
        for (int frame = 0; frame < frames; ++frame) recorder.add(noise(frame));
        recorder.finish();
    }

    static bool has_ffmpeg() { return std::system("ffmpeg -version >/dev/null 2>&1") == 0; }

    using Writer = void (*)(const std::filesystem::path& path);
    const std::vector<Writer> writers{[](const auto& path) { platform::write_file(path, std::string(20000, 'x')); },
                                      [](const auto& path) { io::write_png(path, frame_size, noise(1)); },
                                      [](const auto& path) {
                                          io::write_state_file(path, {{"block", std::vector<std::byte>(20000)}});
                                      }};
    const ScratchFolder folder;
};

TEST_F(Writing, PastASizeLimitLeavesTheOldFileAndNoPart) {
    const auto path = folder.write("kept", "precious");
    for (const Writer write : writers) {
        const std::string message = message_of<Error>([&] {
            const FileSizeLimit limit(4096);
            write(path);
        });
        EXPECT_THAT(message, HasSubstr("kept: File too large"));
        EXPECT_EQ(folder.read("kept"), "precious");
        EXPECT_EQ(folder.file_count(), 1);
    }
}

TEST_F(Writing, RefusesAReadOnlyFileAlsoThroughALink) {
    const auto path = folder.write("kept.mp4", "precious");
    std::filesystem::permissions(path, std::filesystem::perms::owner_read);
    std::filesystem::create_symlink("kept.mp4", folder / "link");
    for (const Writer write : writers) {
        EXPECT_THAT(message_of<InputError>([&] { write(path); }), HasSubstr("it is read-only"));
        EXPECT_THAT(message_of<InputError>([&] { write(folder / "link"); }), HasSubstr("it is read-only"));
    }
    EXPECT_THAT(message_of<InputError>([&] { record(path, 1); }), HasSubstr("it is read-only"));
    EXPECT_EQ(folder.read("kept.mp4"), "precious");
}

TEST_F(Writing, KeepsLinksAndPermissionsAndTakesLongNames) {
    const std::string name(255, 'n');
    std::filesystem::create_symlink(name, folder / "link");
    folder.write("link", "first");
    constexpr auto mode = std::filesystem::perms::owner_all;
    std::filesystem::permissions(folder / name, mode);
    folder.write("link", "second");
    EXPECT_EQ(folder.read(name), "second");
    EXPECT_EQ(std::filesystem::status(folder / name).permissions(), mode);
    EXPECT_TRUE(std::filesystem::is_symlink(folder / "link"));
}

TEST_F(Writing, ANameHasOneWriterAtATime) {
    platform::AtomicFile first(folder / "name");
    first.append("first");
    for (const Writer write : writers)
        EXPECT_THAT(message_of<InputError>([&] { write(folder / "name"); }), HasSubstr("another save or recording"));
    first.commit();
    EXPECT_EQ(folder.read("name"), "first");
    EXPECT_EQ(folder.file_count(), 1);
}

TEST_F(Writing, RemovesThePartOfAKilledWriter) {
    std::ofstream(folder / "name.warpglass.part") << "the start of something long";
    folder.write("name", "new");
    EXPECT_EQ(folder.read("name"), "new");
    EXPECT_EQ(folder.file_count(), 1);
}

TEST_F(Writing, FramesReplaceNothing) {
    Recorder first(folder / "take.png", frame_size);
    EXPECT_THROW(record(folder / "take.png", 1), InputError);
    first.add(noise(0));
    EXPECT_THROW(record(folder / "take.png", 1), InputError);
    folder.write("take-00002.png", "precious");
    EXPECT_THROW(first.add(noise(1)), InputError);
    EXPECT_EQ(folder.read("take-00002.png"), "precious");
    EXPECT_EQ(folder.file_count(), 2);
}

TEST_F(Writing, AVideoThatLacksOnlyItsEndLeavesTheOldOne) {
    if (!has_ffmpeg()) GTEST_SKIP() << "ffmpeg is not installed";
    for (const std::string name : {"film.mp4", "film.mkv", "film.mov", "film.webm"}) {
        record(folder / name, 3);
        const std::string whole = folder.read(name);
        const std::string message = message_of<Error>([&] {
            const FileSizeLimit limit(whole.size() - 100);
            record(folder / name, 3);
        });
        EXPECT_THAT(message, HasSubstr("File too large"));
        EXPECT_TRUE(folder.read(name) == whole) << name;
    }
    EXPECT_EQ(folder.file_count(), 4);
}

TEST_F(Writing, ASecondRecordingToOneNameIsRefused) {
    if (!has_ffmpeg()) GTEST_SKIP() << "ffmpeg is not installed";
    Recorder first(folder / "film.mp4", frame_size);
    EXPECT_THAT(message_of<InputError>([&] { record(folder / "film.mp4", 1); }),
                HasSubstr("another save or recording"));
    first.add(noise(0));
    first.finish();
    EXPECT_EQ(folder.read("film.mp4").substr(4, 4), "ftyp");
}

}  // namespace
}  // namespace warpglass
