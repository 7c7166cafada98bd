#include "layers/geometry_layer.hpp"

#include "kernels/plot/curves.hpp"
#include "kernels/points/spheres.hpp"
#include "layers/parameters.hpp"
#include "state/parameter_lists.hpp"
#include "views/camera/plane_controller.hpp"

namespace warpglass {

std::vector<Parameter> geometry_camera_parameters() {
    const Parameter up{.key = keys::up,
                       .label = "Up",
                       .kind = Parameter::Kind::choice,
                       .initial = "z",
                       .choices = {{"y"}, {"z"}},
                       .section = Parameter::Section::camera,
                       .help = "The axis that points up."};
    std::vector<Parameter> all = joined(
        {space_camera_parameters(), {magnification_parameter(), field_of_view_parameter(), up, bounds_parameter()}});
    all.front().help +=
        " Lengths are in the data's own units. In two dimensions, the numbers are the middle "
        "X,Y as shares of the bounds from their top left.";
    return all;
}

void RowPicker::request_near(const PositionsAndValues& rows, const Viewpoint& viewpoint, float pixels) {
    request(rows, viewpoint, [&](std::uint64_t* nearest) {
        points::pick_sphere(stream_, {rows.positions, viewpoint.placement}, viewpoint.to_pixels(),
                            pixels * (viewpoint.orbit ? viewpoint.orbit->distance : 1),
                            {viewpoint.pointer->x, viewpoint.pointer->y}, nearest);
    });
}

PositionsAndValues GeometryLayer::rows_of(const LayerData& data) {
    const Stream& stream = context_.stream;
    ArrayView array = data.array, values = data.values;
    // A single part has lost its axis, and its values have not.
    if (array.rank == 2 && values && values.shape[0] == 1 && array.shape[0] > 1) array = array.with_new_axis(0);
    part_length_ = array.rank == 3 ? array.shape[1] : 0;
    if (array.rank == 3) {
        const bool is_by_part = values && values.shape[0] == array.shape[0] && array.shape[1] > 1;
        if (is_by_part && (values.rank == 1 || values.shape[1] != array.shape[1])) {
            values = values.with_new_axis(1);
            values.shape[1] = array.shape[1];
            values.strides[1] = 0;
        }
        if (is_by_part) values = merged_values_.merge_first_axes(stream, values);
        array = merged_positions_.merge_first_axes(stream, array);
    }
    return PositionsAndValues::of(array, values, stream.device().index());
}

void GeometryLayer::set_company(const Company& company, const PageStyle& style) {
    company_ = company;
    colours_.usual_plain = company.first_colour == 0 && !style.is_light()
                               ? Colouring::usual_plain()
                               : plot::curve_colour(company.first_colour, style.is_light());
}

void GeometryLayer::refresh(const Viewpoint& viewpoint) {
    if (viewpoint.samples && company_.first_colour == 0) colours_.usual_plain = viewpoint.contrast;
    bounds_.refresh();
    colours_.refresh();
}

std::vector<KeyEntry> GeometryLayer::key() const {
    if (!colours_.is_plain()) return {};
    return {{"", colours_.colouring().plain, KeyEntry::Mark::patch}};
}

std::vector<Stat> GeometryLayer::probe(const Viewpoint& /*viewpoint*/) {
    const ProbedElements* probed = picker_.latest();
    if (probed == nullptr) return {};
    const int coordinates = static_cast<int>(probed->indices[1]);
    std::vector<Stat> stats{{"index", row_label_, probed->indices[0]},
                            {"position", "Position", probed->text(0, coordinates)}};
    if (probed->count > coordinates)
        stats.push_back({"value", "Value", probed->text(coordinates, probed->count - coordinates)});
    return stats;
}

std::optional<Pick> GeometryLayer::pick(const Viewpoint& /*viewpoint*/) {
    const ProbedElements* probed = picker_.latest();
    if (probed == nullptr) return std::nullopt;
    const std::int64_t row = probed->indices[0];
    return Pick{part_length_ > 0 ? ArrayShape{row / part_length_, row % part_length_} : ArrayShape{row},
                glm::dvec3(probed->number(0), probed->number(1), probed->indices[1] > 2 ? probed->number(2) : 0)};
}

}  // namespace warpglass
