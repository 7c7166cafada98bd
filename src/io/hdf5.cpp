#include "io/hdf5.hpp"

#include <algorithm>

#include "io/hdf5_file.hpp"
#include "io/refusal.hpp"

namespace warpglass::io {

// MATLAB and others put a block of their own first.
bool is_hdf5(std::string_view start) {
    return std::ranges::any_of(std::array<std::size_t, 4>{0, 512, 1024, 2048}, [&](std::size_t at) {
        return at < start.size() && start.substr(at).starts_with("\x89HDF\r\n\x1a\n");
    });
}

#if WARPGLASS_HAS_HDF5

namespace {

// NetCDF's conventions for packed and missing values.
void unpack_values(Dataset& dataset, const Hdf5File& file, Progress& progress) {
    const auto number = [&](const char* name, double absent) {
        const std::vector<double> numbers = file.attribute(dataset.name, name);
        return numbers.empty() ? absent : numbers[0];
    };
    const double scale = number("scale_factor", 1), offset = number("add_offset", 0);
    std::vector<double> fill_values = file.attribute(dataset.name, "missing_value");
    if (const double fill = number("_FillValue", NAN); !std::isnan(fill)) fill_values.push_back(fill);
    if (scale == 1 && offset == 0 && fill_values.empty()) return;
    dataset.array = rescaled(dataset.array, scale, offset, fill_values, progress);
    if (scale != 1 || offset != 0)
        dataset.notices.push_back(
            fmt::format("its values are unpacked by its scale_factor, {:g}, and add_offset, {:g}", scale, offset));
}

}  // namespace

Dataset read_hdf5(ByteSource& source, const ReadOptions& options, Progress& progress) {
    const Hdf5File file(source, progress);
    const std::vector<NamedArray> arrays = file.arrays();
    Dataset dataset;
    if (options.array.empty()) dataset.bodies = read_snapshot(file, arrays, progress);
    if (dataset.bodies) {
        for (const NamedArray& array : arrays) dataset.names.push_back(array.name);
        return dataset;
    }
    dataset.array = file.read(arrays[choose_array(dataset, arrays, options.array)].name, progress, options.kind);
    unpack_values(dataset, file, progress);
    // Fiji and ilastik give a voxel's sides so, with z first.
    if (const std::vector<double> sides = file.attribute(dataset.name, "element_size_um"); sides.size() == 3)
        dataset.spacing = {sides[2], sides[1], sides[0]};
    return dataset;
}

#else

Dataset read_hdf5(ByteSource& /*source*/, const ReadOptions& /*options*/, Progress& /*progress*/) {
    throw InputError(
        "it is HDF5 or NetCDF-4, which this Warpglass was built without, as the wheel is. Build it from "
        "source, or in Python: wg.show(h5py.File(FILE)[NAME][...])");
}

#endif

}  // namespace warpglass::io
