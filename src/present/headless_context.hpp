#pragma once

#include <optional>

namespace warpglass {

struct InteropOptions;

// An OpenGL 4.5 context with no window and no display server, current for as long as this lives.
class HeadlessContext {
public:
    // Prefers the given CUDA device, then any NVIDIA GPU, then any GPU, then software. Throws Error if none works.
    explicit HeadlessContext(std::optional<int> cuda_device = std::nullopt);
    // For the CPU back end it asks nothing of CUDA, which so stays unstarted.
    explicit HeadlessContext(const InteropOptions& options);
    ~HeadlessContext();
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;

private:
    bool open(void* device);

    void* display_ = nullptr;
    void* context_ = nullptr;
};

}  // namespace warpglass
