// device memory -> pageable host memory -> GL upload. Needs nothing, so it is the last resort.
#include "interop/path.hpp"
#include "warpglass/compute/memory.hpp"

namespace warpglass::detail {
namespace {

class CopyPath final : public Path {
public:
    using Path::Path;

    Target acquire(Access access, StreamHandle stream) override {
        if (reads(access)) storage_.download(host_.data());
        if (!on_cuda()) return {host_.data()};
        if (reads(access)) cuda().copy(device_.data(), host_.data(), bytes(), stream);
        return {device_.data()};
    }

    void send(Access access, StreamHandle stream) override {
        if (writes(access) && on_cuda()) cuda().copy(host_.data(), device_.data(), bytes(), stream);
    }

    void publish(Access access) override {
        if (writes(access)) storage_.upload(host_.data());
    }

private:
    Memory device_{route_.compute(), Memory::Kind::device, on_cuda() ? bytes() : 0};
    Memory host_{route_.compute(), Memory::Kind::pageable, bytes()};
};

}  // namespace

std::unique_ptr<Path> make_copy_path(Route& route, Storage& storage) {
    return std::make_unique<CopyPath>(route, storage);
}

}  // namespace warpglass::detail
