#pragma once

#include "scenes/view_scene.hpp"
#include "state/parameter_lists.hpp"

namespace warpglass {

// A built-in scene whose arrays are a function of time, and repeat every minute.
class LoopingScene final : public ViewScene {
public:
    // It fills the arrays for a phase from 0 to 2 pi, and owns them.
    using Source = std::function<LayerData(float phase)>;

    LoopingScene(const SceneContext& context, const Settings& settings, ArrayKind kind, Source source)
        : ViewScene(context, settings, kind), source_(std::move(source)) {
        show_phase();
    }

    bool is_still() const override { return false; }

    void step(int count) override {
        ViewScene::step(count);
        steps_ = (steps_ + static_cast<std::uint32_t>(count)) % period;
        show_phase();
    }

    void exchange_state(StateArchive& archive) override {
        archive.value("steps", steps_);
        archive.require(steps_ < period, "steps", "it is out of range");
        if (archive.is_loading()) show_phase();
        ViewScene::exchange_state(archive);
    }

private:
    static constexpr std::uint32_t period = 3600;

    void show_phase() { show(source_(6.2831853F * static_cast<float>(steps_) / period)); }

    Source source_;
    std::uint32_t steps_ = 0;
};

// The parameters of such a scene: the size of its arrays, and then its view's with other defaults.
inline std::vector<Parameter> looping_parameters(Parameter size, std::vector<Parameter> of_view,
                                                 std::initializer_list<std::pair<const char*, const char*>> defaults) {
    size.kind = Parameter::Kind::integer;
    size.logarithmic = true;
    size.change = Parameter::Change::restarts;
    for (const auto& [key, initial] : defaults) parameter_in(of_view, key).initial = initial;
    return joined({{size}, of_view});
}

}  // namespace warpglass
