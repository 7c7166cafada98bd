#include "interop/paths/interop_path.hpp"

#include "gl/context.hpp"

namespace warpglass::detail {

InteropPath::InteropPath(Route& route, Storage& storage)
    : Path(route, storage),
      pixel_buffer_(is_image() ? gl::make_buffer(bytes()) : gl::Buffer()),
      registration_(route.display(), Registration::Of::buffer, is_image() ? pixel_buffer_.name() : storage.name()) {
    const auto max_texels = static_cast<std::size_t>(gl::integer(GL_MAX_TEXTURE_BUFFER_SIZE));
    if (is_image() && storage.shape().size().area() <= max_texels) {
        buffer_texture_ = gl::make_buffer_texture(pixel_buffer_.name(), internal_format_of(storage.shape().format));
    }
}

GraphicsHandle InteropPath::prepare(Access access) {
    // A texture that is up to date has been handed out, and GL may have drawn into it since.
    if (reads(access) && is_image() && !texture_is_stale_) storage_.copy_to(pixel_buffer_.name(), 0);
    return registration_.ready_for(access);
}

Target InteropPath::acquire(Access /*access*/, StreamHandle /*stream*/) {
    const std::span<std::byte> mapped = cuda().mapped_bytes(registration_.handle());  // may move at every map
    if (mapped.size() < bytes()) throw Error("the mapped buffer is smaller than the GL buffer");
    return {mapped.data()};
}

void InteropPath::publish(Access access) {
    if (writes(access) && is_image()) texture_is_stale_ = true;
    if (storage_.shape().adopted != 0) flush();  // its owner does not ask us before using it
}

void InteropPath::flush() {
    if (std::exchange(texture_is_stale_, false)) storage_.copy_from(pixel_buffer_.name(), 0);
}

TexelSource InteropPath::texels() {
    if (texture_is_stale_ && buffer_texture_.name() != 0) return {buffer_texture_.name(), true};
    flush();
    return Path::texels();
}

std::unique_ptr<Path> make_interop_path(Route& route, Storage& storage) {
    // An adopted texture has to be up to date in every frame, so a PBO would only add a copy.
    if (storage.shape().adopted != 0 && storage.maps_as_texture()) return make_surface_path(route, storage);
    return std::make_unique<InteropPath>(route, storage);
}

}  // namespace warpglass::detail
