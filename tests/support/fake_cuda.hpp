#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <set>

#include "compute/cuda_api.hpp"

namespace warpglass {

// Two make-believe GPUs that hold their user to CUDA's contract; any breach, or anything left at the end, fails the
// test. Work stays queued until something waits for it, and a mapped resource is a fresh copy of the real GL object.
class FakeCuda final : public CudaApi {
public:
    ~FakeCuda() override;

    int gl_runs_on = 0;  // -1 for a GL that CUDA cannot reach
    CudaVersions installed{13000, 13000};
    bool loses_mapped_writes = false;
    bool loses_peer_writes = false;
    // Sees each call that can fail, and throws to make it.
    std::function<void(const std::string& call)> before_call = [](const std::string&) {};
    std::map<std::string, int> calls;

    // Queues a kernel on the current device. It gets the memory behind the pointer or the surface.
    void launch(StreamHandle stream, void* data, unsigned long long surface, const std::function<void(void*)>& kernel);
    std::size_t live_objects() const;

    CudaVersions versions() noexcept override { return installed; }
    int device_count() override;
    DeviceInfo device_info(int device) override;
    int current_device() override;
    void set_device(int device) override;
    void restore_device(int device) noexcept override { current_ = device; }
    void require_kernel_image() override { enter("require_kernel_image"); }
    bool enable_peer_access(int peer) override;

    std::size_t free_memory() override { return std::size_t{1} << 30; }
    void* allocate_device(std::size_t bytes) override { return allocate("allocate_device", bytes, current_); }
    void release_device(void* memory) noexcept override;
    void* allocate_pinned(std::size_t bytes) override { return allocate("allocate_pinned", bytes, any_device); }
    void release_pinned(void* memory) noexcept override { release_device(memory); }
    void pin(void* memory, std::size_t bytes) override;
    void unpin(void* memory) noexcept override;
    void clear(void* memory, std::size_t bytes, StreamHandle stream) override;
    void copy(void* to, const void* from, std::size_t bytes, StreamHandle stream) override;
    void copy_peer(void* to, int to_device, const void* from, int from_device, std::size_t bytes,
                   StreamHandle stream) override;

    cudaArray* create_array(const detail::TextureLayout& layout) override;
    void copy_to_array(cudaArray* array, const void* texels, const detail::TextureLayout& layout,
                       StreamHandle stream) override;
    unsigned long long create_texture(cudaArray* array, const detail::TextureLayout& layout) override;
    void destroy_array(cudaArray* array, unsigned long long texture) noexcept override;

    StreamHandle create_stream() override;
    void destroy_stream(StreamHandle stream) noexcept override;
    void synchronize(StreamHandle stream) override;
    EventHandle create_event() override;
    void destroy_event(EventHandle event) noexcept override;
    void record(EventHandle event, StreamHandle stream) override;
    void wait(StreamHandle stream, EventHandle event) override;
    void synchronize(EventHandle event) override;
    bool reached(EventHandle event) override { return *events_.at(event).reached; }
    float milliseconds_between(EventHandle /*start*/, EventHandle /*end*/) override { return 0; }

    int gl_device() override;
    GraphicsHandle register_buffer(unsigned buffer) override {
        return add_registration("register_buffer", buffer, false);
    }
    GraphicsHandle register_texture(unsigned texture) override {
        return add_registration("register_texture", texture, true);
    }
    void unregister(GraphicsHandle resource) noexcept override;
    void set_map_flags(GraphicsHandle resource, MapFlags flags) override;
    void map(std::span<GraphicsHandle> resources, StreamHandle stream) override;
    void unmap(std::span<GraphicsHandle> resources, StreamHandle stream) override;
    std::span<std::byte> mapped_bytes(GraphicsHandle resource) override;
    cudaArray* mapped_array(GraphicsHandle resource) override;
    unsigned long long create_surface(cudaArray* array) override;
    void destroy_surface(unsigned long long surface) noexcept override;
    void write_probe_pattern(ImageView<uchar4> image, unsigned round, StreamHandle stream) override;

private:
    static constexpr int any_device = -1;
    static constexpr int no_device = -2;

    // Never reused, so that a stale pointer is always caught.
    struct Block {
        std::vector<std::byte> bytes;
        int device;
    };
    struct Queue {
        int device;
        std::deque<std::function<void()>> work{};
    };
    struct Marker {
        int device;
        StreamHandle stream = nullptr;
        std::shared_ptr<bool> reached = std::make_shared<bool>(true);
    };
    struct Registered {
        unsigned name;
        bool is_texture;
        MapFlags flags = MapFlags::none;
        Block* mapping = nullptr;
    };

    template <class Handle>
    Handle new_handle() {
        return reinterpret_cast<Handle>(++last_handle_);
    }
    void enter(const std::string& call);
    Block& new_block(std::size_t bytes, int device);
    void* allocate(const std::string& call, std::size_t bytes, int device);
    void expect_reachable(const void* memory, int device) const;
    void run_until(const Marker& marker);
    void drain(StreamHandle stream);
    void drain_all();
    GraphicsHandle add_registration(const std::string& call, unsigned name, bool is_texture);
    Block& mapping_of(GraphicsHandle resource);

    int current_ = 0;
    std::uintptr_t last_handle_ = 0;
    std::map<const void*, Block> blocks_;
    std::set<void*> pinned_;
    std::map<StreamHandle, Queue> streams_;
    std::map<EventHandle, Marker> events_;
    std::map<GraphicsHandle, Registered> registered_;
    std::map<unsigned long long, void*> surfaces_;
    std::set<unsigned long long> textures_;
};

}  // namespace warpglass
