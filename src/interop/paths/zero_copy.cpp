// The kernel writes pinned host memory across the bus -> GL upload.
#include "interop/path.hpp"
#include "warpglass/compute/memory.hpp"

namespace warpglass::detail {
namespace {

class ZeroCopyPath final : public Path {
public:
    using Path::Path;

    Target acquire(Access access, StreamHandle /*stream*/) override {
        if (reads(access)) storage_.download(pinned_.data());
        return {pinned_.data()};
    }

    void publish(Access access) override {
        if (writes(access)) storage_.upload(pinned_.data());
    }

private:
    Memory pinned_{route_.compute(), Memory::Kind::pinned, bytes()};
};

}  // namespace

std::unique_ptr<Path> make_zero_copy_path(Route& route, Storage& storage) {
    return std::make_unique<ZeroCopyPath>(route, storage);
}

}  // namespace warpglass::detail
