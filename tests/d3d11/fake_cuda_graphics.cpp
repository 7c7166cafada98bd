// Registering and mapping, with the contents copied to and from real Direct3D resources.
#include <cuda_d3d11_interop.h>
#include <wrl/client.h>

#include <algorithm>
#include <cstring>

#include "fake_cuda.hpp"

using fake_cuda::state;
using Microsoft::WRL::ComPtr;
using Bytes = std::vector<unsigned char>;

// Level 0 of slice 0 of a mapped texture, in tight rows. A buffer is one row.
struct cudaArray {
    std::size_t row_bytes = 0, rows = 1;
    std::byte* memory = nullptr;

    std::size_t bytes() const { return row_bytes * rows; }
};

struct cudaGraphicsResource {
    ComPtr<ID3D11Resource> resource, staging;
    ComPtr<ID3D11DeviceContext> context;
    int device = 0;
    bool is_buffer = false;
    UINT subresources = 1;
    unsigned map_flags = cudaGraphicsMapFlagsNone;
    cudaArray contents;
    Bytes at_mapping;

    bool is_mapped() const { return contents.memory != nullptr; }

    Bytes read() const {
        context->CopySubresourceRegion(staging.Get(), 0, 0, 0, 0, resource.Get(), 0, nullptr);
        D3D11_MAPPED_SUBRESOURCE mapped{};
        context->Map(staging.Get(), 0, D3D11_MAP_READ, 0, &mapped);
        Bytes bytes;
        for (std::size_t y = 0; y < contents.rows; ++y) {
            const auto* row = static_cast<unsigned char*>(mapped.pData) + y * mapped.RowPitch;
            bytes.insert(bytes.end(), row, row + contents.row_bytes);
        }
        context->Unmap(staging.Get(), 0);
        return bytes;
    }

    void write(const Bytes& bytes, UINT subresource = 0) const {
        context->UpdateSubresource(resource.Get(), subresource, nullptr, bytes.data(), contents.row_bytes, 0);
    }

    Bytes junk() const { return Bytes(contents.bytes(), fake_cuda::junk); }
};

namespace {

std::set<cudaGraphicsResource*> registrations;

// It is 0 for a format that is not in the reference's list, or that no test uses.
std::size_t pixel_bytes(DXGI_FORMAT format) {
    switch (format) {
        case DXGI_FORMAT_R8_UNORM: return 1;
        case DXGI_FORMAT_R8G8_UNORM:
        case DXGI_FORMAT_R16_FLOAT: return 2;
        case DXGI_FORMAT_B8G8R8A8_UNORM:
        case DXGI_FORMAT_R8G8B8A8_UNORM:
        case DXGI_FORMAT_R8G8B8A8_UNORM_SRGB:
        case DXGI_FORMAT_R16G16_FLOAT:
        case DXGI_FORMAT_R32_FLOAT: return 4;
        case DXGI_FORMAT_R16G16B16A16_FLOAT:
        case DXGI_FORMAT_R32G32_FLOAT: return 8;
        case DXGI_FORMAT_R32G32B32A32_FLOAT: return 16;
        default: return 0;
    }
}

// Returns whether CUDA can share it.
bool inspect(cudaGraphicsResource& entry) {
    ComPtr<ID3D11Device> device;
    entry.resource->GetDevice(&device);
    device->GetImmediateContext(&entry.context);
    if (ComPtr<ID3D11Buffer> buffer; SUCCEEDED(entry.resource.As(&buffer))) {
        D3D11_BUFFER_DESC facts{};
        buffer->GetDesc(&facts);
        facts = {facts.ByteWidth, D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_READ, 0, 0};
        device->CreateBuffer(&facts, nullptr, &buffer);
        entry.staging = buffer;
        entry.is_buffer = true;
        entry.contents = {facts.ByteWidth};
    } else if (ComPtr<ID3D11Texture2D> texture; SUCCEEDED(entry.resource.As(&texture))) {
        D3D11_TEXTURE2D_DESC facts{};
        texture->GetDesc(&facts);
        if ((facts.BindFlags & D3D11_BIND_DEPTH_STENCIL) != 0) return false;
        entry.subresources = facts.MipLevels * facts.ArraySize;
        facts = {facts.Width, facts.Height,          1, 1, facts.Format, {1, 0}, D3D11_USAGE_STAGING,
                 0,           D3D11_CPU_ACCESS_READ, 0};
        device->CreateTexture2D(&facts, nullptr, &texture);
        entry.staging = texture;
        entry.contents = {facts.Width * pixel_bytes(facts.Format), facts.Height};
    }
    return entry.contents.row_bytes != 0;
}

bool is_usable(cudaGraphicsResource_t entry, bool is_mapped) {
    return registrations.contains(entry) && entry->device == state.current_device && entry->is_mapped() == is_mapped;
}

bool are_usable(const std::vector<cudaGraphicsResource_t>& list, bool are_mapped) {
    return !list.empty() && std::ranges::all_of(list, [&](cudaGraphicsResource_t each) {
        return is_usable(each, are_mapped) && std::ranges::count(list, each) == 1;
    });
}

// The entry whose array this is, while it is mapped.
cudaGraphicsResource* owner_of(cudaArray_const_t array) {
    for (cudaGraphicsResource* each : registrations) {
        if (&each->contents == array && is_usable(each, true)) return each;
    }
    return nullptr;
}

}  // namespace

cudaError_t cudaD3D11GetDevice(int* device, IDXGIAdapter* pAdapter) {
    ENTER_CALL();
    REQUIRE(pAdapter != nullptr, "the adapter is null");
    if (!state.adapter_device) return fake_cuda::fail(cudaErrorUnknown);
    *device = *state.adapter_device;
    return cudaSuccess;
}

cudaError_t cudaGraphicsD3D11RegisterResource(cudaGraphicsResource** resource, ID3D11Resource* pD3DResource,
                                              unsigned flags) {
    ENTER_CALL();
    REQUIRE(state.adapter_device == state.current_device, "the current device is not the adapter's");
    REQUIRE((flags & ~(cudaGraphicsRegisterFlagsSurfaceLoadStore | cudaGraphicsRegisterFlagsTextureGather)) == 0,
            "Direct3D 11 has no such flag");
    REQUIRE(std::ranges::none_of(registrations, [&](auto* each) { return each->resource.Get() == pD3DResource; }),
            "it is registered already");
    cudaGraphicsResource entry;
    entry.resource = pD3DResource;
    entry.device = state.current_device;
    REQUIRE(inspect(entry), "such a resource cannot be shared");
    registrations.insert(*resource = new cudaGraphicsResource(entry));
    state.handles.insert(*resource);
    return cudaSuccess;
}

cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource) {
    ENTER_CALL();
    REQUIRE(is_usable(resource, false), "it is not registered on this device, or still mapped");
    registrations.erase(resource);
    state.handles.erase(resource);
    delete resource;
    return cudaSuccess;
}

cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t resource, unsigned flags) {
    ENTER_CALL();
    REQUIRE(is_usable(resource, false), "it is not registered on this device, or is mapped");
    REQUIRE(flags <= cudaGraphicsMapFlagsWriteDiscard, "there is no such flag");
    resource->map_flags = flags;
    return cudaSuccess;
}

cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t* resources, cudaStream_t stream) {
    ENTER_CALL();
    const std::vector list(resources, resources + count);
    REQUIRE(are_usable(list, false), "the list is empty, or an entry is unknown, mapped or there twice");
    REQUIRE(fake_cuda::usable(stream), "the stream is not of the current device");
    for (cudaGraphicsResource* each : list) {
        const bool discards = each->map_flags == cudaGraphicsMapFlagsWriteDiscard;
        each->at_mapping = discards ? each->junk() : each->read();
        // Whatever Direct3D reads from now on is junk, and what it writes is noticed.
        for (UINT part = 0; part < (discards ? each->subresources : 1); ++part) each->write(each->junk(), part);
        std::byte* memory = each->contents.memory = fake_cuda::allocate(each->contents.bytes());
        // Only the stream that mapped it is sure to see the contents.
        fake_cuda::launch(stream,
                          [memory, bytes = each->at_mapping] { std::memcpy(memory, bytes.data(), bytes.size()); });
    }
    return cudaSuccess;
}

cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t* resources, cudaStream_t stream) {
    const std::vector list(resources, resources + count);
    REQUIRE(are_usable(list, true), "the list is empty, or an entry is unknown, not mapped or there twice");
    REQUIRE(fake_cuda::usable(stream), "the stream is not of the current device");
    fake_cuda::finish(*fake_cuda::usable(stream));
    for (cudaGraphicsResource* each : list) {
        Bytes bytes(each->contents.bytes());
        fake_cuda::on_device([&] { std::memcpy(bytes.data(), each->contents.memory, bytes.size()); });
        fake_cuda::release(std::exchange(each->contents.memory, nullptr));
        if (each->read() != each->junk()) fake_cuda::breach(__func__, "Direct3D wrote to a mapped resource");
        if (each->map_flags == cudaGraphicsMapFlagsReadOnly && bytes != each->at_mapping)
            fake_cuda::breach(__func__, "CUDA wrote to a read-only resource");
        each->write(bytes);
    }
    // A failure here stands for that of earlier work, so the resources are unmapped anyway.
    return fake_cuda::enter(__func__);
}

cudaError_t cudaGraphicsResourceGetMappedPointer(void** devPtr, size_t* size, cudaGraphicsResource_t resource) {
    ENTER_CALL();
    REQUIRE(is_usable(resource, true) && resource->is_buffer, "it is no mapped buffer");
    *devPtr = resource->contents.memory;
    *size = resource->contents.bytes();
    return cudaSuccess;
}

cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t* array, cudaGraphicsResource_t resource,
                                                  unsigned arrayIndex, unsigned mipLevel) {
    ENTER_CALL();
    REQUIRE(is_usable(resource, true) && !resource->is_buffer, "it is no mapped texture");
    REQUIRE(arrayIndex == 0 && mipLevel == 0, "the double has only the first subresource");
    *array = &resource->contents;
    return cudaSuccess;
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src, size_t spitch,
                                     size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    ENTER_CALL();
    REQUIRE(owner_of(dst) && owner_of(dst)->map_flags != cudaGraphicsMapFlagsReadOnly, "it is not mapped for writing");
    REQUIRE(wOffset + width <= dst->row_bytes && hOffset + height <= dst->rows, "the copy leaves the array");
    std::byte* corner = dst->memory + hOffset * dst->row_bytes + wOffset;
    return fake_cuda::queue_copy(corner, dst->row_bytes, src, spitch, width, height, kind, stream);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* dst, size_t dpitch, cudaArray_const_t src, size_t wOffset, size_t hOffset,
                                       size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    ENTER_CALL();
    REQUIRE(owner_of(src) && owner_of(src)->map_flags != cudaGraphicsMapFlagsWriteDiscard,
            "it is not mapped for reading");
    REQUIRE(wOffset + width <= src->row_bytes && hOffset + height <= src->rows, "the copy leaves the array");
    const std::byte* corner = src->memory + hOffset * src->row_bytes + wOffset;
    return fake_cuda::queue_copy(dst, dpitch, corner, src->row_bytes, width, height, kind, stream);
}
