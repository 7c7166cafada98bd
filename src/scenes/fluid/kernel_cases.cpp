#include "scenes/fluid/kernel_cases.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/fluid/solver.hpp"

namespace warpglass::fluid {
namespace {

// Every run is the same step of a dam break, taken as the wave climbs the far wall. It includes the copy back to there.
class SplashRun final : public KernelRun {
public:
    SplashRun(const Stream& stream, int particles)
        : stream_(stream), solver_(stream, Tank(particles), Preset::dam_break, 1), splash_(stream, particles) {
        for (int step = 0; step < 7 * solver_.tank().size.z / 2; ++step) solver_.step({});
        stream.copy(splash_.data(), solver_.particles().data(), splash_.bytes());
    }

    std::string check() override {
        run();
        const std::vector<Vec4> densities = solver_.densities();
        const Vec3 far = solver_.tank().size.extent();
        int compared = 0;
        for (std::size_t i = 0; i < densities.size(); i += densities.size() / 100) {
            const Vec3 place = densities[i].xyz;
            const Vec3 beyond = far - place;
            if (std::min({place.x, place.y, place.z, beyond.x, beyond.y, beyond.z}) < reach) continue;
            float sum = 0;
            for (const Vec4& other : densities) {
                const Vec3 gap = place - other.xyz;
                if (dot(gap, gap) < reach * reach) sum += std::pow(1 - length(gap) / reach, 3.0F);
            }
            if (!(std::abs(sum / rest_density - densities[i].w) < 1e-4F)) {
                throw Error("a density from the neighbour lists differs from the sum over all particles");
            }
            ++compared;
        }
        const float compression = solver_.mean_compression();
        if (compared == 0 || !(compression < 0.05F)) throw Error("the water has not kept its volume");
        return fmt::format("{} densities equal sums over all particles; the mean compression is {:.1f}%", compared,
                           100 * compression);
    }

    void run() override {
        stream_.copy(solver_.particles().data(), splash_.data(), splash_.bytes());
        solver_.step({});
    }

private:
    const Stream& stream_;
    Solver solver_;
    Array<Particle> splash_;
};

}  // namespace

std::vector<KernelCase> kernel_cases(Device device) {
    const int particles = device.is_cuda() ? 1048576 : 8192;
    return {{.name = fmt::format("fluid-{}", particles),
             .unit = "particles/s",
             .work = static_cast<double>(particles),
             .start = [=](const Stream& stream) { return std::make_unique<SplashRun>(stream, particles); }}};
}

}  // namespace warpglass::fluid
