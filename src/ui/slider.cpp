#include "ui/slider.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "ui/theme.hpp"

namespace warpglass::ui {
namespace {

// From a value to its share of the bar, and back.
struct Scale {
    explicit Scale(const Parameter& parameter)
        : min(parameter.min), max(parameter.max), is_logarithmic(parameter.logarithmic && min >= 0 && max > 0) {}

    double floor() const { return min > 0 ? min : max * 1e-6; }
    double share(double value) const {
        const double share = is_logarithmic ? std::log(std::max(value, floor()) / floor()) / std::log(max / floor())
                                            : (value - min) / (max - min);
        return share > 0 ? std::min(share, 1.0) : 0;
    }
    double value(double share) const {
        if (share <= 0 || share >= 1) return share <= 0 ? min : max;
        return is_logarithmic ? floor() * std::pow(max / floor(), share) : std::lerp(min, max, share);
    }

    double min, max;
    bool is_logarithmic;
};

// A dragged size lands on numbers like 8192 and 12288, and a dragged real on a thousandth or so of its range.
double tidy(const Parameter& parameter, double value) {
    const double size = parameter.logarithmic ? std::abs(value) : parameter.max - parameter.min;
    double grain = std::pow(10, std::floor(std::log10(std::max(size, 1e-300))) - 2);
    if (parameter.kind == Parameter::Kind::integer) {
        grain = parameter.logarithmic ? std::exp2(std::max(0.0, std::floor(std::log2(std::max(value, 1.0))) - 2)) : 1;
    }
    return std::clamp(std::round(value / grain) * grain, parameter.min, parameter.max);
}

std::string typed_form(double value) {
    return fmt::format("{:.12g}", value);
}

}  // namespace

std::optional<Sliders::Edit> Sliders::draw(const Parameter& parameter, double value) {
    if (typed_key_ == parameter.key) return draw_field(value);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{std::max(ImGui::GetContentRegionAvail().x, em(2)), ImGui::GetFrameHeight()};
    ImGui::InvisibleButton("##slider", size, ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight);
    if (ImGui::IsItemActivated() && (ImGui::GetIO().KeyCtrl || ImGui::IsMouseDown(ImGuiMouseButton_Right))) {
        typed_key_ = parameter.key;
        wants_focus_ = true;
        field_[typed_form(value).copy(field_.data(), field_.size() - 1)] = '\0';
        return std::nullopt;
    }

    const Scale scale(parameter);
    const bool is_released = ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left);
    const bool is_held = ImGui::IsItemActive() || is_released;
    const double shown = is_held && ImGui::IsMousePosValid()
                             ? tidy(parameter, scale.value((ImGui::GetIO().MousePos.x - corner.x) / size.x))
                             : value;

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 end{corner.x + size.x, corner.y + size.y};
    const float rounding = ImGui::GetStyle().FrameRounding;
    list.AddRectFilled(corner, end, packed(is_held || ImGui::IsItemHovered() ? colours::line : colours::well),
                       rounding);
    list.PushClipRect(corner, {corner.x + size.x * static_cast<float>(scale.share(shown)), end.y}, true);
    list.AddRectFilled(corner, end, packed(colours::accent, is_held ? 0.32F : 0.2F), rounding);
    list.PopClipRect();
    const std::string digits =
        parameter.kind == Parameter::Kind::integer ? fmt::format("{:.0f}", shown) : fmt::format("{:.6g}", shown);
    label_at({corner.x + size.x / 2, corner.y + size.y / 2}, {0.5F, 0.5F},
             parameter.unit.empty() ? digits : digits + " " + parameter.unit, packed(colours::text));

    const bool takes_effect = parameter.change == Parameter::Change::live || is_released;
    if (!takes_effect || shown == value) return std::nullopt;
    return Edit{typed_form(shown)};
}

std::optional<Sliders::Edit> Sliders::draw_field(double value) {
    // The click that opened the field would otherwise place the cursor in it.
    if (wants_focus_ && !ImGui::IsAnyMouseDown()) {
        ImGui::SetKeyboardFocusHere();
        wants_focus_ = false;
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputText("##typed", field_.data(), field_.size(), ImGuiInputTextFlags_AutoSelectAll);
    if (!ImGui::IsItemDeactivated()) return std::nullopt;
    typed_key_.clear();
    if (field_.data() == typed_form(value)) return std::nullopt;
    return Edit{field_.data(), true};
}

}  // namespace warpglass::ui
