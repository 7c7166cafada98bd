// The kernel writes the mapped GL texture through a surface, so no pixel is ever copied.
#include "interop/path.hpp"
#include "interop/paths/interop_path.hpp"
#include "interop/paths/registration.hpp"

namespace warpglass::detail {
namespace {

class SurfacePath final : public Path {
public:
    using Path::Path;

    ~SurfacePath() override {
        try {
            last_use_.synchronize();
        } catch (const Error&) {
            // CUDA is lost, so no kernel is using the surface any more.
        }
        drop_surface();
    }

    GraphicsHandle prepare(Access access) override { return registration_.ready_for(access); }

    Target acquire(Access /*access*/, StreamHandle /*stream*/) override {
        // The array may change at any map, but rarely does.
        cudaArray* array = cuda().mapped_array(registration_.handle());
        if (array != array_) {
            last_use_.synchronize();
            drop_surface();
            surface_ = cuda().create_surface(array);
            array_ = array;
        }
        return {nullptr, surface_};
    }

    void send(Access /*access*/, StreamHandle stream) override { last_use_.record(stream); }

private:
    void drop_surface() {
        if (std::exchange(array_, nullptr) != nullptr) cuda().destroy_surface(surface_);
    }

    Registration registration_{route_.display(), Registration::Of::texture, storage_.name()};
    Event last_use_{route_.display()};
    cudaArray* array_ = nullptr;
    unsigned long long surface_ = 0;
};

}  // namespace

std::unique_ptr<Path> make_surface_path(Route& route, Storage& storage) {
    if (!storage.maps_as_texture()) return make_interop_path(route, storage);
    return std::make_unique<SurfacePath>(route, storage);
}

}  // namespace warpglass::detail
