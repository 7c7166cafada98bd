#pragma once

#include "kernels/field/packing.hpp"
#include "layers/field/divider.hpp"
#include "layers/field/field_filter.hpp"
#include "layers/field/field_surface.hpp"
#include "spaces/layer.hpp"

namespace warpglass {

// Draws rows and columns of scalars, vectors or colours: in a plane, or as a surface in a world. It reads the array
// where it lies.
class FieldLayer final : public Layer {
public:
    // The settings are those of field_parameters(). A backdrop fills the picture, and its fourth channel is padding.
    FieldLayer(const ViewContext& context, const Settings& settings, bool is_backdrop = false);

    void show(const LayerData& data) override;
    void update(const Settings& settings) override;
    void report(ParameterReport& report) const override;
    bool is_still() const override;
    Framing framing() const override;
    Drawing drawing() const override { return surface_ ? Drawing::with_depth : Drawing::painted; }
    ValueWindow& window() override { return colours_; }
    const ColourMapping* legend_colours() const override;
    bool drag(const Pointer& pointer) override { return filter_ && !surface_ && divider_.drag(pointer); }
    std::string controls() const override { return is_divided() ? "Drag the divider to compare. " : ""; }
    void step(int count, const Viewpoint& /*viewpoint*/) override { divider_.advance(count); }
    std::span<const Use> outputs() override;
    void refresh(const Viewpoint& viewpoint) override;
    void paint(const ScreenPart& screen, const Viewpoint& viewpoint) override;
    void write(const Frame& frame, const Viewpoint& viewpoint) override;
    void draw(const Canvas& /*canvas*/, const Viewpoint& viewpoint) override { surface_->draw(viewpoint); }
    std::vector<Stat> stats() override;
    std::vector<Stat> readout() override;
    Histogram histogram() override;
    std::vector<Stat> probe(const Viewpoint& viewpoint) override;
    void exchange_state(StateArchive& archive) override { divider_.exchange_state(archive); }

    const FieldSource& source() const { return source_; }

    struct Packed {
        field::Packing packing;
        std::vector<std::byte> samples;
    };

    // At full size and filtered, in host memory. Unless the user has chosen other colours, it keeps the array's levels.
    Packed pack_colours(Progress& progress);
    // The rows, columns and channels on the device: the filter's result, or else the source in its own type.
    ArrayView values(Progress& progress);

private:
    // Allocates what the array and the settings need, and only then takes them.
    void arrange(const ArrayView& array, const FieldTraits& traits, const Settings& settings, bool has_new_elements);
    void show_labels(std::span<const std::uint32_t> labels);
    bool is_divided() const { return filter_ && !surface_ && divider_.place() > 0; }
    // What the colour bar and the histogram tell of.
    ColourMapping& shown_colours() { return filter_ ? filter_->colours() : colours_; }

    void finish_filter(Progress& progress);
    field::Shading shading(field::Pyramid& pyramid, const ColourScale& colours, field::Sampling sampling, float detail,
                           LaunchQueue* queue = nullptr);
    field::Mask mask(float detail, LaunchQueue* queue = nullptr);
    std::optional<int2> pointed_pixel(const Viewpoint& viewpoint);
    void request_probe(const Viewpoint& viewpoint);

    ViewContext context_;
    Settings settings_;
    FieldTraits traits_;
    FieldSource source_;
    field::Pyramid pyramid_;
    std::span<const std::uint32_t> labels_;
    Array<uchar4> label_colours_;
    std::optional<field::Pyramid> mask_;
    std::unique_ptr<FieldFilter> filter_;
    std::unique_ptr<FieldSurface> surface_;
    std::optional<Use> surface_output_;

    ColourMapping colours_;
    Divider divider_;
    ElementQuery elements_;
};

}  // namespace warpglass
