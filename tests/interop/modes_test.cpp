// One suite for every mode on every machine.
#include <algorithm>

#include "gl/context.hpp"
#include "gl/render_target.hpp"
#include "interop/allocations.hpp"
#include "interop/mode_traits.hpp"
#include "support/backend_test.hpp"
#include "support/gl_test.hpp"
#include "support/rig.hpp"
#include "views/image_painter.hpp"

namespace warpglass {
namespace {

using Setting = std::pair<Machine, Mode>;

std::vector<Setting> settings() {
    std::vector<Setting> all{{Machine::cpu, Mode::copy}, {Machine::cpu, Mode::ring}};
    for (const Mode mode : all_modes) {
        all.emplace_back(Machine::fake_gpu, mode);
        if (mode != Mode::interop && mode != Mode::surface) all.emplace_back(Machine::two_fake_gpus, mode);
        all.emplace_back(Machine::cuda, mode);
    }
    return all;
}

class EveryMode : public testing::TestWithParam<Setting> {
protected:
    void SetUp() override {
        const auto [machine, mode] = GetParam();
        const bool real = machine == Machine::cuda;
        if (real) {
            SKIP_WITHOUT_CUDA();
        }
        rig = std::make_unique<Rig>(machine, fake, InteropOptions{.mode = mode});
        if (real && gl::context_info().vendor.find("NVIDIA") == std::string::npos && rig->interop.mode() != mode) {
            GTEST_SKIP() << rig->interop.status(mode).reason;
        }
    }

    void TearDown() override {
        if (!IsSkipped()) {
            EXPECT_EQ(rig->warnings, std::vector<std::string>());
        }
    }

    template <class Shared>
    void expect_every_access_to_work(Shared resource) {
        const Bytes zeros(resource.bytes());
        EXPECT_EQ(rig->run(resource, Access::read, 0), zeros);
        rig->run(resource, Access::write, 1);
        EXPECT_EQ(rig->run(resource, Access::read_write, 2), stamped(zeros, 1));
        const Bytes twice = stamped(stamped(zeros, 1), 2);
        EXPECT_EQ(contents(resource), twice);
        EXPECT_EQ(rig->run(resource, Access::read, 0), twice);
        EXPECT_EQ(contents(resource), twice);
    }

    template <class... Pixel>
    void expect_images_to_work(Size size) {
        (expect_every_access_to_work(Image<Pixel>(rig->interop, size)), ...);
    }

    CheckedContext context;
    FakeCuda fake;
    std::unique_ptr<Rig> rig;
};

INSTANTIATE_TEST_SUITE_P(, EveryMode, testing::ValuesIn(settings()), [](const auto& test) {
    std::string name = std::string(name_of(test.param.second)) + "_on_" + name_of(test.param.first);
    std::ranges::replace(name, '-', '_');
    return name;
});

TEST_P(EveryMode, CarriesEveryPixelFormatAtOddWidths) {
    expect_images_to_work<unsigned char, uchar2, uchar4, Half, Half2, Half4, float, float2, float4>({37, 5});
    expect_images_to_work<unsigned char>({1, 1});
}

TEST_P(EveryMode, CarriesVerticesAndIndices) {
    expect_every_access_to_work(Buffer<float4>(rig->interop, 70001));
    expect_every_access_to_work(Buffer<std::uint16_t>(rig->interop, 3));
    expect_every_access_to_work(Buffer<unsigned>(rig->interop, 0));
}

TEST_P(EveryMode, CarriesABufferThatIsCopiedInPieces) {
    const Machine machine = GetParam().first;
    if (machine != Machine::cpu && machine != Machine::cuda) GTEST_SKIP() << "the pieces are OpenGL's alone";
    Buffer<float4> buffer(rig->interop, (1 << 21) + 77);
    rig->run(buffer, Access::write, 1);
    const Bytes expected = stamped(Bytes(buffer.bytes()), 1);
    EXPECT_TRUE(contents(buffer) == expected);
    EXPECT_TRUE(rig->run(buffer, Access::read, 0) == expected);
}

TEST_P(EveryMode, ReadingABufferLeavesItInVideoMemory) {
    if (gl::context_info().vendor.find("NVIDIA") == std::string::npos) GTEST_SKIP() << "only NVIDIA's driver tells";
    Buffer<float4> buffer(rig->interop, 1 << 20);
    rig->run(buffer, Access::write, 1);
    glDebugMessageCallback(nullptr, nullptr);
    glDebugMessageControl(GL_DONT_CARE, GL_DEBUG_TYPE_PERFORMANCE, GL_DONT_CARE, 0, nullptr, GL_TRUE);
    buffer.read_bytes();
    std::array<char, 4096> text{};
    while (glGetDebugMessageLog(1, text.size(), nullptr, nullptr, nullptr, nullptr, nullptr, text.data()) > 0) {
        const std::string_view message(text.data());
        EXPECT_FALSE(message.find("object " + std::to_string(buffer.name()) + " ") != std::string_view::npos &&
                     message.find("from VIDEO memory") != std::string_view::npos)
            << message;
    }
}

TEST_P(EveryMode, AKernelSeesWhatOpenGlWrote) {
    Image<uchar4> image(rig->interop, {5, 3});
    rig->run(image, Access::write, 1);
    const std::array<unsigned char, 4> grey{9, 9, 9, 9};
    glClearTexImage(image.texture(), 0, GL_RGBA, GL_UNSIGNED_BYTE, grey.data());
    EXPECT_EQ(rig->run(image, Access::read, 0), Bytes(image.bytes(), 9));
}

TEST_P(EveryMode, SharesTheCallersBuffersAndLeavesThemAlive) {
    const Bytes before(64, 5);
    const gl::Buffer sealed = gl::make_buffer(std::span(before));
    const gl::Buffer classic = gl::make_buffer(before.size(), GL_DYNAMIC_STORAGE_BIT, before.data());
    for (const GLuint name : {sealed.name(), classic.name()}) {
        {
            auto adopted = Buffer<float4>::adopt(rig->interop, name);
            EXPECT_EQ(adopted.size(), 4U);
            EXPECT_EQ(rig->run(adopted, Access::read_write, 1), before);
            EXPECT_THROW(adopted.resize(5), UsageError);
        }
        Bytes after(before.size());
        glGetNamedBufferSubData(name, 0, after.size(), after.data());
        EXPECT_EQ(after, stamped(before, 1));
    }
}

TEST_P(EveryMode, KeepsTheCallersTextureUpToDate) {
    const Bytes before(std::size_t{4} * 5 * 3, 9);
    for (const GLint format : {GL_RGBA8, GL_RGBA, GL_SRGB8_ALPHA8}) {
        GLuint name = 0;
        glGenTextures(1, &name);
        const gl::Texture texture(name);
        glBindTexture(GL_TEXTURE_2D, name);
        glTexImage2D(GL_TEXTURE_2D, 0, format, 5, 3, 0, GL_RGBA, GL_UNSIGNED_BYTE, before.data());
        auto adopted = Image<uchar4>::adopt(rig->interop, name);
        EXPECT_EQ(rig->run(adopted, Access::read_write, 1), before) << format;
        EXPECT_EQ(gl::integer(GL_TEXTURE_BINDING_2D), static_cast<GLint>(name));
        Bytes after(before.size());
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, after.data());
        EXPECT_EQ(after, stamped(before, 1)) << format;
    }
}

TEST_P(EveryMode, ReadsTheCallersDepthTexture) {
    for (const GLenum format : {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT24, GL_DEPTH24_STENCIL8}) {
        const gl::Texture texture = gl::make_texture({3, 2}, format);
        const gl::Framebuffer framebuffer = gl::make_framebuffer();
        glNamedFramebufferTexture(framebuffer.name(), GL_DEPTH_ATTACHMENT, texture.name(), 0);
        auto depth = Image<float>::adopt(rig->interop, texture.name());
        for (const float drawn : {0.25F, 0.75F}) {
            glClearNamedFramebufferfv(framebuffer.name(), GL_DEPTH, 0, &drawn);
            float seen = 0;
            std::memcpy(&seen, &rig->run(depth, Access::read, 0).at(5 * sizeof seen), sizeof seen);
            EXPECT_NEAR(seen, drawn, 1e-6) << format;
            EXPECT_EQ(gl::integer(GL_CURRENT_PROGRAM) + gl::integer(GL_TEXTURE_BINDING_2D), 0);
        }
        EXPECT_EQ(message_of<UsageError>([&] { rig->run(depth, Access::write, 0); }),
                  "cannot map: a depth texture must be read_only");
    }
}

TEST_F(GlTest, AdoptionSaysWhatStandsInTheWay) {
    Interop interop({.backend = Backend::cpu});
    const auto refusal = [&](auto adopt, unsigned name) {
        const std::string message = message_of<UsageError>([&] { adopt(interop, name); });
        return message.substr(message.find(": ") + 2);
    };
    const gl::Buffer odd = gl::make_buffer(20);
    EXPECT_EQ(refusal(Buffer<float4>::adopt, 999), "this context has no such buffer");
    EXPECT_EQ(refusal(Buffer<float4>::adopt, odd.name()), "its 20 bytes are not a whole number of 16-byte elements");
    EXPECT_EQ(refusal(Image<float>::adopt, 999), "this context has no such texture");
    GLuint cube = 0;
    glCreateTextures(GL_TEXTURE_CUBE_MAP, 1, &cube);
    EXPECT_EQ(refusal(Image<float>::adopt, gl::Texture(cube).name()), "it is not a GL_TEXTURE_2D");
    EXPECT_EQ(refusal(Image<uchar4>::adopt, gl::make_texture({2, 2}, GL_DEPTH_COMPONENT24).name()),
              "it holds depth, which is shared as an Image<float>");
    EXPECT_TRUE(
        refusal(Image<uchar4>::adopt, gl::make_texture({2, 2}, GL_RGB8).name()).starts_with("its format does not"));
}

TEST_P(EveryMode, NoFrameIsStaleOrTornBehindASlowKernel) {
    const Size size{64, 32};
    Image<uchar4> image(rig->interop, size);
    Buffer<uchar4> buffer(rig->interop, size.area());
    const ImagePainter painter;
    std::vector<gl::RenderTarget> drawn;
    std::vector<gl::Buffer> copied;
    // Nothing is read back until the end, so only the library orders GL against the stream.
    for (unsigned stamp = 0; stamp < 8; ++stamp) {
        {
            const Frame frame = rig->interop.map(rig->stream.handle(), image, buffer);
            const Stamping slowly{.stamp = stamp, .delay_cycles = 4'000'000};
            rig->launch(frame[image], slowly);
            rig->launch(ImageView(frame[buffer].data(), size), slowly);
        }
        drawn.emplace_back(size, GL_RGBA8, gl::RenderTarget::Depth::none).bind();
        painter.draw(image, stamp % 2 == 0 ? Filter::nearest : Filter::linear);
        glCopyNamedBufferSubData(buffer.name(), copied.emplace_back(gl::make_buffer(buffer.bytes())).name(), 0, 0,
                                 buffer.bytes());
    }
    for (unsigned stamp = 0; stamp < drawn.size(); ++stamp) {
        Bytes seen(image.bytes());
        const Bytes expected = stamped(seen, stamp);
        glGetNamedBufferSubData(copied[stamp].name(), 0, seen.size(), seen.data());
        EXPECT_EQ(seen, expected) << "buffer of frame " << stamp;
        const std::vector<uchar4> pixels = gl::read_pixels(drawn[stamp].framebuffer(), size);
        for (std::size_t i = 0; i < pixels.size(); ++i) ASSERT_EQ(pixels[i].x, expected[4 * i]) << "frame " << stamp;
    }
}

TEST_P(EveryMode, LeavesPixelStateAsItFoundIt) {
    Image<unsigned char> image(rig->interop, {7, 3});
    const gl::Buffer callers = gl::make_buffer(16);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, callers.name());
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 99);
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    expect_every_access_to_work(std::move(image));
    EXPECT_EQ(gl::integer(GL_PIXEL_UNPACK_BUFFER_BINDING), static_cast<GLint>(callers.name()));
    EXPECT_EQ(gl::integer(GL_UNPACK_ROW_LENGTH), 99);
    EXPECT_EQ(gl::integer(GL_PACK_ALIGNMENT), 8);
}

TEST_P(EveryMode, ASteadyFrameMapsOnceAndAllocatesNothing) {
    const auto allocations = [&] {
        if (rig->fake == nullptr) return host_allocations() + driver_allocations();
        // The test double makes allocations of its own.
        long count = gl::live_objects();
        for (const char* call : {"allocate_device", "allocate_pinned", "pin", "register_buffer", "register_texture",
                                 "create_stream", "create_event"})
            count += fake.calls[call];
        return count;
    };
    const long at_start = allocations();
    Image<uchar4> image(rig->interop, {8, 8});
    Buffer<float4> buffer(rig->interop, 8);
    const auto run_frame = [&] { rig->interop.map(rig->stream.handle(), image, buffer).unmap(); };
    run_frame();
    fake.calls["map"] = 0;
    const long when_steady = allocations();
    ASSERT_GT(when_steady, at_start);
    constexpr int frames = 4;
    for (int frame = 0; frame < frames; ++frame) run_frame();
    EXPECT_EQ(allocations(), when_steady);
    EXPECT_EQ(fake.calls["map"], rig->fake != nullptr && traits_of(GetParam().second).maps() ? frames : 0);
}

TEST_P(EveryMode, ARefusedResizeChangesNothing) {
    Image<float4> image(rig->interop, {3, 3});
    rig->run(image, Access::write, 1);
    EXPECT_THROW(image.resize({16384, 16384}), OutOfMemory);
    EXPECT_THROW(image.resize({1 << 20, 1}), OutOfMemory);
    EXPECT_EQ(contents(image), stamped(Bytes(9 * sizeof(float4)), 1));
}

}  // namespace
}  // namespace warpglass
