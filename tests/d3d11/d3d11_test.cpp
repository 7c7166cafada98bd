// warpglass/d3d11.hpp on real Direct3D, with the double for CUDA.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <numeric>
#include <sstream>
#include <warpglass/d3d11.hpp>

#include "example.hpp"
#include "fake_cuda.hpp"

namespace warpglass::d3d11 {
namespace {

using fake_cuda::state;
using Floats = std::vector<float>;

ComPtr<ID3D11Device> new_device() {
    ComPtr<ID3D11Device> device;
    check(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0, D3D11_SDK_VERSION, &device,
                            nullptr, nullptr),
          "D3D11CreateDevice");
    return device;
}

template <class Exception = UsageError>
testing::AssertionResult throws(const std::function<void()>& action, const std::string& words) {
    try {
        action();
    } catch (const Exception& error) {
        if (std::string(error.what()).find(words) != std::string::npos) return testing::AssertionSuccess();
        return testing::AssertionFailure() << "it says: " << error.what();
    }
    return testing::AssertionFailure() << "nothing was thrown";
}

Floats ramp(std::size_t count, float first = 1) {
    Floats values(count);
    std::iota(values.begin(), values.end(), first);
    return values;
}

ULONG references_to(IUnknown* object) {
    object->AddRef();
    return object->Release();
}

// Each test must keep CUDA's rules, and leave nothing behind.
class Direct3D : public testing::Test {
protected:
    static void SetUpTestSuite() { device = new_device(); }
    static void TearDownTestSuite() { device.Reset(); }

    void SetUp() override {
        state = {};
        device->GetImmediateContext(&context);
    }

    void TearDown() override {
        for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
        EXPECT_EQ(state.breaches, std::vector<std::string>{});
        EXPECT_EQ(state.allocations.size(), 0U);
        EXPECT_EQ(state.handles.size(), 0U);
        EXPECT_EQ(state.last_error, cudaSuccess);
        for (const CUstream_st& stream : state.streams) EXPECT_EQ(stream.work.size(), 0U);
    }

    InteropOptions options(InteropOptions given = {}) {
        given.warn = [this](const std::string& warning) { warnings.push_back(warning); };
        return given;
    }

    void expect_one_warning(const std::string& words) const {
        ASSERT_EQ(warnings.size(), 1U);
        EXPECT_NE(warnings[0].find(words), std::string::npos) << warnings[0];
    }

    cudaStream_t new_stream(const Interop& interop) {
        cudaSetDevice(interop.device());
        cudaStreamCreate(&streams.emplace_back());
        return streams.back();
    }

    // Writes a ramp through each of them, in one frame.
    template <class... Resources>
    void fill(Interop& interop, Resources&... resources) {
        cudaStream_t stream = new_stream(interop);
        const auto queue = [&](float* data, std::size_t bytes) {
            fake_cuda::launch(stream, [=] { std::iota(data, data + bytes / sizeof(float), 1.0F); });
        };
        Frame frame = interop.map(stream, resources...);
        (queue(frame[resources].data(), resources.bytes()), ...);
        frame.unmap();
    }

    static ComPtr<ID3D11Buffer> new_buffer(const Floats& values, D3D11_USAGE usage = D3D11_USAGE_DEFAULT,
                                           ID3D11Device* owner = device.Get()) {
        const D3D11_BUFFER_DESC facts{UINT(values.size() * sizeof(float)), usage, D3D11_BIND_VERTEX_BUFFER, 0, 0, 0};
        const D3D11_SUBRESOURCE_DATA data{values.data(), 0, 0};
        ComPtr<ID3D11Buffer> buffer;
        check(owner->CreateBuffer(&facts, &data, &buffer), "CreateBuffer");
        return buffer;
    }

    // It is 4x2.
    static ComPtr<ID3D11Texture2D> new_texture(DXGI_FORMAT format, UINT bindings = D3D11_BIND_RENDER_TARGET,
                                               UINT levels = 1, UINT samples = 1) {
        const D3D11_TEXTURE2D_DESC facts{4, 2, levels, 1, format, {samples, 0}, D3D11_USAGE_DEFAULT, bindings, 0, 0};
        ComPtr<ID3D11Texture2D> texture;
        check(device->CreateTexture2D(&facts, nullptr, &texture), "CreateTexture2D");
        return texture;
    }

    static inline ComPtr<ID3D11Device> device;
    ComPtr<ID3D11DeviceContext> context;
    std::vector<std::string> warnings;
    std::vector<cudaStream_t> streams;
};

class EachMode : public Direct3D, public testing::WithParamInterface<Mode> {
protected:
    InteropOptions in_mode() { return options({.mode = GetParam(), .strict = true}); }
};

INSTANTIATE_TEST_SUITE_P(Direct3D, EachMode, testing::Values(Mode::interop, Mode::copy),
                         [](const auto& test) { return test.param == Mode::copy ? "copy" : "interop"; });

TEST_P(EachMode, ResourcesAreRegisteredOnceAndMappedInOneCall) {
    Interop interop(device.Get(), in_mode());
    Buffer<float> buffer(interop, 7);
    Image<float> image(interop, {5, 3});
    EXPECT_EQ(buffer.read(), Floats(7));
    EXPECT_EQ(image.read(), Floats(15));
    const int allocations = state.calls["cudaMalloc"];
    for (int frame = 0; frame < 3; ++frame) {
        image.clear();
        EXPECT_EQ(image.read(), Floats(15));
        fill(interop, buffer, image);
        EXPECT_EQ(buffer.read(), ramp(7));
        EXPECT_EQ(image.read(), ramp(15));
    }
    const bool is_shared = GetParam() == Mode::interop;
    EXPECT_EQ(image.mode(), GetParam());
    EXPECT_EQ(state.calls["cudaGraphicsD3D11RegisterResource"], is_shared ? 2 : 0);
    EXPECT_EQ(state.calls["cudaGraphicsMapResources"], is_shared ? 3 : 0);
    EXPECT_EQ(state.calls["cudaStreamSynchronize"] == 0, is_shared);
    EXPECT_EQ(state.calls["cudaMalloc"], allocations);
    EXPECT_TRUE(warnings.empty());
}

TEST_P(EachMode, KernelsSeeWhatDirect3DWrote) {
    Interop interop(device.Get(), in_mode());
    Buffer<float> sums = Buffer<float>::adopt(interop, new_buffer(ramp(15)).Get());
    Image<float> image(interop, {5, 3});
    context->UpdateSubresource(image.texture(), 0, nullptr, Floats(15, 10).data(), 5 * sizeof(float), 0);
    cudaStream_t stream = new_stream(interop);
    {
        const Frame frame = interop.map(stream, read_write(sums), read_only(image));
        fake_cuda::launch(stream, [to = frame[sums], from = frame[image]] {
            for (int index = 0; index < 15; ++index) to[index] += from.load(index % 5, index / 5);
        });
    }
    EXPECT_EQ(sums.read(), ramp(15, 11));
    EXPECT_EQ(image.read(), Floats(15, 10));
}

TEST_P(EachMode, EveryPixelTypeKeepsItsBytes) {
    Interop interop(device.Get(), in_mode());
    cudaStream_t stream = new_stream(interop);
    const auto try_pixel = [&]<class T>(T) {
        Image<T> image(interop, {7, 3});
        std::vector<unsigned char> bytes(21 * sizeof(T));
        for (std::size_t index = 0; index < bytes.size(); ++index) bytes[index] = 5 + index % 53;
        Frame frame = interop.map(stream, image);
        void* pixels = frame[image].data();
        fake_cuda::launch(stream, [&] { std::memcpy(pixels, bytes.data(), bytes.size()); });
        frame.unmap();
        EXPECT_EQ(std::memcmp(image.read().data(), bytes.data(), bytes.size()), 0) << typeid(T).name();
    };
    std::apply([&](auto... pixels) { (try_pixel(pixels), ...); },
               std::tuple<unsigned char, uchar2, uchar4, Half, Half2, Half4, float, float2, float4>{});
}

TEST_P(EachMode, AnAdoptedTextureKeepsItsOtherLevelsAndItsReferences) {
    Interop interop(device.Get(), in_mode());
    const ComPtr<ID3D11Texture2D> texture = new_texture(DXGI_FORMAT_R32_FLOAT, D3D11_BIND_SHADER_RESOURCE, 2);
    context->UpdateSubresource(texture.Get(), 1, nullptr, ramp(2, 50).data(), 2 * sizeof(float), 0);
    {
        Image<float> image = Image<float>::adopt(interop, texture.Get());
        fill(interop, image);
        EXPECT_EQ(image.read(), ramp(8));
        EXPECT_EQ(image.texture(), texture.Get());
    }
    EXPECT_EQ(references_to(texture.Get()), 1U);
    Image<float> second_level(interop, {2, 1});
    context->CopySubresourceRegion(second_level.texture(), 0, 0, 0, 0, texture.Get(), 1, nullptr);
    EXPECT_EQ(second_level.read(), ramp(2, 50));
    for (const DXGI_FORMAT format : {DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, DXGI_FORMAT_B8G8R8A8_UNORM})
        EXPECT_EQ(Image<uchar4>::adopt(interop, new_texture(format).Get()).mode(), GetParam());
}

TEST_P(EachMode, ResizingGivesZerosAndAFailureChangesNothing) {
    Interop interop(device.Get(), in_mode());
    Buffer<float> buffer(interop, 3);
    Image<float> image(interop, {2, 2});
    fill(interop, buffer, image);
    buffer.resize(3);
    EXPECT_EQ(buffer.read(), ramp(3));
    const ComPtr<ID3D11Buffer> old = buffer.buffer();
    buffer.resize(9);
    EXPECT_EQ(references_to(old.Get()), 1U);
    EXPECT_EQ(buffer.read(), Floats(9));

    state.failures["cudaMalloc"] = cudaErrorMemoryAllocation;
    EXPECT_TRUE(throws<OutOfMemory>([&] { image.resize({3, 3}); }, "cudaMalloc"));
    EXPECT_EQ(image.read(), ramp(4));
    state.failures.clear();
    image.resize({3, 3});
    fill(interop, buffer, image);
    EXPECT_EQ(buffer.read(), ramp(9));
    EXPECT_EQ(image.read(), ramp(9));
}

TEST_P(EachMode, AKernelThatReadsIsNotOvertakenByTheNextFrameOrByDestruction) {
    Interop interop(device.Get(), in_mode());
    std::optional<Image<float>> image(std::in_place, interop, Size{1, 1});
    Floats seen;
    const auto read_on_new_stream = [&] {
        cudaStream_t stream = new_stream(interop);
        const Frame frame = interop.map(stream, read_only(*image));
        fake_cuda::launch(stream, [&seen, view = frame[*image]] { seen.push_back(view.load(0, 0)); });
    };
    read_on_new_stream();
    fill(interop, *image);
    read_on_new_stream();
    image.reset();
    EXPECT_EQ(seen, (Floats{0, 1}));
}

TEST_P(EachMode, ThingsMayBeDestroyedInAnyOrder) {
    std::optional<Interop> interop(std::in_place, device.Get(), in_mode());
    std::optional<Buffer<float>> first(std::in_place, *interop, 2);
    Buffer<float> second(*interop, 2);
    Frame frame = interop->map(nullptr, *first, read_write(second));
    const Buffer<float> moved = std::move(second);
    EXPECT_EQ(frame[moved].size(), 2U);
    interop.reset();
    first.reset();
    expect_one_warning("destroyed while mapped");
    EXPECT_TRUE(throws([&] { frame[moved]; }, "it has been unmapped"));
    EXPECT_EQ(moved.read(), Floats(2));
    // The adapter's device is 1.
    EXPECT_EQ(state.current_device, 0);
}

TEST_P(EachMode, MisuseOfAFrameIsRefused) {
    Interop interop(device.Get(), in_mode()), other(device.Get(), in_mode());
    Buffer<float> buffer(interop, 2), unlisted(interop, 2), foreign(other, 2);
    Image<float> image(interop, {2, 2});
    EXPECT_TRUE(throws([&] { (void)interop.map(nullptr, buffer, read_only(buffer)); }, "listed twice"));
    EXPECT_TRUE(throws([&] { (void)interop.map(nullptr, foreign); }, "another Interop"));
    std::thread([&] { EXPECT_TRUE(throws([&] { (void)interop.map(nullptr, buffer); }, "not the thread")); }).join();

    Frame frame = interop.map(nullptr, buffer, image);
    EXPECT_TRUE(throws([&] { (void)interop.map(nullptr, unlisted); }, "the last frame is still mapped"));
    EXPECT_TRUE(throws([&] { frame[unlisted]; }, "not listed"));
    EXPECT_TRUE(throws([&] { buffer.read(); }, "cannot read: the resource is still mapped"));
    EXPECT_TRUE(throws([&] { buffer.clear(); }, "cannot clear: the resource is still mapped"));
    EXPECT_TRUE(throws([&] { buffer.resize(5); }, "cannot resize: the resource is still mapped"));
    EXPECT_TRUE(throws([&] { buffer.buffer(); }, "still mapped"));
    EXPECT_TRUE(throws([&] { image.texture(); }, "still mapped"));
    frame.unmap();
    frame.unmap();
    EXPECT_TRUE(throws([&] { frame[buffer]; }, "it has been unmapped"));

    Buffer<float>& emptied = unlisted;
    buffer = std::move(unlisted);
    EXPECT_TRUE(throws([&] { (void)interop.map(nullptr, emptied); }, "moved from"));
}

TEST_F(Direct3D, WhatCannotBeSharedIsRefused) {
    EXPECT_TRUE(throws([] { Interop(nullptr); }, "the Direct3D device is null"));
    EXPECT_TRUE(throws([] { Interop(device.Get(), {.mode = Mode::ring}); }, "only the modes interop and copy"));
    Interop interop(device.Get(), options());
    for (const std::size_t size : {std::size_t{0}, std::size_t{1} << 29, SIZE_MAX})
        EXPECT_TRUE(throws([&] { Buffer<float>(interop, size); }, "at least one, and under 2 GiB"));
    for (const Size size : {Size{0, 1}, Size{1, -1}, Size{16385, 1}, Size{16384, 16384}})
        EXPECT_TRUE(throws([&] { Image<float4>(interop, size); }, "from 1 to 16384, and the whole under 2 GiB"));

    const auto refuses_buffer = [&](const ComPtr<ID3D11Buffer>& buffer, const char* words) {
        return throws([&] { Buffer<float2>::adopt(interop, buffer.Get()); }, words);
    };
    EXPECT_TRUE(refuses_buffer(nullptr, "it is null"));
    EXPECT_TRUE(refuses_buffer(new_buffer(ramp(3)), "12 bytes are no whole number of elements of 8"));
    EXPECT_TRUE(refuses_buffer(new_buffer(ramp(2), D3D11_USAGE_IMMUTABLE), "D3D11_USAGE_DEFAULT"));
    EXPECT_TRUE(refuses_buffer(new_buffer(ramp(2), D3D11_USAGE_DEFAULT, new_device().Get()), "another Direct3D"));
    Buffer<float2> adopted = Buffer<float2>::adopt(interop, new_buffer(ramp(2)).Get());
    EXPECT_TRUE(refuses_buffer(adopted.buffer(), "shared already"));
    EXPECT_TRUE(throws([&] { adopted.resize(4); }, "cannot resize an adopted object"));

    const auto refuses_texture = [&](const ComPtr<ID3D11Texture2D>& texture, const char* words) {
        return throws([&] { Image<uchar4>::adopt(interop, texture.Get()); }, words);
    };
    EXPECT_TRUE(refuses_texture(nullptr, "it is null"));
    EXPECT_TRUE(refuses_texture(new_texture(DXGI_FORMAT_R32_FLOAT), "format is 41, and the pixel type needs 28"));
    EXPECT_TRUE(refuses_texture(new_texture(DXGI_FORMAT_D32_FLOAT, D3D11_BIND_DEPTH_STENCIL), "depth"));
    EXPECT_TRUE(
        refuses_texture(new_texture(DXGI_FORMAT_R8G8B8A8_UNORM, D3D11_BIND_RENDER_TARGET, 1, 4), "multisampled"));
}

TEST_F(Direct3D, AnAdapterWithNoCudaDeviceCopiesWithOneWarning) {
    state.adapter_device.reset();
    EXPECT_TRUE(throws<Error>([&] { Interop(device.Get(), options({.strict = true})); }, "has no CUDA device"));
    Interop interop(device.Get(), options());
    Buffer<float> buffer(interop, 3);
    Image<float> image(interop, {2, 2});
    fill(interop, buffer, image);
    EXPECT_EQ(image.read(), ramp(4));
    EXPECT_EQ(interop.mode(), Mode::copy);
    EXPECT_EQ(interop.device(), 0);
    expect_one_warning("copying through the host: the Direct3D adapter has no CUDA device");
}

TEST_F(Direct3D, AnotherDeviceThanTheAdaptersCopies) {
    EXPECT_EQ(Interop(device.Get(), options()).device(), 1);
    EXPECT_TRUE(throws<CudaError>([&] { Interop(device.Get(), options({.device = 7})); }, "selecting the CUDA device"));
    const Interop interop(device.Get(), options({.device = 0}));
    EXPECT_EQ(interop.device(), 0);
    EXPECT_EQ(interop.mode(), Mode::copy);
    expect_one_warning("is CUDA device 1, and kernels run on device 0");
}

TEST_F(Direct3D, AFailedRegistrationCopiesWithOneWarning) {
    Interop interop(device.Get(), options()), strict(device.Get(), options({.strict = true}));
    Buffer<float> shared(interop, 2);
    state.failures["cudaGraphicsD3D11RegisterResource"] = cudaErrorUnknown;
    EXPECT_TRUE(throws<CudaError>([&] { Buffer<float>(strict, 2); }, "cudaGraphicsD3D11RegisterResource"));
    Buffer<float> copied(interop, 3);
    Image<float> image(interop, {2, 2});
    fill(interop, copied, shared, image);
    EXPECT_EQ(shared.mode(), Mode::interop);
    EXPECT_EQ(copied.mode(), Mode::copy);
    EXPECT_EQ(shared.read(), ramp(2));
    EXPECT_EQ(copied.read(), ramp(3));
    EXPECT_EQ(image.read(), ramp(4));
    expect_one_warning("copying through the host: cudaGraphicsD3D11RegisterResource");
}

TEST_F(Direct3D, AFailedCallIsNamedAndLeavesNothingMapped) {
    Interop interop(device.Get(), options());
    Buffer<float> buffer(interop, 2);
    Image<float> image(interop, {2, 2});
    for (const char* call : {"cudaStreamWaitEvent", "cudaGraphicsResourceSetMapFlags", "cudaGraphicsMapResources",
                             "cudaGraphicsResourceGetMappedPointer", "cudaGraphicsSubResourceGetMappedArray",
                             "cudaMemcpy2DFromArrayAsync", "cudaMemcpy2DToArrayAsync", "cudaGraphicsUnmapResources"}) {
        state.failures = {{call, cudaErrorUnknown}};
        EXPECT_TRUE(throws<CudaError>([&] { interop.map(nullptr, buffer, read_write(image)).unmap(); }, call));
        state.failures.clear();
        fill(interop, buffer, image);
        EXPECT_EQ(image.read(), ramp(4)) << call;
    }
    state.failures = {{"cudaGraphicsUnmapResources", cudaErrorUnknown}};
    { const Frame frame = interop.map(nullptr, buffer); }
    state.failures.clear();
    EXPECT_TRUE(throws<CudaError>([&] { (void)interop.map(nullptr, buffer); }, "cudaGraphicsUnmapResources"));
    EXPECT_NO_THROW(interop.map(nullptr, buffer).unmap());
}

TEST_F(Direct3D, TheDoubleNoticesBreaches) {
    Interop interop(device.Get(), options());
    Buffer<float> buffer(interop, 2);
    ID3D11Buffer* raw = buffer.buffer();
    cudaStream_t stream = new_stream(interop);
    Frame frame = interop.map(stream, read_only(buffer));
    fake_cuda::launch(stream, [view = frame[buffer]] { view[0] = 1; });
    context->UpdateSubresource(raw, 0, nullptr, ramp(2).data(), 0, 0);
    frame.unmap();
    cudaGraphicsResource_t again = nullptr;
    EXPECT_NE(cudaGraphicsD3D11RegisterResource(&again, raw, 0), cudaSuccess);
    EXPECT_NE(cudaGetLastError(), cudaSuccess);
    EXPECT_EQ(std::exchange(state.breaches, {}),
              (std::vector<std::string>{"cudaGraphicsUnmapResources: Direct3D wrote to a mapped resource",
                                        "cudaGraphicsUnmapResources: CUDA wrote to a read-only resource",
                                        "cudaGraphicsD3D11RegisterResource: it is registered already"}));
}

// Brightness falls evenly to the rim, so the bins are rings of equal width, with areas as 7 to 5 to 3 to 1.
TEST_P(EachMode, TheExampleCountsTheRingsOfItsDisc) {
    if (GetParam() == Mode::copy) state.adapter_device.reset();
    testing::internal::CaptureStdout();
    const int status = run_example();
    std::istringstream lines(testing::internal::GetCapturedStdout());
    ASSERT_EQ(status, 0);
    EXPECT_EQ(state.calls["cudaGraphicsMapResources"], GetParam() == Mode::copy ? 0 : 2);
    for (const int sixteenths : {7, 5, 3, 1}) {
        double pixels = 0;
        lines.ignore(100, ':') >> pixels;
        const double area = std::numbers::pi * 128 * 128 * sixteenths / 16;
        EXPECT_NEAR(pixels, area, 0.02 * area);
    }
}

}  // namespace
}  // namespace warpglass::d3d11

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}
