#pragma once

#include "kernels/strokes/shapes.hpp"
#include "kernels/values/derived.hpp"
#include "kernels/values/picking.hpp"
#include "layers/point_bounds.hpp"
#include "layers/strokes/stroke_canvas.hpp"
#include "spaces/layer.hpp"
#include "views/colour/element_colours.hpp"

namespace warpglass {

// `camera`, `turn`, `zoom`, `fov`, `up` and `bounds`.
std::vector<Parameter> geometry_camera_parameters();

// First the index of the row under the pointer arrives, and then the row.
class RowPicker {
public:
    explicit RowPicker(const Stream& stream) : stream_(stream), pick_(stream), row_(stream) {}

    // As PickQuery::request(). It does nothing without a pointer.
    template <class Offer>
    void request(const PositionsAndValues& rows, const Viewpoint& viewpoint, const Offer& offer) {
        if (viewpoint.pointer) pick_.request(offer);
        index_ = viewpoint.pointer ? pick_.index(rows.count()) : std::nullopt;
        if (index_) rows.request_row(row_, *index_);
    }
    // The nearest row within some pixels of the pointer.
    void request_near(const PositionsAndValues& rows, const Viewpoint& viewpoint, float pixels);

    // Its index, the count of its coordinates, and its elements. Null if there is none.
    const ProbedElements* latest() { return index_ && row_.latest() ? &row_.latest().value() : nullptr; }

private:
    const Stream& stream_;
    PickQuery pick_;
    ElementQuery row_;
    std::optional<std::int64_t> index_;
};

// What points, lines, boxes and meshes have in common: rows of positions, a box around them, their colours, and
// strokes.
class GeometryLayer : public Layer {
public:
    Framing framing() const final {
        return is_flat() ? Framing(PlaneFraming{.box = bounds_.box()}) : WorldFraming{bounds_.box()};
    }
    void report(ParameterReport& report) const override { colours_.report(report); }
    bool is_still() const override { return bounds_.is_settled() && colours_.is_settled(); }
    void set_company(const Company& company, const PageStyle& style) override;
    int colours_taken() const final { return colours_.is_plain() ? 1 : 0; }
    ValueWindow& window() final { return colours_; }
    std::int64_t not_finite() final {
        return bounds_.not_finite() + (colours_.has_own_values() ? colours_.figures().not_finite() : 0);
    }
    const ColourMapping* legend_colours() const override { return colours_.for_legend(); }
    std::string quantity() const final { return colours_.coordinate(); }
    std::vector<KeyEntry> key() const override;
    std::string note() const override { return colours_.note(); }

    void start_scans() final {
        bounds_.start_scans();
        colours_.start_scans();
    }
    void refresh(const Viewpoint& viewpoint) override;
    void draw_strokes(const Viewpoint& viewpoint) final { strokes_.draw(viewpoint); }

    Histogram histogram() override { return colours_.histogram(); }
    std::vector<Stat> probe(const Viewpoint& viewpoint) override;
    std::optional<Pick> pick(const Viewpoint& viewpoint) override;

protected:
    GeometryLayer(const ViewContext& context, Settings settings, const char* row_label)
        : context_(context),
          settings_(std::move(settings)),
          bounds_(context),
          colours_(context),
          strokes_(context),
          picker_(context.stream),
          row_label_(row_label) {}

    virtual bool is_flat() const { return rows_.positions.shape[1] == 2; }
    // Parts along a first axis become one run of rows, and so do their values, of which a whole part may have one.
    PositionsAndValues rows_of(const LayerData& data);
    strokes::Vertices vertices(const Viewpoint& viewpoint, float width) const {
        return {{rows_.positions, viewpoint.placement}, colours_.colouring(), width};
    }

    ViewContext context_;  // with the picture's present size
    Settings settings_;
    PositionsAndValues rows_;
    std::int64_t part_length_ = 0;  // in rows, if there are parts
    Company company_;
    PointBounds bounds_;
    ElementColours colours_;
    StrokeCanvas strokes_;
    RowPicker picker_;
    std::vector<Use> outputs_;

private:
    const char* row_label_;
    DerivedArray merged_positions_, merged_values_;
};

}  // namespace warpglass
