#pragma once

#include "kernels/nbody/simulation.hpp"
#include "layers/points/points_layer.hpp"
#include "scenes/nbody/body_file.hpp"
#include "spaces/view.hpp"

namespace warpglass::nbody {

// Those of the points view that the scene lacks, and `colour_by`.
std::vector<Parameter> plain_look_parameters();

// Shows bodies through the points view, in the user's units.
class PlainLook {
public:
    // The simulation must outlive this.
    PlainLook(const ViewContext& context, const Simulation& simulation, std::size_t bodies, const Units& units);

    // The file may be null. Throws InputError if there is nothing of that name to colour by, and then all goes on as it
    // was.
    void update(const Settings& settings, const BodyFile* file, bool is_new_file = false);
    void report(ParameterReport& report) const;
    // After the bodies have moved.
    void refresh();

    View& view() { return view_; }

private:
    const Stream& stream_;
    const Simulation& simulation_;
    Units units_;
    Array<Point<double>> rows_;
    Array<double> values_;  // empty while the colour is the speed
    std::string colour_by_, title_;
    std::vector<std::string> column_names_;
    View view_;
};

}  // namespace warpglass::nbody
