#pragma once

#include <memory>

#include "compute/cuda_api.hpp"
#include "interop/mode_traits.hpp"
#include "interop/route.hpp"
#include "interop/storage.hpp"

namespace warpglass::detail {

inline bool reads(Access access) {
    return access != Access::write;
}

inline bool writes(Access access) {
    return access != Access::read;
}

// How one mode carries one resource between a kernel and its Storage. Each frame runs
//
//     prepare -> [map] -> acquire -> the caller's kernels -> send -> [unmap, or wait for the stream] -> publish
//
// where the bracketed steps are done once for all resources. A path that returns a registration from prepare() is
// mapped; the others go through the host.
class Path {
public:
    Path(Route& route, Storage& storage) : route_(route), storage_(storage) {}
    virtual ~Path() = default;
    Path(const Path&) = delete;
    Path& operator=(const Path&) = delete;

    virtual GraphicsHandle prepare(Access /*access*/) { return nullptr; }
    virtual Target acquire(Access access, StreamHandle stream) = 0;
    virtual void send(Access /*access*/, StreamHandle /*stream*/) {}
    virtual void publish(Access /*access*/) {}

    // Brings the Storage up to date, for a path that leaves a frame elsewhere.
    virtual void flush() {}
    virtual TexelSource texels() { return {storage_.name(), false}; }

protected:
    bool on_cuda() const { return route_.compute().is_cuda(); }
    CudaApi& cuda() const { return route_.compute().cuda(); }
    std::size_t bytes() const { return storage_.shape().bytes(); }

    Route& route_;
    Storage& storage_;
};

inline std::unique_ptr<Path> make_path(Mode mode, Route& route, Storage& storage) {
    return traits_of(mode).make_path(route, storage);
}

}  // namespace warpglass::detail
