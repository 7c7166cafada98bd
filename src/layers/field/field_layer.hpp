#pragma once

#include "kernels/field/packing.hpp"
#include "kernels/values/derived.hpp"
#include "layers/field/divider.hpp"
#include "layers/field/field_filter.hpp"
#include "layers/field/field_surface.hpp"
#include "layers/field/outlier_marks.hpp"
#include "spaces/layer.hpp"

namespace warpglass {

// Draws rows and columns of scalars, vectors or colours: in a plane, or as a surface in a world. It reads the array
// where it lies. The cells of a grid are one tall field, which is copied only if no single stride runs down it.
class FieldLayer final : public Layer {
public:
    // The settings are those of field_parameters() or grid_parameters(). A backdrop fills the picture, and its fourth
    // channel is padding.
    FieldLayer(const ViewContext& context, const Settings& settings, bool is_backdrop = false);

    void show(const LayerData& data) override;
    void update(const Settings& settings) override;
    void report(ParameterReport& report) const override;
    void resize(Size picture) override;
    bool is_still() const override;
    Framing framing() const override;
    Drawing drawing() const override;
    void set_company(const Company& company, const PageStyle& /*style*/) override { company_ = company; }
    std::string note() const override { return colours_.note(); }
    ValueWindow& window() override { return colours_; }
    const ColourMapping* legend_colours() const override;
    bool drag(const Pointer& pointer) override { return filter_ && !surface_ && divider_.drag(pointer); }
    std::string controls() const override { return is_divided() ? "Drag the divider to compare. " : ""; }
    void step(int count, const Viewpoint& /*viewpoint*/) override { divider_.advance(count); }
    std::span<const Use> outputs() override;
    void refresh(const Viewpoint& viewpoint) override;
    void paint(const ScreenPart& screen, const Viewpoint& viewpoint) override;
    void write(const Frame& frame, const Viewpoint& viewpoint) override;
    void draw(const Canvas& /*canvas*/, const Viewpoint& viewpoint) override {
        surface_->draw(viewpoint, drawing() == Drawing::with_depth ? MeshTarget::shared : MeshTarget::blank);
    }
    void annotate(Overlay& overlay, const Viewpoint& viewpoint) override;
    std::optional<Pick> pick(const Viewpoint& viewpoint) override;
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
    Size cell_size() const { return {source_.size().width, source_.size().height / cells_}; }
    field::SampleMap map_in(const Viewpoint& viewpoint) const;
    std::optional<int2> pointed_pixel(const Viewpoint& viewpoint);
    void request_probe(const Viewpoint& viewpoint);

    ViewContext context_;
    Settings settings_;
    std::vector<std::string> row_labels_;
    FieldTraits traits_;
    DerivedArray stacked_cells_;
    int cells_ = 1;
    bool is_grid_ = false;
    Company company_;
    SampleCoordinates coordinates_;
    FieldSource source_;
    field::Pyramid pyramid_;
    std::span<const std::uint32_t> labels_;
    Array<uchar4> label_colours_;
    std::optional<field::Pyramid> mask_;
    std::unique_ptr<FieldFilter> filter_;
    std::unique_ptr<FieldSurface> surface_;

    ColourMapping colours_;
    Divider divider_;
    ElementQuery elements_;
    OutlierMarks outliers_{context_};
};

}  // namespace warpglass
