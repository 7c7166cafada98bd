#include "warpglass/interop/interop.hpp"

#include "interop/link.hpp"

namespace warpglass {

Interop::Interop(const InteropOptions& options) : Interop(options, system_cuda()) {}

Interop::Interop(const InteropOptions& options, CudaApi* cuda) : link_(std::make_shared<detail::Link>(options, cuda)) {}

Interop::~Interop() = default;

Device Interop::device() const {
    return link_->route().compute();
}

Mode Interop::mode() const {
    return link_->mode();
}

void Interop::set_mode(Mode mode) {
    link_->set_mode(mode);
}

const ModeStatus& Interop::status(Mode mode) {
    return link_->status(mode);
}

std::string Interop::describe(Mode mode) const {
    return link_->route().describe(mode);
}

Frame Interop::map(StreamHandle stream, std::span<const Use> uses) {
    return {link_, link_->begin_frame(stream, uses)};
}

}  // namespace warpglass
