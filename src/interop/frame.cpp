#include "warpglass/interop/frame.hpp"

#include "interop/link.hpp"

namespace warpglass {

Frame::~Frame() {
    link_->end_frame_quietly(serial_);
}

void Frame::unmap() {
    link_->end_frame(serial_);
}

detail::Target Frame::target_of(const Resource& resource) const {
    return link_->target_of(serial_, resource.share());
}

}  // namespace warpglass
