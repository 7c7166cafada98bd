#include "kernels/nbody/starlight.hpp"

#include <algorithm>

#include "core/in_pieces.hpp"
#include "kernels/nbody/survey.hpp"

namespace warpglass::nbody {
namespace {

using Colour = std::array<std::uint8_t, 3>;
constexpr Colour orange{255, 150, 70}, blue{110, 160, 255}, white{255, 235, 215}, warm{255, 220, 180};
constexpr Colour gas_core{255, 170, 150}, gas_edge{70, 200, 235}, violet{130, 110, 255};

Appearance look_of(double luminosity, double radius, Colour colour) {
    return {static_cast<float>(luminosity), static_cast<float>(radius), colour[0], colour[1], colour[2]};
}

Colour mix(Colour a, Colour b, double share) {
    for (int channel = 0; channel < 3; ++channel)
        a[channel] = static_cast<std::uint8_t>(std::lerp(a[channel], b[channel], share));
    return a;
}

// A k-d tree over a sample, kept as a heap. Its leaves hold equal numbers of bodies, so a small one is a crowded place.
class Crowding {
public:
    explicit Crowding(std::span<const Body> bodies) {
        std::vector<Body> sample = even_sample(bodies, 16384);
        while (sample.size() / leaves_ >= 16) leaves_ *= 2;
        nodes_.resize(2 * leaves_);
        split(1, sample);
    }

    // The width of the place that holds one leaf's share of the bodies.
    double width_at(const Vector& place) const {
        std::size_t index = 1;
        while (index < leaves_) index = 2 * index + (place[nodes_[index].axis] < nodes_[index].middle ? 0 : 1);
        return nodes_[index].width;
    }

    double leaves() const { return static_cast<double>(leaves_); }

private:
    struct Node {
        int axis = 0;
        double middle = 0, width = 0;
    };

    void split(std::size_t index, std::span<Body> bodies) {
        Node& node = nodes_[index];
        for (int axis = 0; axis < 3; ++axis) {
            const auto [low, high] =
                std::ranges::minmax(bodies, {}, [axis](const Body& body) { return body.position[axis]; });
            const double width = high.position[axis] - low.position[axis];
            if (width > node.width) node = {axis, 0, width};
        }
        if (index >= leaves_) return;
        const std::size_t half = bodies.size() / 2;
        std::ranges::nth_element(bodies, bodies.begin() + static_cast<std::ptrdiff_t>(half), {},
                                 [&](const Body& body) { return body.position[node.axis]; });
        node.middle = bodies[half].position[node.axis];
        split(2 * index, bodies.first(half));
        split(2 * index + 1, bodies.subspan(half));
    }

    std::size_t leaves_ = 1;
    std::vector<Node> nodes_;
};

// Even the lightest body must show.
std::vector<Appearance> light_handful(std::span<const Body> bodies, double radius) {
    constexpr Colour colours[] = {orange, blue, white};
    const double heaviest = std::ranges::max(bodies, {}, &Body::mass).mass;
    std::vector<Appearance> looks;
    looks.reserve(bodies.size());
    for (const Body& body : bodies) {
        const double share = heaviest > 0 ? std::max(std::pow(body.mass / heaviest, 0.25), 0.15) : 1;
        looks.push_back(look_of(0.1 * radius * radius * share, 0, colours[looks.size() % std::size(colours)]));
    }
    return looks;
}

}  // namespace

// Mostly the glow of faint stars, with a sprinkling of red giants and blue stragglers.
Appearance cluster_star(double spacing, double count, Sampler& random) {
    const auto light = static_cast<float>(4 / count);
    if (random.uniform() < 0.6) return look_of(0.5F * light, 12 * spacing, warm);
    const auto bright = light * static_cast<float>(0.15 * std::pow(random.uniform(20 / (count + 400), 1), -0.75));
    const double kind = random.uniform();
    return look_of(bright, 0, kind < 0.25 ? orange : (kind < 0.45 ? blue : white));
}

std::vector<Appearance> light_up(std::span<const Body> bodies, double radius, std::size_t gas, std::size_t dark,
                                 std::uint64_t seed, Progress& progress) {
    if (bodies.size() <= max_in_handful) return light_handful(bodies, radius);
    const auto count = static_cast<double>(bodies.size());
    double mass = 0;
    for (const Body& body : bodies) mass += body.mass;
    const Crowding crowding(bodies);
    const double area = radius * radius;
    // Few bodies are each drawn as a star. Of many, most merge into a glow.
    const double sharp_share = std::clamp(2500 / count, 0.15, 1.0);

    std::vector<Appearance> looks(bodies.size());
    in_pieces(progress, bodies.size(), 4096, [&](std::size_t first, std::size_t end) {
#pragma omp parallel for
        for (std::size_t i = first; i < end; ++i) {
            Sampler random(seed, i);
            // Looking a little to one side hides the edges of the leaves.
            Vector nearby = random.on_sphere(crowding.width_at(bodies[i].position) * random.uniform());
            for (int axis = 0; axis < 3; ++axis) nearby[axis] += bodies[i].position[axis];
            const double width = crowding.width_at(nearby);
            const double openness = std::clamp(width * std::cbrt(crowding.leaves()) / (4 * radius), 0.0, 1.0);
            const double blur =
                std::min(radius * (1 + 24 * openness) / std::sqrt(count), 0.08 * radius) * random.uniform(0.6, 1.4);
            const bool is_gas = i < gas;
            const bool is_dark = !is_gas && i < gas + dark;
            const Colour tint = is_gas ? mix(gas_core, gas_edge, openness)
                                       : (is_dark ? violet : mix(warm, blue, std::min(2.5 * openness, 1.0)));
            const double light = area * (is_dark ? 0.15 : 0.7) / (count + 500);
            if (bodies[i].mass > mass / 10) {
                looks[i] = look_of(0.05 * area, 0, white);
            } else if (random.uniform() > sharp_share) {
                looks[i] = look_of(light * std::min(0.6 / (1 - sharp_share), 1.5), blur, tint);
            } else {
                const double brightness = 0.5 * std::pow(random.uniform(20 / (count + 400), 1), -0.75);
                const double kind = is_gas || is_dark ? 1 : random.uniform();
                looks[i] = look_of(light * brightness, 0, kind < 0.2 ? orange : (kind < 0.5 ? white : tint));
            }
        }
    });
    return looks;
}

}  // namespace warpglass::nbody
