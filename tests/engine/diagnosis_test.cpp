#include "doctor/diagnosis.hpp"

#include <gmock/gmock-matchers.h>

#include "support/gl_test.hpp"
#include "support/rig.hpp"

namespace warpglass {
namespace {

using testing::HasSubstr;

// CUDA works, and the window is on the given renderer with no interop.
Diagnosis without_interop(const char* vendor, const char* renderer, const Surroundings& surroundings = {}) {
    return {.surroundings = surroundings,
            .gl = gl::ContextInfo{vendor, renderer, "4.6"},
            .gl_is_a_window = true,
            .built_with_cuda = true,
            .versions = {13000, 13000},
            .devices = {{.name = "GPU"}},
            .compute_device = 0};
}

std::string advice(const Diagnosis& diagnosis) {
    std::string text;
    for (const Remedy& remedy : remedies(diagnosis)) text += remedy.problem + " " + remedy.fix + "\n";
    return text;
}

TEST(Remedies, NameTheFixForEachWayOfLosingInterop) {
    EXPECT_THAT(advice(without_interop("Intel", "Iris Xe", {.laptop = true})),
                HasSubstr("__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia"));
    EXPECT_THAT(advice(without_interop("Intel", "UHD 770")), HasSubstr("cable"));
    EXPECT_THAT(advice(without_interop("Microsoft", "D3D12", {.wsl = true})), HasSubstr("No setting helps"));
    EXPECT_THAT(advice(without_interop("Mesa", "llvmpipe")), testing::ContainsRegex("runs on llvmpipe.*SSH, VNC"));
    EXPECT_THAT(advice(without_interop("NVIDIA", "T4", {.remote = true})), HasSubstr("VirtualGL"));
    EXPECT_THAT(advice(without_interop("NVIDIA", "RTX", {.visible_devices = "1"})),
                HasSubstr("CUDA_VISIBLE_DEVICES is '1'"));

    Diagnosis container = without_interop("Mesa", "llvmpipe", {.container = true});
    container.gl_is_a_window = false;
    EXPECT_THAT(advice(container), testing::ContainsRegex("NVIDIA_DRIVER_CAPABILITIES.*10_nvidia.json"));
    container.gl.reset();
    EXPECT_THAT(advice(container), testing::ContainsRegex("no OpenGL 4.5.*NVIDIA_DRIVER_CAPABILITIES"));
}

using Doctor = GlTest;

TEST_F(Doctor, HasNothingToFixOnAHealthyMachine) {
    FakeCuda fake;
    Rig rig(Machine::fake_gpu, fake);
    const Diagnosis diagnosis = diagnose(&rig.interop, &fake);
    EXPECT_EQ(advice(diagnosis), "");
    EXPECT_THAT(to_text(diagnosis), HasSubstr("device 0: Fake GPU 0, sm_75, 0 B, computes, runs OpenGL"));
}

TEST_F(Doctor, TellsTwoGpusApart) {
    FakeCuda fake;
    Rig rig(Machine::two_fake_gpus, fake);
    Diagnosis diagnosis = diagnose(&rig.interop, &fake);
    diagnosis.surroundings = {};
    EXPECT_THAT(to_text(diagnosis), HasSubstr("no: OpenGL runs on GPU 0 and CUDA on GPU 1"));
    EXPECT_THAT(advice(diagnosis), HasSubstr("--mode p2p, or compute on the display GPU with --device 0"));
}

TEST_F(Doctor, TellsAnOldDriverFromNoneAndFromAMissingArchitecture) {
    FakeCuda fake;
    const auto examined = [&] {
        Diagnosis diagnosis = diagnose(nullptr, &fake);
        diagnosis.surroundings = {};
        return advice(diagnosis);
    };
    fake.before_call = [](const std::string& call) {
        if (call == "require_kernel_image") throw CudaError(209, "no kernel image");
    };
    EXPECT_THAT(examined(), HasSubstr("CMAKE_CUDA_ARCHITECTURES"));
    fake.installed.driver = 12020;
    EXPECT_THAT(examined(), HasSubstr("Update the NVIDIA driver"));
    fake.installed.driver = 0;
    EXPECT_THAT(examined(), HasSubstr("install your distribution's NVIDIA driver"));
    EXPECT_THAT(advice(diagnose(nullptr, nullptr)), HasSubstr("install the CUDA Toolkit"));
}

}  // namespace
}  // namespace warpglass
