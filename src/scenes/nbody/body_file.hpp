// Files of bodies, into the scene and out of it.
#pragma once

#include "io/bodies.hpp"
#include "kernels/nbody/presets.hpp"
#include "kernels/nbody/survey.hpp"
#include "scenes/nbody/units.hpp"
#include "scenes/scene.hpp"

namespace warpglass::nbody {

struct BodyFile final : Document {
    io::Bodies bodies;
    Units units;
    Stepping stepping{};  // in those units

    void exchange_state(StateArchive& archive) override;

    // In the simulation's units.
    std::vector<Body> scaled(double g) const;
    double total_mass() const;
};

FileReader body_reader();

// Throws InputError if no file is open.
const BodyFile& body_file_in(const SceneContext& context);

std::vector<ExportFormat> body_exports();
std::string write_bodies(std::string_view extension, const io::Bodies& bodies, double softening);

}  // namespace warpglass::nbody
