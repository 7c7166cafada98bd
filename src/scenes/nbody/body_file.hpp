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
    // Keeps the units if they still serve, since the camera is placed in them.
    void continue_from(const Document& earlier) override;

    // In the simulation's units.
    std::vector<Body> scaled(double g, Progress& progress = unwatched()) const;
    double total_mass() const;
    // True if these are the step and softening that were chosen from the bodies alone.
    bool suggests(double dt, double softening) const;
};

FileReader body_reader();

// Throws InputError if no file is open.
const BodyFile& body_file_in(const SceneContext& context);

std::vector<ExportFormat> body_exports();
// What a run needs besides its bodies, in their units.
struct Constants {
    double g = 1;
    double dt = 0;
    double softening = 0;
};

// Writes as many of the constants as the format can hold.
std::string write_bodies(std::string_view extension, io::Bodies bodies, const Constants& constants, Progress& progress);
// Tells the user how to restore the others; empty if there are none.
std::string reopening_notice(std::string_view extension, const Constants& constants);

}  // namespace warpglass::nbody
