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

// A property of an adopted GL object that needs an extra copy. The library's own objects have none.
enum class Quirk {
    none,
    sealed,  // an immutable buffer refuses uploads, so it is filled by a copy from another buffer
    depth,   // CUDA cannot map a depth texture, so it is copied into a texture of floats
    srgb,    // CUDA cannot map an sRGB texture, so its pixels pass through a pixel buffer
};

// A buffer is one row of `width` elements with no pixel format.
struct Shape {
    std::size_t width = 0;
    std::size_t height = 1;
    std::size_t element_bytes = 0;
    PixelFormat format{};
    unsigned adopted = 0;  // the caller's GL name
    Quirk quirk = Quirk::none;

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
    // Reads the contents back through OpenGL, and waits for them.
    std::vector<std::byte> read_bytes() const { return read_as<std::byte>(); }

protected:
    Resource(Interop& interop, const detail::Shape& shape);
    static detail::Shape inspect_buffer(Interop& interop, unsigned buffer, std::size_t element_bytes);
    static detail::Shape inspect_texture(Interop& interop, unsigned texture, PixelFormat format);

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
    // A new GL buffer of this many elements. Throws OutOfMemory.
    Buffer(Interop& interop, std::size_t size) : Resource(interop, {size, 1, sizeof(T)}) {}

    // Shares the caller's GL buffer as it is. It stays the caller's, and must keep its storage while this lives.
    static Buffer adopt(Interop& interop, unsigned buffer) {
        return {inspect_buffer(interop, buffer, sizeof(T)), interop};
    }

    // The number of elements.
    std::size_t size() const { return shape().width; }
    // A new size gives zeros and a new GL name. If it throws, nothing has changed.
    void resize(std::size_t size) { reshape({size, 1, sizeof(T)}); }
    // The GL buffer.
    unsigned name() const { return gl_name(); }
    // Reads the elements back through OpenGL, and waits for them.
    std::vector<T> read() const { return read_as<T>(); }

private:
    Buffer(const detail::Shape& shape, Interop& interop) : Resource(interop, shape) {}
};

// The cheapest way for a shader to read an image.
struct TexelSource {
    unsigned texture = 0;
    bool is_buffer = false;  // a samplerBuffer, with pixel (x, y) at y * width + x; otherwise a sampler2D
};

// The part of an Image that does not depend on its pixel type.
class ImageResource : public Resource {
public:
    Size size() const { return shape().size(); }
    // A new size gives zeros and new GL names. If it throws, nothing has changed.
    void resize(Size size) { reshape(detail::image_shape(size, shape().format)); }
    // The GL 2D texture, brought up to date. Call it after each frame: it may have to copy from the pixel buffer.
    unsigned texture() const { return gl_name(); }
    // The pixels where they already lie, for a shader. It saves the copy that texture() may make. Ask after each frame.
    TexelSource texels() const;

protected:
    using Resource::Resource;
};

// A 2D texture whose pixels are of type T.
template <class T>
class Image : public ImageResource {
    static_assert(pixel_format_of<T>.channels != 0, "a pixel is 1, 2 or 4 channels of unsigned char, Half or float");

public:
    // A new GL texture of this size. Throws OutOfMemory.
    Image(Interop& interop, Size size) : ImageResource(interop, detail::image_shape(size, pixel_format_of<T>)) {}

    // Shares level 0 of the caller's GL_TEXTURE_2D, which must keep its storage while this lives, and is up to date as
    // soon as a frame ends. Its format must match T. A depth texture is adopted as an Image<float>, for reading.
    static Image adopt(Interop& interop, unsigned texture) {
        return {inspect_texture(interop, texture, pixel_format_of<T>), interop};
    }

    // Reads the pixels back through OpenGL as tight rows, and waits for them.
    std::vector<T> read() const { return read_as<T>(); }

private:
    Image(const detail::Shape& shape, Interop& interop) : ImageResource(interop, shape) {}
};

// A resource and what this frame does with it. A bare resource is written.
struct Use {
    Use(Resource& used, Access how = Access::write) : resource(&used), access(how) {}

    Resource* resource;
    Access access;
};

// Kernels see the current contents, and must not change them.
inline Use read_only(Resource& resource) {
    return {resource, Access::read};
}

// Kernels see the current contents, and may change any part.
inline Use read_write(Resource& resource) {
    return {resource, Access::read_write};
}

}  // namespace warpglass
