#pragma once

#include <memory>
#include <utility>

#include "resource.hpp"

namespace warpglass {

namespace detail {

// Where a kernel finds a mapped resource: memory, or a surface.
struct Target {
    std::byte* data = nullptr;
    unsigned long long surface = 0;
};

}  // namespace detail

// Resources that are mapped for one stream. OpenGL must not use them until the frame ends, at unmap() or destruction.
class [[nodiscard]] Frame {
public:
    // Never throws: a failure here is thrown by the next map().
    ~Frame();
    Frame(Frame&& other) noexcept : Frame(other.link_, std::exchange(other.serial_, ended)) {}
    Frame& operator=(Frame&&) = delete;

    // The view that kernels use until the frame ends. Throws UsageError if this frame does not hold the resource.
    template <class T>
    BufferView<T> operator[](const Buffer<T>& buffer) const {
        return {reinterpret_cast<T*>(target_of(buffer).data), buffer.size()};
    }

    // The view of an image, on the same terms.
    template <class T>
    ImageView<T> operator[](const Image<T>& image) const {
        const detail::Target target = target_of(image);
        return {reinterpret_cast<T*>(target.data), image.size(), target.surface};
    }

    // Ends the frame now, and throws if that fails.
    void unmap();

private:
    friend class Interop;

    static constexpr std::uint64_t ended = UINT64_MAX;  // no frame has this number

    Frame(std::shared_ptr<detail::Link> link, std::uint64_t serial) : link_(std::move(link)), serial_(serial) {}
    detail::Target target_of(const Resource& resource) const;

    std::shared_ptr<detail::Link> link_;
    std::uint64_t serial_;
};

}  // namespace warpglass
