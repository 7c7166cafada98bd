// What named dimensions and their coordinates say of an array's axes, by the CF conventions.
#pragma once

#include "io/cf_values.hpp"

namespace warpglass::io {

struct Dimension {
    enum class Axis { time, unknown, z, y, x };  // in the order that a view takes them

    // Without a coordinate, only its name can tell what it is.
    explicit Dimension(std::string own_name);
    // These take its coordinate's name and attributes, and then its values.
    void describe(const std::string& coordinate, const Attributes& attributes);
    void set_places(const HostArray& values);
    // It has places, which are finite and all rise or all fall.
    bool is_ordered() const;

    std::string name, label{}, units{};
    Axis axis = Axis::unknown;
    bool is_angle = false;         // longitude or latitude
    bool grows_down = false;       // as depth and pressure do
    std::vector<double> places{};  // empty without a coordinate
    // Whether its last place lies north of its first, where only a latitude over two dimensions tells.
    bool runs_north = false;
};

// Orders and reverses the axes so that time gets a slider, east is right and north or up is up. It gives the dataset
// their coordinates and labels. There is a dimension for each axis, and `wanted` is the kind that the user has chosen.
void arrange_axes(Dataset& dataset, std::vector<Dimension> dimensions, std::optional<ArrayKind> wanted,
                  Progress& progress);

}  // namespace warpglass::io
