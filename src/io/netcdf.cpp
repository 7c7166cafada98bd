#include "io/netcdf.hpp"

#include <fmt/ranges.h>

#include <set>

#include "core/text.hpp"
#include "io/cf_axes.hpp"
#include "io/fields.hpp"
#include "io/netcdf_file.hpp"
#include "io/refusal.hpp"

namespace warpglass::io {

bool is_classic_netcdf(std::string_view start) {
    return start.starts_with("CDF\1") || start.starts_with("CDF\2") || start.starts_with("CDF\5");
}

#if WARPGLASS_HAS_NETCDF

namespace {

using Variables = std::vector<NetcdfVariable>;

// Without the groups that they lie in.
std::vector<std::string> names_in(const NetcdfVariable& variable, const char* attribute) {
    const std::string text = variable.attribute(attribute).text;
    std::vector<std::string_view> words;
    split_fields(text, ' ', words);
    std::vector<std::string> names;
    names.reserve(words.size());
    for (const std::string_view word : words) names.emplace_back(word.substr(word.rfind('/') + 1));
    return names;
}

bool is_coordinate_variable(const NetcdfVariable& variable) {
    return variable.shape.size() == 1 && variable.dimension_name(0) == variable.name;
}

// Data outweigh the variables that only describe them, however large those are.
const NetcdfVariable& choose_variable(Dataset& dataset, const Variables& variables, const std::string& wanted) {
    std::set<std::string> describing;
    for (const NetcdfVariable& variable : variables) {
        for (const char* attribute : {"coordinates", "bounds", "climatology", "grid_mapping", "cell_measures",
                                      "ancillary_variables", "formula_terms"}) {
            for (const std::string& name : names_in(variable, attribute)) describing.insert(name);
        }
    }
    std::vector<NamedArray> arrays;
    std::vector<const NetcdfVariable*> readable;
    std::vector<LeftOut> left_out;
    for (const NetcdfVariable& variable : variables) {
        if (variable.holds_records)
            left_out.push_back({variable.path, "it holds records or lists, and not plain numbers"});
        if (!variable.type || variable.count() == 0) continue;
        Dimension own(variable.name);
        own.describe(variable.name, variable.attributes());
        const bool describes = describing.contains(variable.name) || !variable.attribute("cf_role").text.empty() ||
                               is_coordinate_variable(variable) ||
                               (own.is_angle && own.axis != Dimension::Axis::unknown) ||
                               variable.name.ends_with("_bnds") || variable.name.ends_with("_bounds");
        arrays.push_back({variable.path, describes ? -1 / variable.count() : variable.count()});
        readable.push_back(&variable);
    }
    return *readable[choose_array(dataset, arrays, wanted, left_out)];
}

// Whether a latitude over rows and columns is greater in its last row than in its first.
bool rises_along_rows(const HostArray& latitudes) {
    const ArrayView view = latitudes.view();
    const std::int64_t rows = view.shape[view.rank - 2], columns = view.shape[view.rank - 1];
    const auto at = [&](std::int64_t index) { return load_scalar<double>(view.type, view.at_flat(index)); };
    double rise = 0;
    for (std::int64_t index = columns; index < rows * columns; ++index) {
        if (const double step = at(index) - at(index - columns); std::abs(step) < 90) rise += step;
    }
    return rise > 0;
}

std::vector<Dimension> dimensions_of(const NetcdfVariable& variable, const Variables& variables, Dataset& dataset,
                                     Progress& progress) {
    std::vector<Dimension> dimensions;
    dimensions.reserve(variable.shape.size());
    for (std::size_t axis = 0; axis < variable.shape.size(); ++axis)
        dimensions.emplace_back(variable.dimension_name(axis));
    const auto axis_of = [&](int dimension) {
        return static_cast<std::size_t>(std::ranges::find(variable.dimensions, dimension) -
                                        variable.dimensions.begin());
    };
    const std::vector<std::string> auxiliary = names_in(variable, "coordinates");
    std::vector<std::string> curved, unheard;
    for (const NetcdfVariable& other : variables) {
        const bool is_own = is_coordinate_variable(other);
        const auto is_shared = [&](int dimension) { return axis_of(dimension) < dimensions.size(); };
        if (&other == &variable || !other.type || other.count() < 2 ||
            !std::ranges::all_of(other.dimensions, is_shared) ||
            (!is_own && std::ranges::count(auxiliary, other.name) == 0))
            continue;
        Dimension described(other.name);
        described.describe(other.name, other.attributes());
        if (other.shape.size() == 1) {
            Dimension& dimension = dimensions[axis_of(other.dimensions[0])];
            // The latitudes of a list of stations are no axis.
            described.set_places(other.read(unheard, progress));
            if (is_own || (dimension.places.empty() && described.is_ordered())) dimension = std::move(described);
            continue;
        }
        curved.push_back(excerpt(other.name));
        if (described.is_angle && described.axis == Dimension::Axis::y)
            dimensions[axis_of(other.dimensions.end()[-2])].runs_north =
                rises_along_rows(other.read(unheard, progress));
    }
    // A few places along an unlimited dimension are no colours.
    if (dimensions.size() > 2 && dimensions[0].axis == Dimension::Axis::unknown && variable.shape[0] <= 4 &&
        variable.starts_unlimited())
        dimensions[0].axis = Dimension::Axis::time;
    if (!curved.empty()) {
        dataset.notices.push_back(fmt::format(
            "its coordinates {} vary along several axes, so it is drawn on its own grid", fmt::join(curved, ", ")));
    }
    for (const NetcdfVariable& other : variables) {
        if (is_coordinate_variable(other) && axis_of(other.dimensions[0]) < dimensions.size() &&
            !other.attribute("compress").text.empty())
            dataset.notices.push_back(fmt::format(
                "its points are gathered along {}, and are not put back on their grid", excerpt(other.name)));
    }
    return dimensions;
}

}  // namespace

Dataset read_netcdf(ByteSource& source, const ReadOptions& options, Progress& progress) {
    const NetcdfFile file(source, progress);
    Dataset dataset;
    const NetcdfVariable& variable = choose_variable(dataset, file.variables(), options.array);
    if (options.kind) check_volume_limits(variable.shape, variable.type.value(), options.kind);
    dataset.array = variable.read(dataset.notices, progress);
    dataset.label = cf_label(variable.name, variable.attributes());
    arrange_axes(dataset, dimensions_of(variable, file.variables(), dataset, progress), options.kind, progress);
    return dataset;
}

#else

Dataset read_netcdf(ByteSource& /*source*/, const ReadOptions& /*options*/, Progress& /*progress*/) {
    throw InputError(
        "it is NetCDF, which this Warpglass was built without. Build it with libnetcdf, "
        "or in Python: wg.show(xarray.open_dataset(FILE)[NAME])");
}

#endif

}  // namespace warpglass::io
