// Direct3D 11 buffers and textures that CUDA kernels write or read. docs/direct3d.md says what has been run.
// There is no library of ours to link: a program needs only d3d11 and the CUDA runtime.
#pragma once

#include <cuda_d3d11_interop.h>
#include <d3d11.h>
#include <wrl/client.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

#include "compute/cuda_check.hpp"
#include "compute/views.hpp"
#include "interop/mode.hpp"
#include "interop/pixel_format.hpp"

namespace warpglass::d3d11 {

using Microsoft::WRL::ComPtr;
using warpglass::check;

// Throws OutOfMemory or Error, naming the call, unless it succeeded.
inline void check(HRESULT result, const char* call) {
    if (SUCCEEDED(result)) return;
    char code[11];
    std::snprintf(code, sizeof code, "0x%08lX", static_cast<unsigned long>(result));
    const std::string message = std::string(call) + " failed with HRESULT " + code;
    if (result == E_OUTOFMEMORY) throw OutOfMemory(message);
    throw Error(message);
}

struct InteropOptions {
    std::optional<int> device{};                     // the CUDA device that computes; by default the adapter's
    Mode mode = Mode::interop;                       // or Mode::copy, which goes through the host
    bool strict = false;                             // throw instead of falling back
    std::function<void(const std::string&)> warn{};  // by default, a line on standard error
};

namespace detail {

[[noreturn]] inline void refuse(const std::string& action, const std::string& cause) {
    throw UsageError("cannot " + action + ": " + cause);
}

// For a call whose failure has nobody to go to. It must not be blamed on the next launch.
inline void ignore(cudaError_t status) {
    if (status != cudaSuccess) cudaGetLastError();
}

struct CudaRelease {
    void operator()(cudaGraphicsResource_t registration) const { ignore(cudaGraphicsUnregisterResource(registration)); }
    void operator()(cudaEvent_t event) const { ignore(cudaEventDestroy(event)); }
    void operator()(void* memory) const { ignore(cudaFree(memory)); }
};

// Makes a CUDA device current until the end of the scope. It does not throw, so destructors can use it.
class DeviceScope {
public:
    explicit DeviceScope(int device) : previous_(device), device_(device), status_(cudaGetDevice(&previous_)) {
        if (status_ == cudaSuccess && previous_ != device_) status_ = cudaSetDevice(device_);
        ignore(status_);
    }
    ~DeviceScope() {
        if (status_ == cudaSuccess && previous_ != device_) ignore(cudaSetDevice(previous_));
    }
    DeviceScope(const DeviceScope&) = delete;
    DeviceScope& operator=(const DeviceScope&) = delete;

    void require_success() const { check(status_, "selecting the CUDA device"); }

private:
    int previous_, device_;
    cudaError_t status_;
};

// A buffer is one row of `width` elements with no format.
struct Shape {
    std::size_t width = 0;
    std::size_t height = 1;
    std::size_t element_bytes = 0;
    DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN;
    bool has_other_parts = false;  // further mip levels or array slices, which must be left alone

    bool is_image() const { return format != DXGI_FORMAT_UNKNOWN; }
    std::size_t row_bytes() const { return width * element_bytes; }
    std::size_t bytes() const { return row_bytes() * height; }
    Size size() const { return {static_cast<int>(width), static_cast<int>(height)}; }
    bool operator==(const Shape&) const = default;
};

inline constexpr std::size_t max_bytes = 0x7fffffff;

inline Shape buffer_shape(std::size_t size, std::size_t element_bytes) {
    if (size == 0 || size > max_bytes / element_bytes)
        refuse("make a buffer of " + std::to_string(size) + " elements", "it needs at least one, and under 2 GiB");
    return {size, 1, element_bytes};
}

inline DXGI_FORMAT dxgi_format_of(PixelFormat format) {
    constexpr DXGI_FORMAT formats[3][3]{
        {DXGI_FORMAT_R8_UNORM, DXGI_FORMAT_R8G8_UNORM, DXGI_FORMAT_R8G8B8A8_UNORM},
        {DXGI_FORMAT_R16_FLOAT, DXGI_FORMAT_R16G16_FLOAT, DXGI_FORMAT_R16G16B16A16_FLOAT},
        {DXGI_FORMAT_R32_FLOAT, DXGI_FORMAT_R32G32_FLOAT, DXGI_FORMAT_R32G32B32A32_FLOAT}};
    return formats[static_cast<int>(format.type)][format.channels / 2];
}

inline Shape image_shape(Size size, PixelFormat format) {
    constexpr int max_side = D3D11_REQ_TEXTURE2D_U_OR_V_DIMENSION;
    if (size.width < 1 || size.height < 1 || size.width > max_side || size.height > max_side ||
        size.area() * format.bytes() > max_bytes) {
        refuse("make an image of " + std::to_string(size.width) + "x" + std::to_string(size.height),
               "each side must be from 1 to " + std::to_string(max_side) + ", and the whole under 2 GiB");
    }
    return {static_cast<std::size_t>(size.width), static_cast<std::size_t>(size.height), format.bytes(),
            dxgi_format_of(format)};
}

inline Shape inspect(ID3D11Buffer* buffer, std::size_t element_bytes) {
    const std::string action = "adopt a buffer";
    if (buffer == nullptr) refuse(action, "it is null");
    D3D11_BUFFER_DESC facts{};
    buffer->GetDesc(&facts);
    if (facts.Usage != D3D11_USAGE_DEFAULT) refuse(action, "its usage must be D3D11_USAGE_DEFAULT");
    if (facts.ByteWidth % element_bytes != 0) {
        refuse(action, "its " + std::to_string(facts.ByteWidth) + " bytes are no whole number of elements of " +
                           std::to_string(element_bytes));
    }
    return buffer_shape(facts.ByteWidth / element_bytes, element_bytes);
}

inline Shape inspect(ID3D11Texture2D* texture, PixelFormat format) {
    const std::string action = "adopt a texture";
    if (texture == nullptr) refuse(action, "it is null");
    D3D11_TEXTURE2D_DESC facts{};
    texture->GetDesc(&facts);
    if (facts.Usage != D3D11_USAGE_DEFAULT) refuse(action, "its usage must be D3D11_USAGE_DEFAULT");
    if (facts.SampleDesc.Count > 1) refuse(action, "it is multisampled; resolve it into another texture");
    if ((facts.BindFlags & D3D11_BIND_DEPTH_STENCIL) != 0)
        refuse(action, "CUDA cannot share depth or stencil; draw the depth into a texture of floats");

    Shape shape = image_shape({static_cast<int>(facts.Width), static_cast<int>(facts.Height)}, format);
    const bool is_other_colour_format =
        shape.format == DXGI_FORMAT_R8G8B8A8_UNORM &&
        (facts.Format == DXGI_FORMAT_R8G8B8A8_UNORM_SRGB || facts.Format == DXGI_FORMAT_B8G8R8A8_UNORM);
    if (facts.Format != shape.format && !is_other_colour_format) {
        refuse(action, "its DXGI format is " + std::to_string(facts.Format) + ", and the pixel type needs " +
                           std::to_string(shape.format));
    }
    shape.format = facts.Format;
    shape.has_other_parts = facts.MipLevels > 1 || facts.ArraySize > 1;
    return shape;
}

// A staging resource is one that the host can map. Any other starts as zeros.
inline ComPtr<ID3D11Resource> create(ID3D11Device* device, const Shape& shape, D3D11_USAGE usage) {
    const bool is_staging = usage == D3D11_USAGE_STAGING;
    const std::vector<std::byte> zeros(is_staging ? 0 : shape.bytes());
    const D3D11_SUBRESOURCE_DATA data{zeros.data(), static_cast<UINT>(shape.row_bytes()), 0};
    const auto describe = [&](auto& facts, UINT bindings) {
        facts.Usage = usage;
        facts.BindFlags = is_staging ? 0 : bindings;
        facts.CPUAccessFlags = is_staging ? D3D11_CPU_ACCESS_READ | D3D11_CPU_ACCESS_WRITE : 0;
    };
    if (shape.is_image()) {
        D3D11_TEXTURE2D_DESC facts{};
        describe(facts, D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_RENDER_TARGET);
        facts.Width = static_cast<UINT>(shape.width);
        facts.Height = static_cast<UINT>(shape.height);
        facts.MipLevels = facts.ArraySize = facts.SampleDesc.Count = 1;
        facts.Format = shape.format;
        ComPtr<ID3D11Texture2D> texture;
        check(device->CreateTexture2D(&facts, is_staging ? nullptr : &data, &texture), "CreateTexture2D");
        return texture;
    }
    D3D11_BUFFER_DESC facts{};
    describe(facts, D3D11_BIND_VERTEX_BUFFER | D3D11_BIND_INDEX_BUFFER);
    facts.ByteWidth = static_cast<UINT>(shape.bytes());
    ComPtr<ID3D11Buffer> buffer;
    check(device->CreateBuffer(&facts, is_staging ? nullptr : &data, &buffer), "CreateBuffer");
    return buffer;
}

// The host's view of a staging resource, until the end of the scope.
class HostRows {
public:
    HostRows(ID3D11DeviceContext* context, ID3D11Resource* staging, const Shape& shape, D3D11_MAP how)
        : context_(context), staging_(staging) {
        D3D11_MAPPED_SUBRESOURCE mapped{};
        check(context->Map(staging, 0, how, 0, &mapped), "ID3D11DeviceContext::Map");
        data = static_cast<std::byte*>(mapped.pData);
        pitch = shape.is_image() ? mapped.RowPitch : shape.row_bytes();
    }
    ~HostRows() { context_->Unmap(staging_, 0); }
    HostRows(const HostRows&) = delete;
    HostRows& operator=(const HostRows&) = delete;

    std::byte* data = nullptr;
    std::size_t pitch = 0;

private:
    ID3D11DeviceContext* context_;
    ID3D11Resource* staging_;
};

// One Direct3D resource, and the way between it and kernels. The Interop's CUDA device must be current.
//
// Kernels use a registered buffer in place. All else has device memory of its own, which is copied to and from the
// mapped array of a registered image, or through a staging resource where there is no registration.
class Storage {
public:
    Storage(ID3D11Device* device, const Shape& wanted, ID3D11Resource* adopted)
        : shape(wanted),
          is_adopted(adopted != nullptr),
          resource(is_adopted ? ComPtr<ID3D11Resource>(adopted) : create(device, wanted, D3D11_USAGE_DEFAULT)),
          device_(device) {
        device->GetImmediateContext(&context_);
    }

    void register_with_cuda() {
        cudaGraphicsResource_t handle = nullptr;
        check(cudaGraphicsD3D11RegisterResource(&handle, resource.Get(), cudaGraphicsRegisterFlagsNone),
              "cudaGraphicsD3D11RegisterResource");
        registration_.reset(handle);
    }

    // Called once, after any registration.
    void allocate() {
        if (!registration_) make_staging();
        if (registration_ && !shape.is_image()) return;
        check(cudaMalloc(&data_, shape.bytes()), "cudaMalloc");
        memory_.reset(data_);
    }

    cudaGraphicsResource_t registration() const { return registration_.get(); }
    void* data() const { return data_; }

    void set_map_flags(Access access) const {
        // A discard would take the other mip levels and slices with it.
        const bool discards = access == Access::write && !shape.has_other_parts;
        const cudaGraphicsMapFlags flags = discards                 ? cudaGraphicsMapFlagsWriteDiscard
                                           : access == Access::read ? cudaGraphicsMapFlagsReadOnly
                                                                    : cudaGraphicsMapFlagsNone;
        check(cudaGraphicsResourceSetMapFlags(registration(), flags), "cudaGraphicsResourceSetMapFlags");
    }

    // Follows the mapping. The pointer and the array may be new each time.
    void begin(cudaStream_t stream, Access access) {
        if (!memory_) {
            std::size_t bytes = 0;
            check(cudaGraphicsResourceGetMappedPointer(&data_, &bytes, registration()),
                  "cudaGraphicsResourceGetMappedPointer");
        } else if (access != Access::write && registration_) {
            check(cudaMemcpy2DFromArrayAsync(data_, shape.row_bytes(), mapped_array(), 0, 0, shape.row_bytes(),
                                             shape.height, cudaMemcpyDeviceToDevice, stream),
                  "cudaMemcpy2DFromArrayAsync");
        } else if (access != Access::write) {
            const HostRows rows = read_rows();
            copy_and_wait(data_, shape.row_bytes(), rows.data, rows.pitch, cudaMemcpyHostToDevice, stream);
        }
    }

    // Precedes the unmapping.
    void end(cudaStream_t stream, Access access) {
        if (!memory_ || access == Access::read) return;
        if (registration_) {
            check(cudaMemcpy2DToArrayAsync(mapped_array(), 0, 0, data_, shape.row_bytes(), shape.row_bytes(),
                                           shape.height, cudaMemcpyDeviceToDevice, stream),
                  "cudaMemcpy2DToArrayAsync");
            return;
        }
        {
            const HostRows rows(context_.Get(), staging_.Get(), shape, D3D11_MAP_WRITE);
            copy_and_wait(rows.data, rows.pitch, data_, shape.row_bytes(), cudaMemcpyDeviceToHost, stream);
        }
        copy_first_part(resource.Get(), staging_.Get());
    }

    void read_into(void* destination) {
        const HostRows rows = read_rows();
        for (std::size_t y = 0; y < shape.height; ++y) {
            std::memcpy(static_cast<std::byte*>(destination) + y * shape.row_bytes(), rows.data + y * rows.pitch,
                        shape.row_bytes());
        }
    }

    void clear() const {
        const std::vector<std::byte> zeros(shape.bytes());
        context_->UpdateSubresource(resource.Get(), 0, nullptr, zeros.data(), static_cast<UINT>(shape.row_bytes()), 0);
    }

    const Shape shape;
    const bool is_adopted;
    const ComPtr<ID3D11Resource> resource;

private:
    void make_staging() {
        if (!staging_) staging_ = create(device_, shape, D3D11_USAGE_STAGING);
    }

    void copy_first_part(ID3D11Resource* to, ID3D11Resource* from) const {
        context_->CopySubresourceRegion(to, 0, 0, 0, 0, from, 0, nullptr);
    }

    HostRows read_rows() {
        make_staging();
        copy_first_part(staging_.Get(), resource.Get());
        return {context_.Get(), staging_.Get(), shape, D3D11_MAP_READ};
    }

    // The host's rows are about to be unmapped, so the copy must be over.
    void copy_and_wait(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch, cudaMemcpyKind kind,
                       cudaStream_t stream) const {
        check(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, shape.row_bytes(), shape.height, kind, stream),
              "cudaMemcpy2DAsync");
        check(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
    }

    cudaArray_t mapped_array() const {
        cudaArray_t array = nullptr;
        check(cudaGraphicsSubResourceGetMappedArray(&array, registration(), 0, 0),
              "cudaGraphicsSubResourceGetMappedArray");
        return array;
    }

    ID3D11Device* device_;
    ComPtr<ID3D11DeviceContext> context_;
    ComPtr<ID3D11Resource> staging_;
    // These follow `resource`, so they are released before it.
    std::unique_ptr<cudaGraphicsResource, CudaRelease> registration_;
    std::unique_ptr<void, CudaRelease> memory_;
    void* data_ = nullptr;
};

// What an Interop shares with its resources and frames, so that they may outlive it.
class Link {
public:
    struct Mapped {
        Storage* storage;
        Access access;
    };

    Link(ID3D11Device* device, InteropOptions options) : device_(device), options_(std::move(options)) {
        if (device == nullptr) refuse("create an Interop", "the Direct3D device is null");
        if (options_.mode != Mode::interop && options_.mode != Mode::copy)
            refuse("create an Interop", "Direct3D has only the modes interop and copy");
        const std::string obstacle = choose_cuda_device();
        const DeviceScope scope(cuda_device_);
        scope.require_success();
        cudaEvent_t event = nullptr;
        check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "cudaEventCreateWithFlags");
        frame_end_.reset(event);
        if (options_.mode == Mode::copy || obstacle.empty()) return;
        if (options_.strict) throw Error("interop does not work: " + obstacle);
        options_.mode = Mode::copy;
        warn_of_copying(obstacle);
    }

    int cuda_device() const { return cuda_device_; }
    Mode mode() const { return options_.mode; }

    std::unique_ptr<Storage> add(const Shape& shape, ID3D11Resource* adopted) {
        require_thread("make a resource");
        if (adopted != nullptr) require_adoptable(adopted);
        const DeviceScope scope(cuda_device_);
        scope.require_success();
        auto storage = std::make_unique<Storage>(device_.Get(), shape, adopted);
        std::string obstacle;
        try {
            if (mode() == Mode::interop) storage->register_with_cuda();
        } catch (const CudaError& error) {
            if (options_.strict) throw;
            obstacle = error.what();
        }
        storage->allocate();
        if (!obstacle.empty()) warn_of_copying(obstacle);
        resources_.push_back(storage->resource.Get());
        return storage;
    }

    void remove(Storage* storage) noexcept {
        if (is_mapped(*storage)) {
            warn("a resource was destroyed while mapped; its frame ends here");
            end_frame_quietly(open_frame_);
        }
        const DeviceScope scope(cuda_device_);
        // The last frame's kernels may still be using the memory.
        ignore(cudaEventSynchronize(frame_end_.get()));
        std::erase(resources_, storage->resource.Get());
        delete storage;
    }

    // Each element of `uses` goes through `resolve`, which gives its Mapped. Returns the frame's number.
    template <class Uses, class Resolve>
    std::uint64_t begin_frame(cudaStream_t stream, const Uses& uses, Resolve resolve) {
        require_thread("map");
        if (open_frame_ != 0) refuse("map", "the last frame is still mapped; list all resources in one call");
        mapped_.clear();
        for (const auto& use : uses) {
            const Mapped mapped = resolve(use);
            if (is_listed(*mapped.storage)) refuse("map", "a resource is listed twice");
            mapped_.push_back(mapped);
        }
        if (unreported_failure_) std::rethrow_exception(std::exchange(unreported_failure_, nullptr));
        stream_ = stream;
        map_listed();
        return open_frame_ = ++last_frame_;
    }

    void end_frame(std::uint64_t serial) {
        if (serial != open_frame_) return;
        open_frame_ = 0;
        const DeviceScope scope(cuda_device_);
        try {
            scope.require_success();
            for (const Mapped& each : mapped_) each.storage->end(stream_, each.access);
        } catch (...) {
            ignore(unmap_listed());
            throw;
        }
        check(unmap_listed(), "cudaGraphicsUnmapResources");
    }

    void end_frame_quietly(std::uint64_t serial) noexcept {
        try {
            end_frame(serial);
        } catch (...) {
            unreported_failure_ = std::current_exception();
        }
    }

    void* data_of(std::uint64_t serial, const Storage& storage) const {
        if (serial != open_frame_) refuse("use a frame", "it has been unmapped");
        if (!is_listed(storage)) refuse("use a resource", "it was not listed when this frame was mapped");
        return storage.data();
    }

    void require_thread(const char* action) const {
        if (std::this_thread::get_id() != thread_) refuse(action, "this is not the thread that created the Interop");
    }

    void require_unmapped(const Storage& storage, const char* action) const {
        require_thread(action);
        if (is_mapped(storage)) refuse(action, "the resource is still mapped");
    }

private:
    // Returns why that device cannot share the adapter's memory, or nothing.
    std::string choose_cuda_device() {
        ComPtr<IDXGIDevice> dxgi;
        ComPtr<IDXGIAdapter> adapter;
        check(device_.As(&dxgi), "QueryInterface for IDXGIDevice");
        check(dxgi->GetAdapter(&adapter), "IDXGIDevice::GetAdapter");
        int of_adapter = 0;
        const cudaError_t status = cudaD3D11GetDevice(&of_adapter, adapter.Get());
        ignore(status);
        if (status != cudaSuccess) check(cudaGetDevice(&cuda_device_), "cudaGetDevice");
        cuda_device_ = options_.device.value_or(status == cudaSuccess ? of_adapter : cuda_device_);
        if (status != cudaSuccess) return "the Direct3D adapter has no CUDA device: " + meaning_of(status);
        if (cuda_device_ == of_adapter) return {};
        return "the Direct3D adapter is CUDA device " + std::to_string(of_adapter) + ", and kernels run on device " +
               std::to_string(cuda_device_);
    }

    void map_listed() {
        const DeviceScope scope(cuda_device_);
        scope.require_success();
        // The last frame may have been on another stream, with the same memory.
        check(cudaStreamWaitEvent(stream_, frame_end_.get(), 0), "cudaStreamWaitEvent");
        registrations_.clear();
        for (const Mapped& each : mapped_) {
            if (each.storage->registration() == nullptr) continue;
            each.storage->set_map_flags(each.access);
            registrations_.push_back(each.storage->registration());
        }
        if (!registrations_.empty()) {
            check(cudaGraphicsMapResources(static_cast<int>(registrations_.size()), registrations_.data(), stream_),
                  "cudaGraphicsMapResources");
        }
        try {
            for (const Mapped& each : mapped_) each.storage->begin(stream_, each.access);
        } catch (...) {
            ignore(unmap_listed());
            throw;
        }
    }

    cudaError_t unmap_listed() {
        const int count = static_cast<int>(registrations_.size());
        const cudaError_t unmapped =
            count == 0 ? cudaSuccess : cudaGraphicsUnmapResources(count, registrations_.data(), stream_);
        const cudaError_t recorded = cudaEventRecord(frame_end_.get(), stream_);
        return unmapped != cudaSuccess ? unmapped : recorded;
    }

    bool is_listed(const Storage& storage) const {
        return std::ranges::count(mapped_, &storage, &Mapped::storage) != 0;
    }
    bool is_mapped(const Storage& storage) const { return open_frame_ != 0 && is_listed(storage); }

    void require_adoptable(ID3D11Resource* resource) const {
        ComPtr<ID3D11Device> owner;
        resource->GetDevice(&owner);
        if (owner.Get() != device_.Get()) refuse("adopt a resource", "it belongs to another Direct3D device");
        if (std::ranges::count(resources_, resource) != 0) refuse("adopt a resource", "it is shared already");
    }

    void warn(const std::string& message) const {
        if (options_.warn) return options_.warn(message);
        std::fprintf(stderr, "warpglass: %s\n", message.c_str());
    }

    void warn_of_copying(const std::string& obstacle) {
        if (!std::exchange(has_warned_, true)) warn("copying through the host: " + obstacle);
    }

    ComPtr<ID3D11Device> device_;
    InteropOptions options_;
    std::thread::id thread_ = std::this_thread::get_id();
    int cuda_device_ = 0;
    bool has_warned_ = false;
    std::vector<ID3D11Resource*> resources_;
    std::unique_ptr<CUevent_st, CudaRelease> frame_end_;

    std::uint64_t last_frame_ = 0, open_frame_ = 0;  // frames count from 1
    cudaStream_t stream_ = nullptr;
    std::vector<Mapped> mapped_;
    std::vector<cudaGraphicsResource_t> registrations_;
    std::exception_ptr unreported_failure_;
};

}  // namespace detail

class Interop;

// What Buffer and Image have in common. Move-only; starts as zeros.
class Resource {
public:
    std::size_t bytes() const { return storage().shape.bytes(); }
    // Mode::copy where the Interop has that mode, or CUDA would not register this resource.
    Mode mode() const { return storage().registration() != nullptr ? Mode::interop : Mode::copy; }
    // Sets every byte to zero.
    void clear() { unmapped("clear").clear(); }

protected:
    Resource(Interop& interop, const detail::Shape& shape, ID3D11Resource* adopted);

    detail::Storage& storage() const {
        if (!storage_) detail::refuse("use a resource", "it has been moved from");
        return *storage_;
    }

    detail::Storage& unmapped(const char* action) const {
        detail::Storage& own = storage();
        link()->require_unmapped(own, action);
        return own;
    }

    void reshape(const detail::Shape& wanted) {
        if (unmapped("resize").is_adopted)
            detail::refuse("resize an adopted object", "let go of it, make a new one and adopt that");
        if (wanted != storage().shape) storage_.reset(link()->add(wanted, nullptr).release());
    }

    template <class T>
    std::vector<T> read_as() const {
        std::vector<T> values(bytes() / sizeof(T));
        unmapped("read").read_into(values.data());
        return values;
    }

private:
    friend class Frame;
    friend class Interop;

    struct Remove {
        std::shared_ptr<detail::Link> link;
        void operator()(detail::Storage* storage) const { link->remove(storage); }
    };

    const std::shared_ptr<detail::Link>& link() const { return storage_.get_deleter().link; }

    std::unique_ptr<detail::Storage, Remove> storage_;
};

// Vertex or index data.
template <class T>
class Buffer : public Resource {
    static_assert(std::is_trivially_copyable_v<T>, "a buffer's elements must be plain data");

public:
    // A new buffer of this many elements, which can be bound as vertices or as indices. Throws OutOfMemory.
    Buffer(Interop& interop, std::size_t size) : Resource(interop, detail::buffer_shape(size, sizeof(T)), nullptr) {}

    // Shares the caller's buffer as it is, and holds a reference to it.
    static Buffer adopt(Interop& interop, ID3D11Buffer* buffer) {
        return {interop, detail::inspect(buffer, sizeof(T)), buffer};
    }

    // The number of elements.
    std::size_t size() const { return storage().shape.width; }
    // A new size gives zeros and a new Direct3D buffer. If it throws, nothing has changed.
    void resize(std::size_t size) { reshape(detail::buffer_shape(size, sizeof(T))); }
    // The Direct3D buffer, with no reference added. Throws UsageError while it is mapped.
    ID3D11Buffer* buffer() const { return static_cast<ID3D11Buffer*>(unmapped("use a buffer").resource.Get()); }
    // Reads the elements back through Direct3D, and waits for them.
    std::vector<T> read() const { return read_as<T>(); }

private:
    Buffer(Interop& interop, const detail::Shape& shape, ID3D11Buffer* adopted) : Resource(interop, shape, adopted) {}
};

// A 2D texture whose pixels are of type T. Row 0 is the top one.
template <class T>
class Image : public Resource {
    static_assert(pixel_format_of<T>.channels != 0, "a pixel is 1, 2 or 4 channels of unsigned char, Half or float");

public:
    // A new texture of this size, which can be bound as a shader resource or as a render target. Throws OutOfMemory.
    Image(Interop& interop, Size size) : Resource(interop, detail::image_shape(size, pixel_format_of<T>), nullptr) {}

    // Shares level 0 of slice 0 of the caller's texture, and holds a reference to it. Its format must match T.
    static Image adopt(Interop& interop, ID3D11Texture2D* texture) {
        return {interop, detail::inspect(texture, pixel_format_of<T>), texture};
    }

    Size size() const { return storage().shape.size(); }
    // A new size gives zeros and a new Direct3D texture, which needs new views. If it throws, nothing has changed.
    void resize(Size size) { reshape(detail::image_shape(size, pixel_format_of<T>)); }
    // The Direct3D texture, with no reference added. Throws UsageError while it is mapped.
    ID3D11Texture2D* texture() const { return static_cast<ID3D11Texture2D*>(unmapped("use a texture").resource.Get()); }
    // Reads the pixels back through Direct3D as tight rows, and waits for them.
    std::vector<T> read() const { return read_as<T>(); }

private:
    Image(Interop& interop, const detail::Shape& shape, ID3D11Texture2D* adopted) : Resource(interop, shape, adopted) {}
};

// A resource and what this frame does with it. A bare resource is written: kernels must overwrite all of it.
struct Use {
    Use(Resource& used, Access how = Access::write) : resource(&used), access(how) {}

    Resource* resource;
    Access access;
};

// Kernels see the current contents, and must not change them.
inline Use read_only(Resource& resource) {
    return {resource, Access::read};
}

// Kernels see the current contents, and may change any part.
inline Use read_write(Resource& resource) {
    return {resource, Access::read_write};
}

// Resources that are mapped for one stream. Direct3D must not use them until the frame ends, at unmap() or destruction.
class [[nodiscard]] Frame {
public:
    // Never throws: a failure here is thrown by the next map().
    ~Frame() { link_->end_frame_quietly(serial_); }
    Frame(Frame&& other) noexcept : Frame(other.link_, std::exchange(other.serial_, ended)) {}
    Frame& operator=(Frame&&) = delete;

    // The view that kernels use until the frame ends. Throws UsageError if this frame does not hold the resource.
    template <class T>
    BufferView<T> operator[](const Buffer<T>& buffer) const {
        return {static_cast<T*>(data_of(buffer)), buffer.size()};
    }

    // An image's view has tight rows in device memory, so its data() is never null.
    template <class T>
    ImageView<T> operator[](const Image<T>& image) const {
        return {static_cast<T*>(data_of(image)), image.size()};
    }

    // Ends the frame now, and throws if that fails.
    void unmap() {
        link_->require_thread("unmap");
        link_->end_frame(serial_);
    }

private:
    friend class Interop;

    static constexpr std::uint64_t ended = UINT64_MAX;  // no frame has this number

    Frame(std::shared_ptr<detail::Link> link, std::uint64_t serial) : link_(std::move(link)), serial_(serial) {}
    void* data_of(const Resource& resource) const { return link_->data_of(serial_, resource.storage()); }

    std::shared_ptr<detail::Link> link_;
    std::uint64_t serial_;
};

// Joins one CUDA device to a Direct3D device. It uses the immediate context, so keep it, and its resources, on the
// thread that draws. The current CUDA device is left as it was.
class Interop {
public:
    // Finds the adapter's CUDA device. With none it takes the current one, and warns once that it copies through the
    // host, or with `strict` throws Error. Throws CudaError if CUDA does not work at all.
    explicit Interop(ID3D11Device* device, InteropOptions options = {})
        : link_(std::make_shared<detail::Link>(device, std::move(options))) {}
    Interop(const Interop&) = delete;
    Interop& operator=(const Interop&) = delete;

    // The CUDA device where streams must be made and kernels must run.
    int device() const { return link_->cuda_device(); }
    // The mode that new resources try, which after a fallback is not the one that was asked for.
    Mode mode() const { return link_->mode(); }

    // Maps the resources for kernels on this stream, all in one call. Throws UsageError if a frame is still open.
    Frame map(cudaStream_t stream, std::span<const Use> uses) {
        const auto resolve = [this](const Use& use) {
            detail::Storage& storage = use.resource->storage();
            if (use.resource->link() != link_) detail::refuse("map", "a resource belongs to another Interop");
            return detail::Link::Mapped{&storage, use.access};
        };
        return {link_, link_->begin_frame(stream, uses, resolve)};
    }

    // Takes each resource as an argument: bare to write it, or in read_only() or read_write().
    template <class... Uses>
    requires(std::is_convertible_v<Uses, Use>&&...) Frame map(cudaStream_t stream, Uses&&... uses) {
        const std::array<Use, sizeof...(Uses)> list{Use(uses)...};
        return map(stream, std::span<const Use>(list));
    }

private:
    friend class Resource;

    std::shared_ptr<detail::Link> link_;
};

inline Resource::Resource(Interop& interop, const detail::Shape& shape, ID3D11Resource* adopted)
    : storage_(interop.link_->add(shape, adopted).release(), Remove{interop.link_}) {}

}  // namespace warpglass::d3d11
