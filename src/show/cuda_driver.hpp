// The part of the CUDA 12 driver API that the client needs, declared here so that building needs no CUDA Toolkit.
#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

#include "show/protocol.hpp"

namespace warpglass::client::cuda {

using Handle = void*;                // CUcontext, CUstream, CUevent, CUmodule, CUfunction
using Address = unsigned long long;  // CUdeviceptr
using Allocation = unsigned long long;

inline constexpr int not_ready = 600;
inline constexpr int capture_implicit = 906;
inline constexpr int pointer_context = 1, pointer_memory_type = 2, pointer_is_managed = 8, pointer_device = 9;
inline constexpr unsigned memory_type_device = 2, memory_type_unified = 4;
inline constexpr int device_multiprocessors = 16, device_compute_mode = 20, device_memory_kilohertz = 36,
                     device_memory_bus_bits = 37;
inline constexpr int capture_mode_relaxed = 2;
inline constexpr int handle_type_descriptor = 1;
inline constexpr int access_read_write = 3;
inline constexpr unsigned event_disable_timing = 2;
inline constexpr unsigned stream_non_blocking = 1;
inline constexpr unsigned register_portable = 1, register_for_kernels = 2;

// CUmemLocation
struct Location {
    int type = 1;  // a device
    int device = 0;
};

// CUmemAllocationProp
struct AllocationProperties {
    int type = 1;  // pinned
    int handle_types = handle_type_descriptor;
    Location location;
    void* windows_metadata = nullptr;
    unsigned char flags[8]{};
};

// CUmemAccessDesc
struct Access {
    Location location;
    int flags = 0;
};

// CUDA_MEMCPY3D
struct BoxCopy {
    struct Side {
        std::size_t x = 0, y = 0, z = 0, level = 0;
        unsigned memory_type = memory_type_unified;
        const void* host = nullptr;
        Address address = 0;
        Handle array = nullptr, reserved = nullptr;
        std::size_t pitch = 0, height = 0;
    };

    Side from, to;
    std::size_t width = 0, height = 0, depth = 0;
};

class DriverError : public std::runtime_error {
public:
    DriverError(const std::string& function, int code)
        : std::runtime_error(function + " failed with CUDA error " + std::to_string(code)) {}
};

template <class... Parameter>
class Function {
public:
    Function(void* library, const char* name)
        : name_(name), address_(reinterpret_cast<int (*)(Parameter...)>(dlsym(library, name))) {}

    // Returns the CUresult.
    int attempt(Parameter... arguments) const noexcept {
        constexpr int not_found = 500;
        return address_ == nullptr ? not_found : address_(arguments...);
    }
    // Throws DriverError.
    void operator()(Parameter... arguments) const {
        if (const int code = attempt(arguments...); code != 0) throw DriverError(name_, code);
    }

private:
    const char* name_;
    int (*address_)(Parameter...);
};

struct Driver {
    void* library;

    Function<int*, int> device{library, "cuDeviceGet"};
    Function<protocol::GpuId*, int> device_id{library, "cuDeviceGetUuid_v2"};
    Function<int*, int, int> device_attribute{library, "cuDeviceGetAttribute"};
    Function<Handle*, int> retain_primary_context{library, "cuDevicePrimaryCtxRetain"};
    Function<Handle*> current_context{library, "cuCtxGetCurrent"};
    Function<Handle> push_context{library, "cuCtxPushCurrent_v2"};
    Function<Handle*> pop_context{library, "cuCtxPopCurrent_v2"};
    Function<Handle, unsigned long long*> context_id{library, "cuCtxGetId"};
    Function<> synchronize_context{library, "cuCtxSynchronize"};
    Function<int*> context_device{library, "cuCtxGetDevice"};
    Function<int*> exchange_capture_mode{library, "cuThreadExchangeStreamCaptureMode"};
    Function<unsigned, int*, void**, Address> pointer_attributes{library, "cuPointerGetAttributes"};

    Function<Handle*, unsigned> create_stream{library, "cuStreamCreate"};
    Function<Handle, unsigned long long*> stream_id{library, "cuStreamGetId"};
    Function<Handle> query_stream{library, "cuStreamQuery"};
    Function<Handle> synchronize_stream{library, "cuStreamSynchronize"};
    Function<Handle, Handle*> stream_context{library, "cuStreamGetCtx"};
    Function<Handle, int*> capture_status{library, "cuStreamIsCapturing"};
    Function<Handle*, unsigned> create_event{library, "cuEventCreate"};
    Function<Handle> destroy_event{library, "cuEventDestroy_v2"};
    Function<Handle, Handle> record_event{library, "cuEventRecord"};
    Function<Handle> query_event{library, "cuEventQuery"};
    Function<Handle> synchronize_event{library, "cuEventSynchronize"};

    Function<std::size_t*, std::size_t*> memory_info{library, "cuMemGetInfo_v2"};
    Function<std::size_t*, const AllocationProperties*, int> granularity{library, "cuMemGetAllocationGranularity"};
    Function<Allocation*, std::size_t, const AllocationProperties*, unsigned long long> create{library, "cuMemCreate"};
    Function<Allocation> release{library, "cuMemRelease"};
    Function<void*, Allocation, int, unsigned long long> export_allocation{library, "cuMemExportToShareableHandle"};
    Function<Allocation*, void*, int> import_allocation{library, "cuMemImportFromShareableHandle"};
    Function<Address*, std::size_t, std::size_t, Address, unsigned long long> reserve{library, "cuMemAddressReserve"};
    Function<Address, std::size_t> free_addresses{library, "cuMemAddressFree"};
    Function<Address, std::size_t, std::size_t, Allocation, unsigned long long> map{library, "cuMemMap"};
    Function<Address, std::size_t> unmap{library, "cuMemUnmap"};
    Function<Address, std::size_t, const Access*, std::size_t> set_access{library, "cuMemSetAccess"};
    Function<void*, std::size_t, unsigned> register_host{library, "cuMemHostRegister_v2"};
    Function<void*> unregister_host{library, "cuMemHostUnregister"};
    Function<Address*, void*, unsigned> host_address{library, "cuMemHostGetDevicePointer_v2"};

    Function<Handle*, const void*> load_module{library, "cuModuleLoadData"};
    Function<Handle*, Handle, const char*> function{library, "cuModuleGetFunction"};
    Function<Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Handle, const void**, void**>
        launch{library, "cuLaunchKernel"};

    Function<Address, Address, std::size_t, Handle> copy{library, "cuMemcpyAsync"};
    Function<const BoxCopy*, Handle> copy_box{library, "cuMemcpy3DAsync_v2"};
};

// Null until the process itself has loaded the driver. Before that it can have no device memory.
const Driver* loaded_driver();

}  // namespace warpglass::client::cuda
