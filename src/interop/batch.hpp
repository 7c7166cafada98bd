#pragma once

#include <vector>

#include "interop/path.hpp"

namespace warpglass::detail {

// Takes the paths of one mode through a frame together: a CUDA-GL round trip costs the same for one resource or many.
class Batch {
public:
    explicit Batch(Route& route) : route_(route) {}
    // Unmaps what is still mapped.
    ~Batch() { abandon(); }
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;

    void add(Path& path, Access access) { entries_.push_back({&path, access, {}}); }
    // If either throws, the batch is empty and nothing is left mapped.
    void begin(StreamHandle stream);
    void end();

    // Null for a path that is not in the batch.
    const Target* target_of(const Path* path) const;

private:
    struct Entry {
        Path* path;
        Access access;
        Target target;
    };

    void map_and_acquire();
    void send_and_unmap();
    void abandon() noexcept;
    void clear() noexcept;

    Route& route_;
    // Both keep their capacity, so a steady frame allocates nothing.
    std::vector<Entry> entries_;
    std::vector<GraphicsHandle> registrations_;
    StreamHandle stream_ = nullptr;
    StreamHandle display_stream_ = nullptr;
    bool mapped_ = false;
};

}  // namespace warpglass::detail
