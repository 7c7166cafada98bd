#include "views/colour/element_colours.hpp"

#include <fmt/format.h>

#include "core/input_error.hpp"
#include "state/parameter_lists.hpp"
#include "views/colour/plain_colour.hpp"

namespace warpglass {

std::vector<Parameter> element_colour_parameters() {
    const Parameter by{.key = keys::colour_by,
                       .label = "Colour by",
                       .kind = Parameter::Kind::choice,
                       .initial = "auto",
                       .choices = {{"auto", {}},
                                   {"x", {{keys::window, "auto"}}},
                                   {"y", {{keys::window, "auto"}}},
                                   {"z", {{keys::window, "auto"}}},
                                   {"nothing"}},
                       .section = Parameter::Section::colour,
                       .help = "auto takes the values or colours, if there are any."};
    return joined({{by, plain_colour_parameter()}, colour_parameters()});
}

PositionsAndValues PositionsAndValues::of(const ArrayView& array, const ArrayView& values, int device) {
    array.require_readable_on(device);
    const std::int64_t columns = array.rank == 2 && !is_complex(array.type) ? array.shape[1] : 0;
    if (columns < 2 || columns == 5 || columns > 6)
        throw InputError("shape " + shape_text(array.lengths()) +
                         " is not that of positions: use Nx2, Nx3, Nx4 with a value, or Nx6 with a colour");
    if (array.shape[0] > UINT32_MAX)
        throw InputError(fmt::format("{} positions are too many: the limit is {}", array.shape[0], UINT32_MAX));
    PositionsAndValues rows{array.slice(1, 0, std::min<std::int64_t>(columns, 3)),
                            columns > 3 ? array.slice(1, 3, columns - 3) : ArrayView{}};
    if (!values) return rows;

    values.require_readable_on(device);
    rows.values = values.rank == 1 ? values.with_new_axis(1) : values;
    const std::int64_t channels =
        rows.values.rank == 2 && rows.values.shape[0] == rows.count() ? rows.values.shape[1] : 0;
    if (channels != 1 && channels != 3 && channels != 4) {
        throw InputError(
            fmt::format("values of shape {} do not fit {} positions: give one value or one RGB colour for each",
                        shape_text(values.lengths()), rows.count()));
    }
    if (channels == 4) rows.values = rows.values.slice(1, 0, 3);
    return rows;
}

void PositionsAndValues::request_row(ElementQuery& query, std::int64_t row) const {
    std::vector<ArrayView> arrays{positions.select(0, row)};
    if (values) arrays.push_back(values.select(0, row));
    query.request(arrays, {row, positions.shape[1], 0});
}

void ElementColours::follow(const PositionsAndValues& rows, const Settings& settings, ColourBy usual,
                            bool has_new_elements) {
    ColourBy by = settings[keys::colour_by];
    chosen_ = plain_colour(settings);
    if (by == ColourBy::automatic && chosen_) by = ColourBy::nothing;
    if (by == ColourBy::automatic && !rows.values) by = usual;
    // With nothing to colour by, the figures tell of the last coordinate.
    const int column =
        by == ColourBy::automatic ? -1 : std::min(static_cast<int>(by), static_cast<int>(rows.positions.shape[1])) - 1;
    const ArrayView shown = column < 0 ? rows.values : rows.positions.slice(1, column, 1);
    const bool is_rgb = shown.shape[1] == 3;
    const bool is_other_quantity = std::exchange(column_, column) != column || shown.shape[1] != shown_.shape[1];
    by_ = by == ColourBy::nothing ? Colouring::By::nothing : is_rgb ? Colouring::By::rgb : Colouring::By::value;
    shown_ = shown;
    if (is_other_quantity) forget();
    if (is_other_quantity || has_new_elements) show(shown);
    set_is_colour(is_rgb);
    update(settings);
}

void ElementColours::report(ParameterReport& report) const {
    ColourMapping::report(report);
    if (by_ == Colouring::By::nothing) hide_parameters(report);
    report.hide(keys::colour_map, by_ == Colouring::By::rgb);
}

Histogram ElementColours::histogram() {
    std::vector<Scalars> channels;
    channels.reserve(shown_.shape[1]);
    for (int channel = 0; channel < shown_.shape[1]; ++channel) channels.emplace_back(shown_.select(1, channel));
    return ColourMapping::histogram(channels);
}

}  // namespace warpglass
