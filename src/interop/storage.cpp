#include "interop/storage.hpp"

#include <algorithm>
#include <array>

#include "core/bytes_text.hpp"
#include "gl/pixel_transfer.hpp"
#include "gl/workarounds.hpp"
#include "warpglass/compute/error.hpp"
#include "warpglass/compute/memory.hpp"

namespace warpglass::detail {
namespace {

using Direction = gl::PixelTransfer::Direction;

// OpenGL counts the bytes of a pixel transfer in a signed 32-bit integer, and many drivers count a buffer's so too.
constexpr std::size_t max_bytes = (std::size_t{1} << 31) - 1;

// With NVIDIA's driver, a larger copy into a buffer holds up CUDA's copies the other way.
constexpr std::size_t max_piece_bytes = std::size_t{32} << 20;

// The pieces are of equal size, because a small copy takes the graphics engine away from CUDA.
template <class Visit>
void for_each_piece(std::size_t bytes, const Visit& visit) {
    constexpr std::size_t page = 4096;
    if (bytes == 0) return;
    const std::size_t piece = divide_up(bytes, divide_up(bytes, max_piece_bytes) * page) * page;
    for (std::size_t start = 0; start < bytes; start += piece) visit(start, std::min(piece, bytes - start));
}

GLenum layout_of(PixelFormat format) {
    return std::array<GLenum, 3>{GL_RED, GL_RG, GL_RGBA}.at(format.channels / 2);
}

GLenum type_of(PixelFormat format) {
    return std::array<GLenum, 3>{GL_UNSIGNED_BYTE, GL_HALF_FLOAT, GL_FLOAT}.at(static_cast<int>(format.type));
}

}  // namespace

GLenum internal_format_of(PixelFormat format) {
    constexpr GLenum formats[3][3] = {
        {GL_R8, GL_RG8, GL_RGBA8}, {GL_R16F, GL_RG16F, GL_RGBA16F}, {GL_R32F, GL_RG32F, GL_RGBA32F}};
    return formats[static_cast<int>(format.type)][format.channels / 2];
}

Storage::Storage(const Shape& shape) : shape_(shape), name_(shape.adopted) {
    if (shape.width > max_bytes / shape.element_bytes / shape.height) {
        throw OutOfMemory("a shared buffer or image must be smaller than " + bytes_text(max_bytes + 1));
    }
    if (shape.quirk == Quirk::depth) depth_copier_.emplace();
    if (shape.adopted != 0 && !depth_copier_) return;
    if (shape.is_image()) {
        texture_ = gl::make_texture(shape.size(), internal_format_of(shape.format));
        name_ = texture_.name();
    } else {
        buffer_ = gl::make_buffer(shape.bytes(), GL_DYNAMIC_STORAGE_BIT);
        name_ = buffer_.name();
    }
    clear();
}

void Storage::refresh() {
    if (depth_copier_) depth_copier_->copy(shape_.adopted, name_, shape_.size());
}

void Storage::clear() {
    if (shape_.is_image()) return glClearTexImage(name(), 0, layout_of(shape_.format), type_of(shape_.format), nullptr);
    glClearNamedBufferData(name(), GL_R8, GL_RED, GL_UNSIGNED_BYTE, nullptr);
    gl::keep_clear_ahead_of_uploads();
}

void Storage::upload(const void* host) {
    if (shape_.is_image()) return unpack(0, host);
    if (shape_.quirk != Quirk::sealed) return glNamedBufferSubData(name(), 0, shape_.bytes(), host);
    if (buffer_.name() == 0) buffer_ = gl::make_buffer(shape_.bytes(), GL_DYNAMIC_STORAGE_BIT);
    glNamedBufferSubData(buffer_.name(), 0, shape_.bytes(), host);
    copy_from(buffer_.name(), 0);
}

// NVIDIA's driver moves a buffer that is read directly into host memory, and every later draw then crosses the bus.
void Storage::download(void* host) const {
    if (shape_.is_image()) return pack(0, host);
    if (download_buffer_.name() == 0) {
        download_buffer_ =
            gl::make_buffer(std::min(shape_.bytes(), max_piece_bytes), GL_CLIENT_STORAGE_BIT | GL_MAP_READ_BIT);
    }
    for_each_piece(shape_.bytes(), [&](std::size_t start, std::size_t bytes) {
        glCopyNamedBufferSubData(name(), download_buffer_.name(), start, 0, bytes);
        glGetNamedBufferSubData(download_buffer_.name(), 0, bytes, static_cast<std::byte*>(host) + start);
    });
}

void Storage::copy_from(GLuint buffer, std::size_t offset) {
    if (shape_.is_image()) return unpack(buffer, reinterpret_cast<const void*>(offset));
    for_each_piece(shape_.bytes(), [&](std::size_t start, std::size_t bytes) {
        glCopyNamedBufferSubData(buffer, name(), offset + start, start, bytes);
        glFlush();
    });
}

void Storage::copy_to(GLuint buffer, std::size_t offset) const {
    if (shape_.is_image()) return pack(buffer, reinterpret_cast<void*>(offset));
    glCopyNamedBufferSubData(name(), buffer, 0, offset, shape_.bytes());
}

void Storage::unpack(GLuint buffer, const void* pixels) {
    const gl::PixelTransfer transfer(Direction::to_texture, buffer);
    const Size size = shape_.size();
    glTextureSubImage2D(name(), 0, 0, 0, size.width, size.height, layout_of(shape_.format), type_of(shape_.format),
                        pixels);
}

void Storage::pack(GLuint buffer, void* pixels) const {
    const gl::PixelTransfer transfer(Direction::from_texture, buffer);
    glGetTextureImage(name(), 0, layout_of(shape_.format), type_of(shape_.format), shape_.bytes(), pixels);
}

}  // namespace warpglass::detail
