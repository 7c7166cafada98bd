// What the CF conventions' attributes say of a variable's values. NetCDF has them, and so do many HDF5 files.
#pragma once

#include <functional>

#include "io/dataset.hpp"

namespace warpglass::io {

// It is empty if it is not there.
struct Attribute {
    static constexpr std::size_t max_numbers = 64;

    std::vector<double> numbers{};
    std::string text{};
    bool is_real = false;

    double number_or(double absent) const { return numbers.empty() ? absent : numbers.front(); }
};

using Attributes = std::function<Attribute(const char* name)>;

// Applies _Unsigned, _FillValue, missing_value, the valid range, scale_factor and add_offset. The default stands for a
// _FillValue that is not there.
HostArray cf_values(HostArray stored, const Attributes& attributes, std::optional<double> default_fill,
                    std::vector<std::string>& notices, Progress& progress);

// The long or standard name, or else the given one, with the units.
std::string cf_label(const std::string& name, const Attributes& attributes);

}  // namespace warpglass::io
