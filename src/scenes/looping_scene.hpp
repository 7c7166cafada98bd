#pragma once

#include "scenes/geometry_export.hpp"
#include "scenes/view_scene.hpp"
#include "state/parameter_lists.hpp"

namespace warpglass {

// A built-in scene whose arrays are a function of time, and repeat every minute.
template <class ViewType>
class LoopingScene final : public ViewScene<ViewType> {
public:
    // It fills the arrays for a phase from 0 to 2 pi, and owns them.
    using Source = std::function<ViewData(float phase)>;

    LoopingScene(const SceneContext& context, const Settings& settings, Source source)
        : ViewScene<ViewType>(context, settings), stream_(context.stream), source_(std::move(source)) {
        show();
    }

    bool is_still() const override { return false; }

    void step(int count) override {
        this->view_.step(count);
        steps_ = (steps_ + static_cast<std::uint32_t>(count)) % period;
        show();
    }

    void exchange_state(StateArchive& archive) override {
        archive.value("steps", steps_);
        archive.require(steps_ < period, "steps", "it is out of range");
        if (archive.is_loading()) show();
        this->view_.exchange_state(archive);
    }

    std::string export_as(std::string_view /*extension*/, Progress& progress) override {
        return to_ply(shown_, stream_, progress);
    }

private:
    static constexpr std::uint32_t period = 3600;

    void show() {
        shown_ = source_(6.2831853F * static_cast<float>(steps_) / period);
        this->view_.show(shown_);
    }

    const Stream& stream_;
    Source source_;
    ViewData shown_;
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
