#pragma once

#include "scenes/scene.hpp"

namespace warpglass {

// A scene that leaves all the drawing to a view. A subclass owns the arrays, and shows them.
template <class ViewType>
class ViewScene : public Scene {
public:
    ViewScene(const SceneContext& context, const Settings& settings) : view_(context, settings) {}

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

protected:
    ViewType view_;
};

// For benchmarks: shows the next of some dense float arrays at each step, so that every frame has new elements.
// Together they should be larger than the device's cache.
template <class ViewType>
class CyclingScene final : public ViewScene<ViewType> {
public:
    CyclingScene(const SceneContext& context, const Settings& settings, std::vector<Array<float>> arrays,
                 ArrayShape shape)
        : ViewScene<ViewType>(context, settings),
          arrays_(std::move(arrays)),
          shape_(std::move(shape)),
          device_(context.stream.device().index()) {
        show();
    }

    bool is_still() const override { return false; }

    void step(int count) override {
        this->view_.step(count);
        steps_ += count;
        show();
    }

private:
    void show() {
        this->view_.show(
            {ArrayView::dense(arrays_[steps_ % arrays_.size()].data(), ElementType::float32, shape_, device_)});
    }

    std::vector<Array<float>> arrays_;
    ArrayShape shape_;
    int device_;
    std::size_t steps_ = 0;
};

}  // namespace warpglass
