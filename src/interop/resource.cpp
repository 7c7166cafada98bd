#include "warpglass/interop/resource.hpp"

#include "interop/adoption.hpp"
#include "interop/link.hpp"

namespace warpglass {
namespace {

detail::Storage& current_storage(detail::Share& share, const char* action) {
    share.link->require_unmapped(share, action);
    if (share.path) share.path->flush();
    share.storage.refresh();
    return share.storage;
}

}  // namespace

detail::Shape detail::image_shape(Size size, PixelFormat format) {
    if (size.width < 1 || size.height < 1) {
        throw UsageError("an image cannot be " + std::to_string(size.width) + "x" + std::to_string(size.height) +
                         ": it needs at least one pixel");
    }
    return {static_cast<std::size_t>(size.width), static_cast<std::size_t>(size.height), format.bytes(), format};
}

Resource::Resource(Interop& interop, const detail::Shape& shape) {
    interop.link_->require_context("create a resource");
    share_ = std::make_unique<detail::Share>(interop.link_, shape);
}

detail::Shape Resource::inspect_buffer(Interop& interop, unsigned buffer, std::size_t element_bytes) {
    interop.link_->require_context("adopt a buffer");
    return detail::shape_of_buffer(buffer, element_bytes);
}

detail::Shape Resource::inspect_texture(Interop& interop, unsigned texture, PixelFormat format) {
    interop.link_->require_context("adopt a texture");
    return detail::shape_of_texture(texture, format);
}

Resource::Resource(Resource&& other) noexcept = default;
Resource& Resource::operator=(Resource&& other) noexcept = default;
Resource::~Resource() = default;

detail::Share& Resource::share() const {
    if (!share_) throw UsageError("cannot use a resource: it has been moved from");
    return *share_;
}

const detail::Shape& Resource::shape() const {
    return share().storage.shape();
}

void Resource::reshape(const detail::Shape& wanted) {
    share().link->require_unmapped(share(), "resize");
    if (wanted.width == shape().width && wanted.height == shape().height) return;
    if (shape().adopted != 0)
        throw UsageError("cannot resize an adopted object: let go of it, resize it and adopt it again");
    share_ = std::make_unique<detail::Share>(share_->link, wanted);
}

unsigned Resource::gl_name() const {
    return current_storage(share(), "hand a resource to OpenGL").name();
}

void Resource::clear() {
    if (shape().quirk == detail::Quirk::depth) throw UsageError("cannot clear a depth texture: it is only read");
    current_storage(share(), "clear").clear();
}

void Resource::read_into(void* destination) const {
    const detail::Storage& storage = current_storage(share(), "read back");
    if (bytes() != 0) storage.download(destination);
}

TexelSource ImageResource::texels() const {
    detail::Share& image = share();
    image.link->require_unmapped(image, "hand a resource to OpenGL");
    return image.path ? image.path->texels() : TexelSource{image.storage.name(), false};
}

}  // namespace warpglass
