#pragma once

#include "kernels/field/packing.hpp"
#include "views/camera/orbit_controller.hpp"
#include "views/camera/plane_controller.hpp"
#include "views/field/divider.hpp"
#include "views/field/field_filter.hpp"
#include "views/field/field_surface.hpp"
#include "views/flat_view.hpp"
#include "views/legend/legend.hpp"
#include "views/legend/ruler.hpp"

namespace warpglass {

// Draws rows and columns of scalars, vectors or colours: flat, or as a surface. It reads the array where it lies.
class FieldView final : public FlatView {
public:
    // The settings are those of field_parameters().
    FieldView(const ViewContext& context, const Settings& settings);

    // Call it before show().
    void set_traits(const FieldTraits& traits) { traits_ = traits; }
    void show(const ViewData& data) override { arrange(data.array, settings_, true); }
    // RGBA bytes with the field's rows and columns, which tint it. They must outlive the view.
    void show_mask(const ArrayView& colours);

    void update(const Settings& settings) override;
    void report(ParameterReport& report) const override;
    void resize(Size picture) override;
    void pointer(const Pointer& pointer) override;
    std::string controls() const override;
    bool is_still() const override;
    void step(int count) override;
    void start_scans() override { colours_.start_scans(); }
    bool is_flat() const override { return !surface_; }
    void paint(const ScreenPart& screen) override;
    void draw_legend(Overlay& overlay) override;
    std::span<const Use> outputs() override;
    void write(const Frame& frame) override;
    void draw(const Canvas& canvas) override;
    std::vector<Stat> stats() override;
    std::vector<Stat> readout() override;
    Histogram histogram() override;
    std::vector<Stat> probe() override;
    void exchange_state(StateArchive& archive) override;

    const FieldSource& source() const { return source_; }
    ValueWindow& window() { return colours_; }
    // Takes the pan and zoom of another flat field.
    void look_as(const FieldView& other) { plane_.restore(other.plane_.camera()); }
    // The pixel that probe() tells of.
    std::optional<int2> probed_pixel();

    struct Packed {
        field::Packing packing;
        std::vector<std::byte> samples;
    };

    // At full size and filtered, in host memory. The given window and map stand in for automatic ones.
    Packed pack_colours(Interval window, ColourMap map, Progress& progress);
    // The rows, columns and channels on the device: the filter's result, or else the source in its own type.
    ArrayView values(Progress& progress);

private:
    // Allocates what the array and the settings need, and only then takes them.
    void arrange(const ArrayView& array, const Settings& settings, bool has_new_elements);
    void fit_camera();
    bool has_colour_bar() const;
    bool is_divided() const { return filter_ && !surface_ && divider_.place() > 0; }
    // What the colour bar and the histogram tell of.
    ColourMapping& shown_colours() { return filter_ ? filter_->colours() : colours_; }

    void refresh();
    void finish_filter(Progress& progress);
    field::Shading shading(field::Pyramid& pyramid, const ColourScale& colours, field::Sampling sampling, float detail,
                           LaunchQueue* queue = nullptr);
    field::Mask mask(float detail, LaunchQueue* queue = nullptr);
    void write_surface(const Frame& frame);
    std::optional<int2> pointed_pixel();
    void request_probe();

    ViewContext context_;
    Settings settings_;
    FieldTraits traits_;
    FieldSource source_;
    field::Pyramid pyramid_;
    std::optional<field::Pyramid> mask_;
    std::unique_ptr<FieldFilter> filter_;
    std::unique_ptr<FieldSurface> surface_;
    std::optional<Use> surface_output_;

    ColourMapping colours_;
    PlaneController plane_;
    OrbitController orbit_;
    Divider divider_;
    Legend legend_;
    Ruler ruler_;
    std::optional<Pointer> hover_;
    ElementQuery elements_;
};

}  // namespace warpglass
