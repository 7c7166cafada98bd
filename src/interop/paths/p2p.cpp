// device memory -> peer copy into the mapped buffer on the display GPU.
#include "interop/paths/interop_path.hpp"
#include "warpglass/compute/memory.hpp"

namespace warpglass::detail {
namespace {

class PeerPath final : public InteropPath {
public:
    using InteropPath::InteropPath;

    Target acquire(Access access, StreamHandle stream) override {
        mapped_ = InteropPath::acquire(access, stream).data;
        if (reads(access)) cuda().copy_peer(staging_.data(), compute_, mapped_, display_, bytes(), stream);
        return {staging_.data()};
    }

    void send(Access access, StreamHandle stream) override {
        if (writes(access)) cuda().copy_peer(mapped_, display_, staging_.data(), compute_, bytes(), stream);
    }

private:
    int compute_ = route_.compute().index();
    int display_ = route_.display().index();
    Memory staging_{route_.compute(), Memory::Kind::device, bytes()};
    std::byte* mapped_ = nullptr;
};

}  // namespace

std::unique_ptr<Path> make_p2p_path(Route& route, Storage& storage) {
    return std::make_unique<PeerPath>(route, storage);
}

}  // namespace warpglass::detail
