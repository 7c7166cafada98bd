#pragma once

#include "layers/kinds.hpp"
#include "scenes/arrays/array_export.hpp"
#include "scenes/scene.hpp"

namespace warpglass {

// A built-in scene that leaves all the drawing to one view. A subclass owns the arrays, and shows them.
class ViewScene : public Scene {
public:
    // Without a layer it takes the usual one of that kind.
    ViewScene(const SceneContext& context, const Settings& settings, ArrayKind kind,
              std::unique_ptr<Layer> layer = nullptr)
        : stream_(context.stream),
          view_(context, settings, layer ? std::move(layer) : make_layer(kind, context, settings)),
          kind_(kind) {}

    View& view() { return view_; }
    void show(const LayerData& data) {
        view_.show(data);
        shown_ = data;
    }

    void update(const Settings& settings) override { view_.update(settings); }
    void report(ParameterReport& report) const override { view_.report(report); }
    void resize(Size picture) override { view_.resize(picture); }
    void pointer(const Pointer& pointer) override { view_.pointer(pointer); }
    std::string controls() const override { return view_.controls(); }
    bool is_still() const override { return view_.is_still(); }
    void step(int count) override { view_.step(count); }
    std::span<const Use> outputs() override { return view_.outputs(); }
    void write(const Frame& frame) override { view_.write(frame); }
    void draw(const Canvas& canvas) override { view_.draw(canvas); }
    std::vector<Stat> stats() override { return view_.stats(); }
    std::vector<Stat> readout() override { return view_.readout(); }
    Histogram histogram() override { return view_.histogram(); }
    std::vector<Stat> probe() override { return view_.probe(); }
    void exchange_state(StateArchive& archive) override { view_.exchange_state(archive); }
    std::string export_as(std::string_view extension, Progress& progress) override {
        return export_layer(view_.layer(), shown_, kind_, extension, stream_, progress);
    }

protected:
    const Stream& stream_;

private:
    View view_;
    ArrayKind kind_;
    LayerData shown_;
};

// For benchmarks: shows the next of some dense float arrays at each step, so that every frame has new elements.
// Together they should be larger than the device's cache.
class CyclingScene final : public ViewScene {
public:
    CyclingScene(const SceneContext& context, const Settings& settings, ArrayKind kind,
                 std::vector<Array<float>> arrays, ArrayShape shape)
        : ViewScene(context, settings, kind), arrays_(std::move(arrays)), shape_(std::move(shape)) {
        show_next();
    }

    bool is_still() const override { return false; }

    void step(int count) override {
        ViewScene::step(count);
        steps_ += count;
        show_next();
    }

private:
    void show_next() {
        show({ArrayView::dense(arrays_[steps_ % arrays_.size()].data(), ElementType::float32, shape_,
                               stream_.device().index())});
    }

    std::vector<Array<float>> arrays_;
    ArrayShape shape_;
    std::size_t steps_ = 0;
};

}  // namespace warpglass
