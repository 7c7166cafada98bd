#include "scenes/nbody/start.hpp"

#include <cmath>

#include "kernels/nbody/limits.hpp"
#include "kernels/nbody/starlight.hpp"
#include "kernels/nbody/survey.hpp"
#include "scenes/nbody/parameters.hpp"

namespace warpglass::nbody {
namespace {

glm::vec3 to_floats(const Vector& v) {
    return {v[0], v[1], v[2]};
}

void require_fit(const SceneContext& context, const Settings& settings, std::size_t bodies) {
    require_count(context.stream.device().backend(), bodies, gravity_of(settings, {}).method);
    require_room(context.stream.device(), bodies, settings[keys::precision]);
}

// Faces the broad side of a flat system. The pitch stops short of the pole.
void face(OrbitCamera& camera, const Survey& found) {
    const auto [x, y, z] = found.spread;
    if (x < 0.5 * std::min(y, z) || (x < 0.1 * z && y < 0.1 * z)) {
        camera.yaw = 1.35F;
    } else if (y < 0.5 * std::min(x, z)) {
        camera.pitch = 1.2F;
    }
}

Start start_of_file(const SceneContext& context, const Settings& settings, Progress& progress) {
    const BodyFile& file = body_file_in(context);
    const io::Bodies& table = file.bodies;
    require_fit(context, settings, table.count());
    const double g = parse_g(settings[keys::g]);
    Progress scaling = progress.part(0, 0.2F);
    Progress checking = progress.part(0.2F, 0.3F);
    Progress lighting = progress.part(0.3F, 1);
    Start start{{file.scaled(g, scaling), {}}, {}, &file, file.units, g};
    const std::vector<Body>& bodies = start.model.bodies;
    require_in_range(bodies, checking);

    const Survey found = survey(bodies);
    // Dark matter alone is all that there is to see.
    const std::size_t dark = table.gas + table.stars == 0 ? 0 : table.count() - table.gas - table.stars;
    start.model.appearances = light_up(bodies, found.radius, table.gas, dark, context.seed, lighting);
    start.staging = {.camera = {.target = to_floats(found.centre),
                                .distance = static_cast<float>(4.8 * found.radius),
                                .field_of_view = 0.5F},
                     .steps_per_frame = bodies.size() <= max_in_handful ? 3 : 1,
                     .nearest = 0.01F,
                     .drift = to_floats(found.drift)};
    face(start.staging.camera, found);
    return start;
}

}  // namespace

Gravity gravity_of(const Settings& settings, const Units& units) {
    return {settings[keys::solver], settings[keys::softening] / units.length, settings[keys::theta]};
}

Start start_of(const SceneContext& context, const Settings& settings, Progress& progress) {
    const std::string preset = settings[keys::preset];
    if (preset == "file") return start_of_file(context, settings, progress);
    if (preset == "figure-eight") return {figure_eight(), {{.distance = 3.2F, .field_of_view = 0.5F}, 3}};
    const auto bodies = static_cast<std::size_t>(settings[keys::bodies]);
    require_fit(context, settings, bodies);
    if (preset == "plummer")
        return {plummer_sphere(bodies, context.seed, progress), {{.distance = 9, .field_of_view = 0.5F}}};
    return {colliding_galaxies(bodies, context.seed, progress),
            {.camera = {.target = {0.9F, -0.2F, 0}, .distance = 26, .pitch = -0.3F, .field_of_view = 0.5F},
             .pull_back = 0.6F}};
}

}  // namespace warpglass::nbody
