#include <gmock/gmock-matchers.h>

#include <fstream>
#include <thread>

#include "control/app_controller.hpp"
#include "opening/saving.hpp"
#include "scenes/live/declarations.hpp"
#include "scenes/live/program.hpp"
#include "support/scene_test.hpp"
#include "support/scratch_folder.hpp"

namespace warpglass::live {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

// Red counts the steps in the state, green is the parameter, and blue is for the test to edit.
std::string counting_kernel(const std::string& blue) {
    return R"(PARAMETER(int, green, 20, 0, 255, "The middle channel.");
STATE(int, steps, 1);
__device__ void count(int, int, Frame) { ++steps[1000]; }
__device__ float3 shade(int, int, Frame) { return float3{float(steps[0]), float(green), )" +
           blue + R"(} / 255; }
STEP(count, 1, 1);
IMAGE(shade);)";
}

std::array<int, 3> colour_of(const Engine& engine) {
    const uchar4 pixel = engine.picture().front();
    return {pixel.x, pixel.y, pixel.z};
}

TEST(LiveDeclarations, BecomeParameters) {
    const std::vector<Parameter> found =
        declared_parameters({"k.cu",
                             "#define PARAMETER(...)\n// PARAMETER(float, no, 1, 0, 2);\r\n  PARAMETER(float, "
                             "wave_speed, 1.5f, .01, +1e2F,\r\n"
                             "    \"Fast (or not), really.\");\n/*\nPARAMETER(int, n, 0, 0, 1);\n*/ MY_PARAMETER(x); "
                             "auto s = \"// PARAMETER(\";"
                             " PARAMETER(int,n,-3,-5,5); PARAMETER (bool, on, true);"});
    ASSERT_EQ(found.size(), 3U);
    EXPECT_EQ(found[0].label, "Wave speed");
    EXPECT_EQ(found[0].help, "Fast (or not), really.");
    EXPECT_EQ(found[0].valid_values(), "0.01 to 100");
    EXPECT_TRUE(found[0].logarithmic);
    EXPECT_EQ(Settings(found, Backend::cuda).assignments(),
              (std::vector<std::string>{"wave_speed=1.5", "n=-3", "on=true"}));
}

TEST(LiveDeclarations, AMistakeNamesItsLine) {
    const auto refusal = [](const std::string& line) {
        return message_of<CodeError>([&] { declared_parameters({"k.cu", "PARAMETER(bool, b, true);\n" + line}); });
    };
    EXPECT_THAT(refusal("PARAMETER(float, a, 9, 0, 1);"), StartsWith("k.cu(2): error: a cannot be '9'"));
    EXPECT_THAT(refusal("PARAMETER(float, a, 1, 0, 2*pi);"), HasSubstr("a limit cannot be '2*pi'"));
    EXPECT_THAT(refusal("PARAMETER(double, a, 1, 0, 2);"), HasSubstr("write PARAMETER(float or int"));
    EXPECT_THAT(refusal("PARAMETER("), HasSubstr("write PARAMETER("));
    EXPECT_THAT(refusal("PARAMETER(bool, b, false);"), HasSubstr("b is declared twice"));
}

class LiveCompiler : public testing::Test {
protected:
    void SetUp() override {
        try {
            nvrtc::require_compiler();
        } catch (const Error& error) {
            GTEST_SKIP() << error.what();
        }
    }
};

TEST_F(LiveCompiler, BuildsEveryStarter) {
    for (const Starter& starter : program_reader().starters) {
        const nvrtc::SourceFile source{starter.name, std::string(starter.source)};
        EXPECT_FALSE(declared_parameters(source).empty()) << starter.name;
        EXPECT_THAT(build(source, 75), StartsWith("\177ELF")) << starter.name;
    }
}

TEST_F(LiveCompiler, GivesPtxForACardFromTheFuture) {
    EXPECT_THAT(build({"k.cu", counting_kernel("0")}, 990), HasSubstr(".entry warpglass_write"));
}

TEST_F(LiveCompiler, SaysWhereAndWhat) {
    const auto refusal = [](const std::string& text) {
        return message_of<CodeError>([&] { build({"k.cu", text}, 75); });
    };
    EXPECT_THAT(refusal(counting_kernel("oops")), StartsWith("k.cu(4): error: identifier \"oops\" is undefined"));
    EXPECT_THAT(refusal("// nothing"), HasSubstr("name what to show, with IMAGE, POINTS or MESH"));
    EXPECT_THAT(refusal("STATE(float, huge, 1 << 29);"), HasSubstr("the state must be 1 GiB or less"));
    EXPECT_THAT(refusal("__device__ Vertex f(int, Frame);\nPOINTS(f, 1 << 27);"), HasSubstr("from 1 to 67,108,864"));
}

class LiveScene : public SceneTest {
protected:
    void SetUp() override {
        SceneTest::SetUp();
        if (IsSkipped() || stream().is_cuda()) return;
        EXPECT_THAT(message_of<Error>([&] { start("live"); }), HasSubstr("live kernels need CUDA"));
        GTEST_SKIP() << "live kernels need CUDA";
    }

    ScratchFolder folder;
};

ON_BOTH_BACKENDS(LiveScene);

TEST_P(LiveScene, KeepsItsStateAndTakesItsParameters) {
    const auto engine = open("k.cu", "\xEF\xBB\xBF" + counting_kernel("7"), {"green=99"});
    engine->frame(5);
    EXPECT_EQ(colour_of(*engine), (std::array{5, 99, 7}));
}

TEST_P(LiveScene, TellsTheKernelTimeSizeAndPointer) {
    const auto engine = open("k.cu", R"(
__device__ Vertex f(int i, Frame frame) {
    return {i == 0 ? float3{frame.time, float(frame.number), float(frame.width)}
                   : float3{frame.pointer_x, frame.pointer_y, float(frame.pressed)}};
}
STEPS_PER_FRAME(2);
POINTS(f, 2);)");
    engine->scene().pointer({.position = {40, 45}, .picture = {160, 90}, .left = true});
    engine->frame(60);
    std::array<float, 8> seen{};
    std::memcpy(seen.data(), engine->scene().outputs().front().resource->read_bytes().data(), sizeof seen);
    EXPECT_THAT(seen, testing::ElementsAre(0.5, 30, 160, testing::_, 40, 45, 1, testing::_));
}

TEST_P(LiveScene, EveryStarterIsTheSameInEveryMode) {
    for (const Starter& starter : program_reader().starters) {
        const auto engine = start("live", {"starter=" + starter.name});
        std::optional<std::uint64_t> expected;
        for (const Mode mode : available_modes(engine->interop())) {
            engine->interop().set_mode(mode);
            engine->load(engine->setup());
            engine->frame(4);
            EXPECT_EQ(engine->output_hash(), expected.value_or(engine->output_hash())) << starter.name;
            expected = engine->output_hash();
        }
    }
}

TEST_P(LiveScene, FollowsSavesAndOutlivesAMistake) {
    const std::filesystem::path file = folder.write("k.cu", counting_kernel("1"));
    AppController app(
        all_scenes(), InteropOptions{.mode = Mode::copy},
        [&](Engine& engine) { engine.load(built_in(scene_named(all_scenes(), "life"), stream().device())); }, {8, 8});
    app.playback.paused = true;
    const auto run_until = [&](const auto& done) {
        for (const Stopwatch clock; !done() && clock.milliseconds() < 30'000;) app.advance({8, 8});
    };
    const auto shows = [&](std::array<int, 3> colour) {
        run_until([&] { return colour_of(*app.engine()) == colour; });
        return colour_of(*app.engine()) == colour;
    };
    app.files.open({.path = file});
    ASSERT_TRUE(shows({0, 20, 1}));
    app.playback.step_once();
    app.set_parameter("green", "50");

    folder.write("k.cu", counting_kernel("2"));  // by a rename
    EXPECT_TRUE(shows({1, 50, 2}));

    std::ofstream(file) << counting_kernel("3;");  // in place
    run_until([&] { return !app.files.code_error().empty(); });
    EXPECT_THAT(app.files.code_error(), HasSubstr("k.cu(4): error"));
    app.playback.step_once();
    EXPECT_TRUE(shows({2, 50, 2}));

    folder.write("k.cu", counting_kernel("4"));
    EXPECT_TRUE(shows({2, 50, 4}));
    EXPECT_EQ(app.files.code_error(), "");

    app.files.save(folder / "k.wgs");
    app.reset();
    app.files.open({.path = folder / "k.wgs"});
    run_until([&] { return app.files.untrusted().has_value(); });
    EXPECT_TRUE(shows({0, 50, 4}));
    app.files.answer_trust(true);
    EXPECT_TRUE(shows({2, 50, 4}));
}

}  // namespace
}  // namespace warpglass::live
