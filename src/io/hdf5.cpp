#include "io/hdf5.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "io/cf_axes.hpp"
#include "io/hdf5_file.hpp"
#include "io/netcdf.hpp"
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

Attributes attributes_of(const Hdf5File& file, const std::string& path) {
    return [&file, path](const char* name) { return file.attribute(path, name); };
}

bool is_netcdf_4(const Hdf5File& file, const std::vector<NamedArray>& arrays) {
    return file.has_attribute("/", "_NCProperties") || file.has_attribute("/", "_nc3_strict") ||
           std::ranges::any_of(arrays, [&](const NamedArray& array) {
               return file.has_attribute(array.name, "_Netcdf4Dimid") ||
                      file.attribute(array.name, "NAME").text.starts_with("This is a netCDF dimension");
           });
}

// MATLAB keeps texts, the shapes of empty arrays and the parts of sparse ones as numbers too. Dimension scales and the
// contents of its cells weigh less than the rest.
void weigh_arrays(const Hdf5File& file, Hdf5File::Contents& contents) {
    std::erase_if(contents.arrays, [&](const NamedArray& array) {
        const std::filesystem::path path = array.name;
        const bool is_sparse = path.has_parent_path() && file.has_attribute(path.parent_path(), "MATLAB_sparse");
        if (is_sparse && path.filename() == "data")
            contents.left_out.push_back({path.parent_path(), "it is a sparse matrix: save full() of it"});
        return is_sparse || file.has_attribute(array.name, "MATLAB_empty") ||
               file.attribute(array.name, "MATLAB_class").text == "char";
    });
    for (NamedArray& array : contents.arrays) {
        if (array.name.starts_with('#') || file.attribute(array.name, "CLASS").text == "DIMENSION_SCALE")
            array.weight = -1 / array.weight;
    }
}

void apply_scales(Dataset& dataset, const Hdf5File& file, const ReadOptions& options, Progress& progress) {
    const std::vector<std::string> scales = file.scales_of(dataset.name);
    if (scales.empty() || scales.size() != dataset.array.shape.size()) return;
    std::optional<Hdf5File> linked;
    if (const std::filesystem::path path = file.linked_home_of(dataset.name); !path.empty()) {
        ByteSource source = ByteSource::of_file(path);
        linked.emplace(source, progress);
    }
    const Hdf5File& home = linked ? *linked : file;
    const std::vector<NamedArray> arrays = home.contents().arrays;
    std::vector<Dimension> dimensions;
    for (const std::string& path : scales) {
        const std::string name = path.substr(path.rfind('/') + 1);
        Dimension& dimension = dimensions.emplace_back(name);
        if (path.empty()) continue;
        const auto scale = std::ranges::find(arrays, path.substr(1), &NamedArray::name);
        if (scale == arrays.end() || scale->weight != static_cast<double>(dataset.array.shape[dimensions.size() - 1])) {
            dataset.notices.push_back(
                fmt::format("the scale {} is not a number for each place, and is not applied", excerpt(name)));
            continue;
        }
        std::vector<std::string> unheard;
        dimension.describe(name, attributes_of(home, path));
        dimension.set_places(cf_values(home.read(path, progress), attributes_of(home, path), {}, unheard, progress));
    }
    arrange_axes(dataset, std::move(dimensions), options.kind, progress);
}

// Nothing for NetCDF-4.
std::optional<Dataset> read_plain_hdf5(ByteSource& source, const ReadOptions& options, Progress& progress) {
    const Hdf5File file(source, progress);
    Hdf5File::Contents contents = file.contents();
    if (is_netcdf_4(file, contents.arrays)) return std::nullopt;
    Dataset dataset{.array = {}, .other_files = contents.linked_files};
    read_snapshot(dataset, file, contents.arrays, source.path(), options, progress);
    if (dataset.bodies) {
        for (const NamedArray& array : contents.arrays) dataset.names.push_back(array.name);
        return dataset;
    }
    weigh_arrays(file, contents);
    choose_array(dataset, contents.arrays, options.array, contents.left_out);
    const Attributes attributes = attributes_of(file, dataset.name);
    dataset.array =
        cf_values(file.read(dataset.name, progress, options.kind), attributes, {}, dataset.notices, progress);
    dataset.label = cf_label("", attributes);
    if (const std::vector<std::string> missing = file.missing_sources(dataset.name); !missing.empty()) {
        dataset.notices.push_back(
            fmt::format("{} of its source files are not there, such as {}, so it has its fill value there",
                        missing.size(), excerpt(missing.front())));
    }
    // HDF5's own convention for images.
    if (const std::string corner = attributes("DISPLAY_ORIGIN").text;
        file.has_attribute(dataset.name, "PALETTE") || (!corner.empty() && corner != "UL"))
        dataset.notices.emplace_back("its PALETTE or DISPLAY_ORIGIN is not applied");
    // MATLAB's rows are the fastest axis, and its columns the next. Its pages stay in front.
    if (const int rank = static_cast<int>(dataset.array.shape.size());
        rank > 1 && !attributes("MATLAB_class").text.empty())
        dataset.array = packed(dataset.array.view().with_axis_moved(rank - 1, rank - 2), progress);
    apply_scales(dataset, file, options, progress);
    // Fiji and ilastik give a voxel's sides so, with z first.
    if (const std::vector<double> sides = attributes("element_size_um").numbers; sides.size() == 3) {
        dataset.spacing = {sides[2], sides[1], sides[0]};
        std::tie(dataset.x_label, dataset.y_label) = std::pair("x (µm)", "y (µm)");
    }
    return dataset;
}

}  // namespace

Dataset read_hdf5(ByteSource& source, const ReadOptions& options, Progress& progress) {
    std::optional<Dataset> dataset = read_plain_hdf5(source, options, progress);
    return dataset ? std::move(*dataset) : read_netcdf(source, options, progress);
}

#else

Dataset read_hdf5(ByteSource& /*source*/, const ReadOptions& /*options*/, Progress& /*progress*/) {
    throw InputError(
        "it is HDF5 or NetCDF-4, which this Warpglass was built without. Build it with libhdf5, "
        "or in Python: wg.show(h5py.File(FILE)[NAME][...])");
}

#endif

}  // namespace warpglass::io
