#include <gmock/gmock-matchers.h>

#include <thread>

#include "core/input_error.hpp"
#include "support/gl_test.hpp"
#include "support/rig.hpp"

namespace warpglass {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Faults : public GlTest {
protected:
    void fail_from_now(const std::string& failing, int code) {
        fake.before_call = [=](const std::string& call) {
            if (call == failing) throw CudaError(code, call + " failed");
        };
    }

    FakeCuda fake;
};

// Returns false if it ended in an error.
bool live_a_little(Machine machine, FakeCuda& fake, Mode mode) {
    try {
        Rig rig(machine, fake, {.mode = mode});
        Image<uchar4> image(rig.interop, {3, 2});
        Buffer<float> buffer(rig.interop, 5);
        const auto stamp_both = [&](Access access) {
            Frame frame = rig.interop.map(rig.stream.handle(), Use(image, access), Use(buffer, access));
            rig.launch(frame[image], {1, access != Access::write});
            rig.launch(frame[buffer], {1, access != Access::write});
            frame.unmap();
        };
        stamp_both(Access::write);
        buffer.resize(9);
        rig.interop.set_mode(Mode::copy);
        rig.interop.set_mode(mode);
        stamp_both(Access::read_write);
        EXPECT_EQ(contents(image), stamped(stamped(Bytes(image.bytes()), 1), 1));
        EXPECT_EQ(contents(buffer), stamped(Bytes(buffer.bytes()), 1));
        EXPECT_TRUE(rig.interop.mode() == mode || !rig.warnings.empty()) << "it fell back without a word";
        return true;
    } catch (const Error& error) {
        EXPECT_THAT(error.what(), testing::AnyOf(HasSubstr("injected"), HasSubstr("not enough")));
        return false;
    }
}

TEST_F(Faults, EachCallMayFailAndTheResultIsAFallbackOrAClearError) {
    const std::array<std::function<void()>, 3> failures{[] { throw CudaError(999, "injected"); },
                                                        [] { throw OutOfMemory("injected"); },
                                                        [] { throw CudaError(700, "injected"); }};
    std::vector<std::pair<Machine, Mode>> settings{{Machine::two_fake_gpus, Mode::p2p}};
    for (const Mode mode : all_modes) settings.emplace_back(Machine::fake_gpu, mode);
    std::array<int, 2> outcomes{};
    for (const auto& [machine, mode] : settings) {
        for (const std::function<void()>& fail : failures) {
            for (int doomed = 0, calls = 0; calls >= doomed; ++doomed) {
                SCOPED_TRACE(std::string(name_of(mode)) + ", call " + std::to_string(doomed));
                FakeCuda fresh;  // checks for leaks as it goes
                calls = 0;
                fresh.before_call = [&](const std::string&) {
                    if (calls++ == doomed) fail();
                };
                ++outcomes.at(live_a_little(machine, fresh, mode) ? 1 : 0);
            }
        }
    }
    EXPECT_GT(outcomes[0], 100);
    EXPECT_GT(outcomes[1], 100);
}

TEST_F(Faults, WithOpenGlElsewhereItWarnsOnceAndTakesTheRing) {
    fake.gl_runs_on = -1;
    Rig rig(Machine::fake_gpu, fake, {.mode = Mode::interop});
    rig.interop.set_mode(Mode::interop);
    EXPECT_EQ(rig.interop.mode(), Mode::ring);
    EXPECT_TRUE(rig.interop.device().is_cuda());
    EXPECT_THAT(rig.warnings,
                ElementsAre(testing::ContainsRegex("interop is not available: OpenGL runs on .*using ring")));
}

TEST_F(Faults, StrictThrowsInstead) {
    fake.gl_runs_on = -1;
    EXPECT_THAT(message_of<Error>([&] { Rig(Machine::fake_gpu, fake, {.mode = Mode::surface, .strict = true}); }),
                HasSubstr("mode surface is not available"));
}

TEST_F(Faults, AModeThatSilentlyLosesWritesIsNotOffered) {
    fake.loses_peer_writes = true;
    EXPECT_THAT(Rig(Machine::two_fake_gpus, fake).interop.status(Mode::p2p).reason, HasSubstr("test pattern"));
    fake.loses_mapped_writes = true;
    EXPECT_EQ(Rig(Machine::fake_gpu, fake).interop.mode(), Mode::ring);
}

TEST_F(Faults, AMapThatStartsFailingFallsBackWithTheContents) {
    Rig rig(Machine::fake_gpu, fake, {.mode = Mode::interop});
    Image<uchar4> image(rig.interop, {4, 4});
    rig.run(image, Access::write, 1);
    fail_from_now("map", 205);
    EXPECT_EQ(rig.run(image, Access::read, 0), stamped(Bytes(image.bytes()), 1));
    EXPECT_EQ(rig.interop.mode(), Mode::ring);
    EXPECT_EQ(rig.warnings.size(), 1U);
}

TEST_F(Faults, AFailureAtTheBraceIsThrownByTheNextMap) {
    Rig rig(Machine::fake_gpu, fake, {.mode = Mode::ring});
    Buffer<float> buffer(rig.interop, 1);
    const auto map = [&] { const Frame frame = rig.interop.map(rig.stream.handle(), buffer); };
    fail_from_now("synchronize", 700);
    map();
    EXPECT_EQ(message_of<CudaError>(map), "synchronize failed");
}

TEST_F(Faults, ASwitchThatRunsOutOfMemoryChangesNothing) {
    Rig rig(Machine::fake_gpu, fake, {.mode = Mode::interop});
    Image<uchar4> image(rig.interop, {4, 4});
    rig.run(image, Access::write, 1);
    ASSERT_TRUE(rig.interop.status(Mode::zero_copy).available);
    fake.before_call = [](const std::string& call) {
        if (call == "allocate_pinned") throw OutOfMemory("");
    };
    EXPECT_THROW(rig.interop.set_mode(Mode::zero_copy), OutOfMemory);
    EXPECT_EQ(rig.interop.mode(), Mode::interop);
    EXPECT_EQ(rig.run(image, Access::read, 0), stamped(Bytes(image.bytes()), 1));
}

TEST_F(Faults, ARingThatCannotBePinnedStillWorksAndSaysSo) {
    fail_from_now("pin", 1);
    const Rig rig(Machine::fake_gpu, fake, {.mode = Mode::ring, .strict = true});
    EXPECT_THAT(rig.interop.describe(), HasSubstr("pageable"));
}

TEST_F(Faults, TheComputeDeviceFollowsOpenGlUnlessChosen) {
    fake.gl_runs_on = 1;
    EXPECT_EQ(Rig(Machine::fake_gpu, fake).interop.device().index(), 1);
    const Rig apart(Machine::fake_gpu, fake, {.device = 0});
    EXPECT_EQ(apart.interop.describe(), "GPU 0 -> peer copy -> mapped buffer on GPU 1");
    EXPECT_EQ(message_of<InputError>([&] { Rig(Machine::fake_gpu, fake, {.device = 2}); }),
              "there is no CUDA device 2 (choose 0 to 1)");
}

TEST_F(Faults, WithoutAUsableGpuItRunsOnTheCpuAndSaysWhy) {
    const auto warnings = [&] { return Rig(Machine::fake_gpu, fake).warnings; };
    fail_from_now("require_kernel_image", 209);
    EXPECT_THAT(warnings(), ElementsAre(HasSubstr("no code for the GPU's architecture, sm_75")));
    fake.installed.driver = 12040;
    EXPECT_THAT(warnings(), ElementsAre(HasSubstr("too old: it supports CUDA 12.4")));
    fake.installed.driver = 0;
    EXPECT_THAT(warnings(), ElementsAre("running on the CPU back end: no NVIDIA driver is installed"));
    EXPECT_THROW(Rig(Machine::fake_gpu, fake, {.backend = Backend::cuda, .strict = true}), Error);
}

TEST_F(Faults, EachMisuseHasItsOwnMessage) {
    Rig rig(Machine::fake_gpu, fake);
    Rig other(Machine::cpu, fake);
    Buffer<float> mapped(rig.interop, 1);
    Buffer<float> spare(rig.interop, 1);
    const auto refusal = [](const auto& call) { return message_of<UsageError>(call); };
    const auto map = [&](Interop& interop, auto&... resources) {
        return refusal([&] { interop.map(rig.stream.handle(), resources...).unmap(); });
    };

    EXPECT_EQ(map(rig.interop, spare, spare), "cannot map: a resource is listed twice");
    EXPECT_EQ(map(other.interop, spare), "cannot map: a resource belongs to another Interop");
    EXPECT_THAT(refusal([&] { Image<float>(rig.interop, {0, 4}); }), HasSubstr("cannot be 0x4"));
    std::thread([&] {
        EXPECT_EQ(map(rig.interop, spare), "cannot map: this is not the thread that created the Interop");
    }).join();

    Frame frame = rig.interop.map(rig.stream.handle(), mapped);
    EXPECT_EQ(map(rig.interop, spare), "cannot map: the last frame is still mapped; list all resources in one call");
    EXPECT_EQ(refusal([&] { mapped.resize(2); }), "cannot resize: the resource is still mapped");
    EXPECT_EQ(refusal([&] { mapped.name(); }), "cannot hand a resource to OpenGL: the resource is still mapped");
    EXPECT_EQ(refusal([&] { mapped.read(); }), "cannot read back: the resource is still mapped");
    EXPECT_EQ(refusal([&] { rig.interop.set_mode(Mode::copy); }), "cannot change the mode: a frame is still mapped");
    EXPECT_EQ(refusal([&] { frame[spare]; }), "cannot use a resource: it was not listed when this frame was mapped");

    mapped = Buffer<float>(rig.interop, 1);
    EXPECT_THAT(rig.warnings, ElementsAre(HasSubstr("destroyed while mapped")));
    EXPECT_EQ(refusal([&] { frame[mapped]; }), "cannot use a frame: it has been unmapped");
}

TEST(NoContext, IsRefusedByName) {
    EXPECT_EQ(message_of<UsageError>([] { Interop(); }),
              "cannot create an Interop: no OpenGL context is current on this thread");
}

}  // namespace
}  // namespace warpglass
