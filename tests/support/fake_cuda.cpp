// The fake's devices, memory and streams.
#include "support/fake_cuda.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

#include "warpglass/compute/error.hpp"
#include "warpglass/compute/texture.hpp"

namespace warpglass {

FakeCuda::~FakeCuda() {
    EXPECT_EQ(live_objects(), 0U) << "something was leaked";
    EXPECT_EQ(current_, 0) << "the current device was not put back";
}

std::size_t FakeCuda::live_objects() const {
    const auto blocks =
        std::ranges::count_if(blocks_, [](const auto& entry) { return entry.second.device != no_device; });
    return blocks + pinned_.size() + streams_.size() + events_.size() + registered_.size() + surfaces_.size() +
           textures_.size();
}

void FakeCuda::enter(const std::string& call) {
    ++calls[call];
    before_call(call);
}

int FakeCuda::device_count() {
    enter("device_count");
    if (installed.driver < installed.runtime) throw CudaError(35, "device_count: insufficient driver");
    return 2;
}

DeviceInfo FakeCuda::device_info(int device) {
    enter("device_info");
    return {.name = "Fake GPU " + std::to_string(device), .compute_capability = 75};
}

int FakeCuda::current_device() {
    enter("current_device");
    return current_;
}

void FakeCuda::set_device(int device) {
    enter("set_device");
    current_ = device;
}

bool FakeCuda::enable_peer_access(int peer) {
    enter("enable_peer_access");
    return peer != current_;
}

FakeCuda::Block& FakeCuda::new_block(std::size_t bytes, int device) {
    Block block{std::vector(bytes, std::byte{0xcd}), device};
    const void* address = block.bytes.data();
    return blocks_.emplace(address, std::move(block)).first->second;
}

void* FakeCuda::allocate(const std::string& call, std::size_t bytes, int device) {
    enter(call);
    return new_block(bytes, device).bytes.data();
}

void FakeCuda::release_device(void* memory) noexcept {
    drain_all();  // as cudaFree does
    EXPECT_NE(std::exchange(blocks_[memory].device, no_device), no_device) << "freed twice";
}

void FakeCuda::pin(void* memory, std::size_t /*bytes*/) {
    enter("pin");
    pinned_.insert(memory);
}

void FakeCuda::unpin(void* memory) noexcept {
    drain_all();
    EXPECT_EQ(pinned_.erase(memory), 1U);
}

void FakeCuda::expect_reachable(const void* memory, int device) const {
    const auto block = blocks_.find(memory);
    if (block == blocks_.end()) {
        EXPECT_EQ(device, any_device) << "pageable memory was taken for device memory";
        return;
    }
    const int owner = block->second.device;
    EXPECT_NE(owner, no_device) << "memory was used after it was unmapped or freed";
    EXPECT_TRUE(owner == any_device || device == any_device || owner == device) << "memory of the other GPU was used";
}

void FakeCuda::launch(StreamHandle stream, void* data, unsigned long long surface,
                      const std::function<void(void*)>& kernel) {
    Queue& queue = streams_.at(stream);
    queue.work.emplace_back([=, this, device = queue.device] {
        void* memory = surface != 0 ? surfaces_.at(surface) : data;
        expect_reachable(memory, device);
        kernel(memory);
    });
}

void FakeCuda::write_probe_pattern(ImageView<uchar4> image, unsigned round, StreamHandle stream) {
    enter("write_probe_pattern");
    EXPECT_EQ(streams_.at(stream).device, current_);
    launch(stream, image.data(), image.surface(), [=](void* memory) {
        const ImageView pixels(static_cast<uchar4*>(memory), image.size());
        for (int y = 0; y < pixels.height(); ++y) {
            for (int x = 0; x < pixels.width(); ++x) pixels.store(x, y, probe_pixel(x, y, round));
        }
    });
}

void FakeCuda::clear(void* memory, std::size_t bytes, StreamHandle stream) {
    enter("clear");
    launch(stream, memory, 0, [=](void* /*memory*/) { std::memset(memory, 0, bytes); });
}

void FakeCuda::copy(void* to, const void* from, std::size_t bytes, StreamHandle stream) {
    enter("copy");
    streams_.at(stream).work.emplace_back([=, this] {
        expect_reachable(to, any_device);
        expect_reachable(from, any_device);
        std::memcpy(to, from, bytes);
    });
}

void FakeCuda::copy_peer(void* to, int to_device, const void* from, int from_device, std::size_t bytes,
                         StreamHandle stream) {
    enter("copy_peer");
    streams_.at(stream).work.emplace_back([=, this] {
        expect_reachable(to, to_device);
        expect_reachable(from, from_device);
        if (!loses_peer_writes) std::memcpy(to, from, bytes);
    });
}

cudaArray* FakeCuda::create_array(const detail::TextureLayout& layout) {
    return static_cast<cudaArray*>(allocate("create_array", layout.texels() * layout.texel_bytes(), current_));
}

void FakeCuda::copy_to_array(cudaArray* array, const void* texels, const detail::TextureLayout& layout,
                             StreamHandle stream) {
    copy(array, texels, layout.texels() * layout.texel_bytes(), stream);
}

unsigned long long FakeCuda::create_texture(cudaArray* array, const detail::TextureLayout& /*layout*/) {
    enter("create_texture");
    expect_reachable(array, current_);
    return *textures_.insert(++last_handle_).first;
}

void FakeCuda::destroy_array(cudaArray* array, unsigned long long texture) noexcept {
    release_device(array);
    EXPECT_EQ(textures_.erase(texture), texture != 0 ? 1U : 0U);
}

StreamHandle FakeCuda::create_stream() {
    enter("create_stream");
    return streams_.emplace(new_handle<StreamHandle>(), Queue{current_}).first->first;
}

void FakeCuda::destroy_stream(StreamHandle stream) noexcept {
    drain(stream);
    streams_.erase(stream);
}

void FakeCuda::synchronize(StreamHandle stream) {
    enter("synchronize");
    drain(stream);
}

void FakeCuda::run_until(const Marker& marker) {
    while (!*marker.reached) {
        auto& work = streams_.at(marker.stream).work;
        const std::function<void()> next = std::move(work.front());
        work.pop_front();
        next();
    }
}

void FakeCuda::drain(StreamHandle stream) {
    const Marker end{current_, stream, std::make_shared<bool>(false)};
    streams_.at(stream).work.emplace_back([end] { *end.reached = true; });
    run_until(end);
}

void FakeCuda::drain_all() {
    for (const auto& entry : streams_) drain(entry.first);
}

EventHandle FakeCuda::create_event() {
    enter("create_event");
    return events_.emplace(new_handle<EventHandle>(), Marker{current_}).first->first;
}

void FakeCuda::destroy_event(EventHandle event) noexcept {
    EXPECT_EQ(events_.erase(event), 1U);
}

void FakeCuda::record(EventHandle event, StreamHandle stream) {
    enter("record");
    Marker& marker = events_.at(event);
    EXPECT_EQ(marker.device, streams_.at(stream).device) << "an event was recorded on another GPU's stream";
    marker = {marker.device, stream, std::make_shared<bool>(false)};
    streams_.at(stream).work.emplace_back([marker] { *marker.reached = true; });
}

void FakeCuda::wait(StreamHandle stream, EventHandle event) {
    enter("wait");
    streams_.at(stream).work.emplace_back([this, marker = events_.at(event)] { run_until(marker); });
}

void FakeCuda::synchronize(EventHandle event) {
    enter("synchronize_event");
    run_until(events_.at(event));
}

}  // namespace warpglass
