// device memory -> DMA into a ring of persistently mapped GL memory -> GL copies it on.
// The host never touches the bytes, and GL drains one slot while CUDA fills the next, so both bus directions are busy.
#include "core/bytes_text.hpp"
#include "gl/fence.hpp"
#include "interop/path.hpp"
#include "warpglass/compute/memory.hpp"

namespace warpglass::detail {
namespace {

constexpr std::size_t slot_count = 3;
// Whole pages of our own, because CUDA refuses to lock a page twice.
constexpr std::size_t page = 4096;
constexpr GLbitfield map_flags = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;

class RingPath final : public Path {
public:
    RingPath(Route& route, Storage& storage) : Path(route, storage) {
        const std::size_t ring_bytes = slot_count * slot_bytes_;
        require_memory(Device(), ring_bytes);
        ring_ = gl::make_buffer(ring_bytes + page, map_flags | GL_CLIENT_STORAGE_BIT);
        mapping_ = static_cast<std::byte*>(glMapNamedBufferRange(ring_.name(), 0, ring_bytes + page, map_flags));
        if (mapping_ == nullptr) throw OutOfMemory("OpenGL cannot map a ring of " + bytes_text(ring_bytes));
        first_offset_ = page - reinterpret_cast<std::uintptr_t>(mapping_) % page;
        if (on_cuda()) try_to_pin(ring_bytes);
    }

    ~RingPath() override {
        if (pinned_) cuda().unpin(mapping_ + first_offset_);
    }

    Target acquire(Access access, StreamHandle stream) override {
        slot_ = (slot_ + 1) % slot_count;
        if (reads(access)) {
            storage_.copy_to(ring_.name(), slot_offset());
            fences_[slot_].insert();
        }
        fences_[slot_].wait();
        if (!on_cuda()) return {slot_data()};
        if (reads(access)) cuda().copy(device_.data(), slot_data(), bytes(), stream);
        return {device_.data()};
    }

    void send(Access access, StreamHandle stream) override {
        if (writes(access) && on_cuda()) cuda().copy(slot_data(), device_.data(), bytes(), stream);
    }

    void publish(Access access) override {
        if (!writes(access)) return;
        storage_.copy_from(ring_.name(), slot_offset());
        fences_[slot_].insert();
    }

private:
    // No specification says that a GL mapping can be locked. Without it the copy is slower, but right.
    void try_to_pin(std::size_t ring_bytes) {
        try {
            const DeviceScope scope(route_.compute());
            cuda().pin(mapping_ + first_offset_, ring_bytes);
            pinned_ = true;
        } catch (const Error& error) {
            if (is_sticky(error)) throw;
            route_.note_ring_is_pageable();
        }
    }

    std::size_t slot_offset() const { return first_offset_ + slot_ * slot_bytes_; }
    std::byte* slot_data() const { return mapping_ + slot_offset(); }

    Memory device_{route_.compute(), Memory::Kind::device, on_cuda() ? bytes() : 0};
    std::size_t slot_bytes_ = divide_up(bytes(), page) * page;
    gl::Buffer ring_;
    std::byte* mapping_ = nullptr;
    std::size_t first_offset_ = 0;
    bool pinned_ = false;
    std::array<gl::Fence, slot_count> fences_;
    std::size_t slot_ = 0;
};

}  // namespace

std::unique_ptr<Path> make_ring_path(Route& route, Storage& storage) {
    return std::make_unique<RingPath>(route, storage);
}

}  // namespace warpglass::detail
