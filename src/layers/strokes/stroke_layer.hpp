#pragma once

#include "layers/geometry_layer.hpp"
#include "layers/parameters.hpp"

namespace warpglass {

// Geometry that is nothing but strokes.
class StrokeLayer : public GeometryLayer {
public:
    void update(const Settings& settings) override {
        settings_ = settings;
        if (rows_.positions) take(rows_, false);
    }
    void resize(Size picture) final {
        strokes_.reserve(picture, is_flat());
        context_.picture = picture;
    }
    void set_company(const Company& company, const PageStyle& style) final {
        GeometryLayer::set_company(company, style);
        colours_.suit_lines_on(style);
    }
    Drawing drawing() const final { return is_flat() ? Drawing::painted : Drawing::with_depth; }

    std::span<const Use> outputs() final {
        outputs_.clear();
        strokes_.add_output(outputs_);
        return outputs_;
    }
    void paint(const ScreenPart& screen, const Viewpoint& viewpoint) final {
        rasterise(strokes_.begin(viewpoint), viewpoint);
        strokes_.paint(screen, settings_[keys::opacity]);
    }
    void write(const Frame& frame, const Viewpoint& viewpoint) final {
        rasterise(strokes_.begin(viewpoint), viewpoint);
        strokes_.write(frame, settings_[keys::opacity]);
    }

protected:
    using GeometryLayer::GeometryLayer;

    void take(const PositionsAndValues& rows, bool has_new_elements) {
        strokes_.reserve(context_.picture, rows.positions.shape[1] == 2);
        rows_ = rows;
        bounds_.update(settings_);
        if (has_new_elements) bounds_.show(rows_.positions);
        colours_.follow(rows_, settings_, ColourBy::nothing, has_new_elements);
    }
    virtual void rasterise(const strokes::Target& target, const Viewpoint& viewpoint) = 0;
};

}  // namespace warpglass
