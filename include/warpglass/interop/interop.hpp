#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "../compute/device.hpp"
#include "../compute/error.hpp"
#include "frame.hpp"

namespace warpglass {

struct InteropOptions {
    std::optional<Backend> backend{};  // CUDA where it works, else the CPU
    std::optional<int> device{};       // the CUDA device that computes; by default the one that drives GL
    std::optional<Mode> mode{};        // the first that works of surface, interop, p2p, ring, zero-copy and copy
    bool strict = false;               // throw instead of falling back
    std::function<void(const std::string&)> warn{};  // by default, a line on standard error
};

// Joins one compute device to the current OpenGL 4.5 context. Use it, and its resources, on that context's thread.
class Interop {
public:
    // Chooses the device and the mode. With `strict`, throws Error if one that was asked for does not work.
    explicit Interop(const InteropOptions& options = {});
    // Makes its CUDA calls through the given runtime, which must outlive it. Null means that there is no CUDA.
    Interop(const InteropOptions& options, CudaApi* cuda);
    Interop(const Interop&) = delete;
    Interop& operator=(const Interop&) = delete;
    ~Interop();

    // Where kernels must run.
    Device device() const;
    // The mode in use, which after a fallback is not the one that was asked for.
    Mode mode() const;

    // Moves every resource over, contents included. If the mode does not work, it warns once and takes the best that
    // does. Running out of memory throws, and changes nothing.
    void set_mode(Mode mode);

    // Whether a mode works. The first call for it writes a pattern through it and reads that back through OpenGL.
    const ModeStatus& status(Mode mode);

    // The path that a mode's bytes take on this machine, in one line.
    std::string describe(Mode mode) const;
    std::string describe() const { return describe(mode()); }

    // Maps the resources for kernels on this stream, all in one call. Throws UsageError if a frame is still open.
    Frame map(StreamHandle stream, std::span<const Use> uses);

    // Takes each resource as an argument: bare to write it, or in read_only() or read_write().
    template <class... Uses>
    requires(std::is_convertible_v<Uses, Use>&&...) Frame map(StreamHandle stream, Uses&&... uses) {
        const std::array<Use, sizeof...(Uses)> list{Use(uses)...};
        return map(stream, std::span<const Use>(list));
    }

private:
    friend class Resource;

    std::shared_ptr<detail::Link> link_;  // shared with the resources, so they may outlive this
};

}  // namespace warpglass
