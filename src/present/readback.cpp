#include "present/readback.hpp"

namespace warpglass {

Readback::Buffer& Readback::free_buffer(Size size) {
    for (Buffer& buffer : buffers_) {
        if (buffer.size == size && !buffer.is_in_use) return buffer;
    }
    trim();
    constexpr GLbitfield access = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    const std::size_t bytes = size.area() * sizeof(uchar4);
    gl::Buffer storage = gl::make_buffer(bytes, access | GL_CLIENT_STORAGE_BIT);
    Buffer& buffer = buffers_.emplace_back();
    buffer.size = size;
    buffer.pixels =
        static_cast<const uchar4*>(glMapNamedBufferRange(storage.name(), 0, static_cast<GLsizeiptr>(bytes), access));
    buffer.storage = std::move(storage);
    return buffer;
}

void Readback::trim() {
    std::erase_if(buffers_, [](const Buffer& buffer) { return !buffer.is_in_use; });
}

void Readback::start(GLuint framebuffer, stream::Picture picture) {
    Buffer& buffer = free_buffer(picture.size);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer.storage.name());
    glReadPixels(0, 0, picture.size.width, picture.size.height, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    buffer.fence.insert();
    buffer.is_in_use = true;
    picture.pixels = buffer.pixels;
    const auto release = [&buffer](const stream::Picture* unused) {
        delete unused;
        buffer.is_in_use = false;
    };
    pending_.emplace_back(&buffer,
                          std::shared_ptr<const stream::Picture>(new stream::Picture(std::move(picture)), release));
}

std::shared_ptr<const stream::Picture> Readback::take() {
    std::shared_ptr<const stream::Picture> newest;
    for (; !pending_.empty() && pending_.front().first->fence.is_reached(); pending_.pop_front())
        newest = std::move(pending_.front().second);
    return newest;
}

}  // namespace warpglass
