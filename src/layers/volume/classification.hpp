#pragma once

#include "kernels/volume/boundary.hpp"
#include "kernels/volume/medium.hpp"
#include "layers/volume/auto_transfer.hpp"
#include "layers/volume/parameters.hpp"
#include "views/colour/colour_mapping.hpp"

namespace warpglass::volume {

// From a volume's values to colours and opacities: the window, the transfer function and the surface's value.
class Classification {
public:
    explicit Classification(const ViewContext& context);
    Classification(const Classification&) = delete;
    Classification& operator=(const Classification&) = delete;

    void update(const Settings& settings);
    void report(ParameterReport& report) const;
    // An automatic window takes this range if the values lie within it.
    void prefer(std::optional<Interval> nominal) { colours_.prefer(nominal); }
    // A medical scan's slices and projections are grey, as radiologists read them.
    void set_is_scan(bool is_scan);
    void show(const ArrayView& array, bool is_another_quantity);

    // Brings the window and the table up to date. It waits no more than ValueWindow::refresh() does.
    void refresh();

    ColourMapping& colours() { return colours_; }
    const ColourMapping& colours() const { return colours_; }
    const TransferTable& table() const { return table_; }
    // Rises whenever the table changes.
    std::uint64_t version() const { return version_; }
    // The values that levels span: the window, or more if the surface lies outside it, or less if they would be
    // too coarse for the surface. They rise towards a surface's inside.
    AxisScale level_scale() const;
    bool is_automatic() const { return is_automatic_; }
    bool is_settled() const { return colours_.is_settled() && (!is_solid_ || boundary_.is_current()); }
    // Of a surface, if the user has given one.
    std::optional<Vec3> plain_colour() const { return is_solid_ ? plain_colour_ : std::nullopt; }
    double surface_value() const;
    // As a share of the levels.
    float surface_threshold() const;

private:
    // What the table depends on besides the settings.
    struct TableInputs {
        AutoTransfer automatic;
        float surface_threshold = 0;
        Interval window_in_levels;

        bool operator==(const TableInputs&) const = default;
    };

    AxisScale window_scale() const { return {colours_.window(), colours_.is_logarithmic()}; }
    // From the surface's value to the nearest that a field may fade towards.
    double surface_clearance() const;
    AxisScale rising_level_scale() const;
    void find_inside();
    Transfer automatic_transfer() const;
    void fill_table();

    ColourMapping colours_;
    TransferTable table_;
    const Stream& stream_;
    bool is_interactive_;
    ArrayView array_;
    BoundaryQuery boundary_;
    bool has_low_inside_ = false;  // Most of the box's faces lie above the surface's value.
    std::optional<Vec3> plain_colour_;

    std::tuple<std::string, std::string, ColourMap, bool, float, bool, bool>
        table_settings_;  // transfer, colour, map, reverse, gamma, solid, lit
    bool is_automatic_ = true;
    bool is_solid_ = false;
    bool is_lit_ = true;
    bool is_scan_ = false;
    bool is_integer_ = false;
    std::optional<double> surface_setting_;

    AutoTransfer automatic_;
    Transfer transfer_ = automatic_transfer();
    std::optional<TableInputs> filled_for_;
    std::uint64_t version_ = 0;
};

}  // namespace warpglass::volume
