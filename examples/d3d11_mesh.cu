// A kernel writes a disc's vertices and indices, Direct3D 11 draws it, and another makes the picture's histogram.
// For Windows: nvcc -std=c++20 -I PREFIX/include d3d11_mesh.cu -ld3d11 -ld3dcompiler
#include <cuda_runtime.h>
#include <d3dcompiler.h>

#include <cmath>
#include <cstdio>
#include <warpglass/d3d11.hpp>

namespace d3d11 = warpglass::d3d11;
using d3d11::check, d3d11::ComPtr, warpglass::BufferView, warpglass::ImageView;

constexpr unsigned sectors = 256, side = 256, bins = 4;
using Histogram = std::array<unsigned, bins>;

// A vertex is x, y and a brightness, which falls from 1 at the centre to 0 at the rim.
__global__ void write_disc(BufferView<float3> vertices, BufferView<uint3> triangles) {
    const unsigned sector = threadIdx.x;
    const float angle = 6.2831853F * sector / sectors;
    vertices[sector] = {sinf(angle), cosf(angle), 0};
    triangles[sector] = {sectors, sector, (sector + 1) % sectors};
    if (sector == 0) vertices[sectors] = {0, 0, 1};
}

__global__ void count_brightness(ImageView<uchar4> picture, unsigned* counts) {
    const uchar4 pixel = picture.load(threadIdx.x, blockIdx.x);
    if (pixel.w != 0) atomicAdd(&counts[pixel.x * bins / 256], 1U);
}

ComPtr<ID3DBlob> compile(const char* entry, const char* profile) {
    constexpr char source[] = R"(
        struct Corner { float4 position : SV_Position; float brightness : BRIGHTNESS; };
        void place(float3 vertex : POSITION, out Corner corner) {
            corner.position = float4(vertex.x, vertex.y, 0, 1);
            corner.brightness = vertex.z;
        }
        float4 shade(Corner corner) : SV_Target { return float4(corner.brightness, 0, 0, 1); })";
    ComPtr<ID3DBlob> code;
    check(D3DCompile(source, sizeof source - 1, nullptr, nullptr, nullptr, entry, profile, 0, 0, &code, nullptr),
          "D3DCompile");
    return code;
}

void draw(ID3D11Device* device, ID3D11Buffer* vertices, ID3D11Buffer* indices, ID3D11Texture2D* picture) {
    const ComPtr<ID3DBlob> place = compile("place", "vs_4_0"), shade = compile("shade", "ps_4_0");
    const D3D11_INPUT_ELEMENT_DESC position{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0, {}, 0};
    ComPtr<ID3D11InputLayout> layout;
    ComPtr<ID3D11VertexShader> vertex_shader;
    ComPtr<ID3D11PixelShader> pixel_shader;
    ComPtr<ID3D11RenderTargetView> target;
    check(device->CreateInputLayout(&position, 1, place->GetBufferPointer(), place->GetBufferSize(), &layout),
          "CreateInputLayout");
    check(device->CreateVertexShader(place->GetBufferPointer(), place->GetBufferSize(), nullptr, &vertex_shader),
          "CreateVertexShader");
    check(device->CreatePixelShader(shade->GetBufferPointer(), shade->GetBufferSize(), nullptr, &pixel_shader),
          "CreatePixelShader");
    check(device->CreateRenderTargetView(picture, nullptr, &target), "CreateRenderTargetView");

    ComPtr<ID3D11DeviceContext> context;
    device->GetImmediateContext(&context);
    const UINT stride = sizeof(float3), offset = 0;
    const D3D11_VIEWPORT viewport{0, 0, side, side, 0, 1};
    context->IASetInputLayout(layout.Get());
    context->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    context->IASetVertexBuffers(0, 1, &vertices, &stride, &offset);
    context->IASetIndexBuffer(indices, DXGI_FORMAT_R32_UINT, 0);
    context->VSSetShader(vertex_shader.Get(), nullptr, 0);
    context->PSSetShader(pixel_shader.Get(), nullptr, 0);
    context->RSSetViewports(1, &viewport);
    context->OMSetRenderTargets(1, target.GetAddressOf(), nullptr);
    context->DrawIndexed(3 * sectors, 0, 0);
    context->ClearState();
}

// It does what <<<blocks, threads, 0, stream>>> does, in plain C++.
template <class... Parameters>
void launch(void (*kernel)(Parameters...), unsigned blocks, unsigned threads, cudaStream_t stream,
            Parameters... arguments) {
    void* addresses[]{&arguments...};
    check(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), blocks, threads, addresses, 0, stream), "a kernel");
}

Histogram histogram_of_disc(ID3D11Device* device) {
    d3d11::Interop interop(device);  // finds the adapter's CUDA device
    d3d11::Buffer<float3> vertices(interop, sectors + 1);
    d3d11::Buffer<uint3> triangles(interop, sectors);
    d3d11::Image<uchar4> picture(interop, {side, side});

    Histogram histogram{};
    cudaStream_t stream = nullptr;
    unsigned* counts = nullptr;
    check(cudaSetDevice(interop.device()), "cudaSetDevice");
    check(cudaStreamCreate(&stream), "cudaStreamCreate");
    check(cudaMalloc(&counts, sizeof histogram), "cudaMalloc");
    check(cudaMemsetAsync(counts, 0, sizeof histogram, stream), "cudaMemsetAsync");

    auto writing = interop.map(stream, vertices, triangles);
    launch(write_disc, 1, sectors, stream, writing[vertices], writing[triangles]);
    writing.unmap();

    draw(device, vertices.buffer(), triangles.buffer(), picture.texture());

    auto reading = interop.map(stream, d3d11::read_only(picture));
    launch(count_brightness, side, side, stream, reading[picture], counts);
    reading.unmap();

    check(cudaMemcpyAsync(histogram.data(), counts, sizeof histogram, cudaMemcpyDeviceToHost, stream), "a copy");
    check(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
    check(cudaFree(counts), "cudaFree");
    check(cudaStreamDestroy(stream), "cudaStreamDestroy");
    return histogram;
}

int main() try {
    ComPtr<ID3D11Device> device;
    check(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0, D3D11_SDK_VERSION, &device,
                            nullptr, nullptr),
          "D3D11CreateDevice");
    const Histogram histogram = histogram_of_disc(device.Get());
    for (unsigned bin = 0; bin < bins; ++bin)
        std::printf("brightness from %3u: %5u pixels\n", bin * 256 / bins, histogram[bin]);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
