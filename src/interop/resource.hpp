// GL objects that kernels can write. Their contents and GL names survive a change of mode.
#pragma once

#include <memory>
#include <type_traits>
#include <vector>

#include "../compute/views.hpp"
#include "mode.hpp"
#include "pixel_format.hpp"

namespace warpglass {

class Interop;

namespace detail {

class Link;
class Share;

// A buffer is one row of `width` elements with no pixel format.
struct Shape {
    std::size_t width = 0;
    std::size_t height = 1;
    std::size_t element_bytes = 0;
    PixelFormat format{};

    bool is_image() const { return format.channels != 0; }
    std::size_t bytes() const { return width * height * element_bytes; }
    Size size() const { return {static_cast<int>(width), static_cast<int>(height)}; }
};

Shape image_shape(Size size, PixelFormat format);

}  // namespace detail

// What Buffer and Image have in common. Move-only; starts as zeros.
class Resource {
public:
    Resource(Resource&& other) noexcept;
    Resource& operator=(Resource&& other) noexcept;
    ~Resource();

    bool is_image() const { return shape().is_image(); }
    std::size_t bytes() const { return shape().bytes(); }
    // Sets every byte to zero.
    void clear();
    // What OpenGL sees. Waits for it.
    std::vector<std::byte> read_bytes() const { return read_as<std::byte>(); }

protected:
    Resource(Interop& interop, const detail::Shape& shape);

    detail::Share& share() const;
    const detail::Shape& shape() const;
    void reshape(const detail::Shape& wanted);
    unsigned gl_name() const;

    template <class T>
    std::vector<T> read_as() const {
        std::vector<T> values(bytes() / sizeof(T));
        read_into(values.data());
        return values;
    }

private:
    friend class Frame;
    friend class detail::Link;

    void read_into(void* destination) const;

    std::unique_ptr<detail::Share> share_;
};

// Vertex or index data.
template <class T>
class Buffer : public Resource {
    static_assert(std::is_trivially_copyable_v<T>, "a buffer's elements must be plain data");

public:
    Buffer(Interop& interop, std::size_t size) : Resource(interop, {size, 1, sizeof(T)}) {}

    std::size_t size() const { return shape().width; }
    // A new size gives zeros and a new GL name. If it throws, nothing has changed.
    void resize(std::size_t size) { reshape({size, 1, sizeof(T)}); }
    // The GL buffer.
    unsigned name() const { return gl_name(); }
    std::vector<T> read() const { return read_as<T>(); }
};

// The cheapest way for a shader to read an image.
struct TexelSource {
    unsigned texture = 0;
    bool is_buffer = false;  // a samplerBuffer, with pixel (x, y) at y * width + x; otherwise a sampler2D
};

class ImageResource : public Resource {
public:
    Size size() const { return shape().size(); }
    // A new size gives zeros and new GL names. If it throws, nothing has changed.
    void resize(Size size) { reshape(detail::image_shape(size, shape().format)); }
    // The GL 2D texture, brought up to date. Call it after each frame: it may have to copy from the pixel buffer.
    unsigned texture() const { return gl_name(); }
    // Saves that copy, which is over half of a frame at 3840x2160.
    TexelSource texels() const;

protected:
    using Resource::Resource;
};

template <class T>
class Image : public ImageResource {
    static_assert(pixel_format_of<T>.channels != 0, "a pixel is 1, 2 or 4 channels of unsigned char, Half or float");

public:
    Image(Interop& interop, Size size) : ImageResource(interop, detail::image_shape(size, pixel_format_of<T>)) {}

    std::vector<T> read() const { return read_as<T>(); }
};

// A resource and what this frame does with it. A bare resource is written.
struct Use {
    Use(Resource& used, Access how = Access::write) : resource(&used), access(how) {}

    Resource* resource;
    Access access;
};

inline Use read_only(Resource& resource) {
    return {resource, Access::read};
}

inline Use read_write(Resource& resource) {
    return {resource, Access::read_write};
}

}  // namespace warpglass
