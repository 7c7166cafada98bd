// The fake's side of OpenGL.
#include <gtest/gtest.h>

#include "gl/object.hpp"
#include "gl/pixel_transfer.hpp"
#include "support/fake_cuda.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass {
namespace {

using Direction = gl::PixelTransfer::Direction;

struct TextureLayout {
    explicit TextureLayout(GLuint texture) {
        const auto ask = [&](GLenum property) {
            GLint value = 0;
            glGetTextureLevelParameteriv(texture, 0, property, &value);
            return value;
        };
        const int channels = ask(GL_TEXTURE_ALPHA_SIZE) != 0 ? 4 : ask(GL_TEXTURE_GREEN_SIZE) != 0 ? 2 : 1;
        const int bits = ask(GL_TEXTURE_RED_SIZE);
        size = {ask(GL_TEXTURE_WIDTH), ask(GL_TEXTURE_HEIGHT)};
        format = channels == 4 ? GL_RGBA : channels == 2 ? GL_RG : GL_RED;
        type = bits == 8 ? GL_UNSIGNED_BYTE : bits == 16 ? GL_HALF_FLOAT : GL_FLOAT;
        bytes = size.area() * channels * bits / 8;
    }

    Size size;
    GLenum format;
    GLenum type;
    std::size_t bytes;
};

std::size_t size_of(GLuint name, bool is_texture) {
    if (is_texture) return TextureLayout(name).bytes;
    GLint bytes = 0;
    glGetNamedBufferParameteriv(name, GL_BUFFER_SIZE, &bytes);
    return bytes;
}

void download(GLuint name, bool is_texture, std::span<std::byte> bytes) {
    if (!is_texture) return glGetNamedBufferSubData(name, 0, bytes.size(), bytes.data());
    const TextureLayout layout(name);
    const gl::PixelTransfer transfer(Direction::from_texture);
    glGetTextureImage(name, 0, layout.format, layout.type, bytes.size(), bytes.data());
}

void upload(GLuint name, bool is_texture, std::span<const std::byte> bytes) {
    if (!is_texture) return glCopyNamedBufferSubData(gl::make_buffer(bytes).name(), name, 0, 0, bytes.size());
    const TextureLayout layout(name);
    const gl::PixelTransfer transfer(Direction::to_texture);
    glTextureSubImage2D(name, 0, 0, 0, layout.size.width, layout.size.height, layout.format, layout.type, bytes.data());
}

}  // namespace

int FakeCuda::gl_device() {
    enter("gl_device");
    if (gl_runs_on < 0) throw CudaError(999, "gl_device: unknown error");
    return gl_runs_on;
}

GraphicsHandle FakeCuda::add_registration(const std::string& call, unsigned name, bool is_texture) {
    enter(call);
    if (current_ != gl_runs_on) throw CudaError(304, call + ": OS call failed");
    if (is_texture) {
        GLint depth_bits = 0;
        glGetTextureLevelParameteriv(name, 0, GL_TEXTURE_DEPTH_SIZE, &depth_bits);
        if (depth_bits != 0) throw CudaError(1, call + ": invalid argument");
    }
    return registered_.emplace(new_handle<GraphicsHandle>(), Registered{name, is_texture}).first->first;
}

void FakeCuda::unregister(GraphicsHandle resource) noexcept {
    const Registered& entry = registered_.at(resource);
    EXPECT_EQ(entry.mapping, nullptr) << "unregistered while mapped";
    EXPECT_TRUE(entry.is_texture ? glIsTexture(entry.name) : glIsBuffer(entry.name)) << "deleted while registered";
    registered_.erase(resource);
}

void FakeCuda::set_map_flags(GraphicsHandle resource, MapFlags flags) {
    enter("set_map_flags");
    EXPECT_EQ(registered_.at(resource).mapping, nullptr) << "flags set while mapped";
    registered_.at(resource).flags = flags;
}

void FakeCuda::map(std::span<GraphicsHandle> resources, StreamHandle stream) {
    enter("map");
    EXPECT_EQ(streams_.at(stream).device, gl_runs_on) << "mapped on the wrong GPU";
    for (GraphicsHandle resource : resources) {
        Registered& entry = registered_.at(resource);
        EXPECT_EQ(entry.mapping, nullptr) << "mapped twice";
        entry.mapping = &new_block(size_of(entry.name, entry.is_texture), gl_runs_on);
        if (entry.flags != MapFlags::write_discard) download(entry.name, entry.is_texture, entry.mapping->bytes);
    }
}

void FakeCuda::unmap(std::span<GraphicsHandle> resources, StreamHandle stream) {
    enter("unmap");
    drain(stream);
    for (GraphicsHandle resource : resources) {
        Block& mapping = mapping_of(resource);
        Registered& entry = registered_.at(resource);
        if (entry.flags != MapFlags::read_only && !loses_mapped_writes)
            upload(entry.name, entry.is_texture, mapping.bytes);
        mapping.device = no_device;
        entry.mapping = nullptr;
    }
}

FakeCuda::Block& FakeCuda::mapping_of(GraphicsHandle resource) {
    Block* mapping = registered_.at(resource).mapping;
    if (mapping == nullptr) throw std::logic_error("a resource was used while not mapped");
    return *mapping;
}

std::span<std::byte> FakeCuda::mapped_bytes(GraphicsHandle resource) {
    enter("mapped_bytes");
    return mapping_of(resource).bytes;
}

cudaArray* FakeCuda::mapped_array(GraphicsHandle resource) {
    enter("mapped_array");
    return reinterpret_cast<cudaArray*>(mapping_of(resource).bytes.data());
}

unsigned long long FakeCuda::create_surface(cudaArray* array) {
    enter("create_surface");
    return surfaces_.emplace(++last_handle_, array).first->first;
}

void FakeCuda::destroy_surface(unsigned long long surface) noexcept {
    EXPECT_EQ(surfaces_.erase(surface), 1U);
}

}  // namespace warpglass
