#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "ui/panels.hpp"
#include "ui/theme.hpp"

namespace warpglass::ui {
namespace {

std::optional<std::string> pick(const Parameter& parameter, const std::string& current, ImGuiComboFlags flags) {
    std::optional<std::string> picked;
    if (!ImGui::BeginCombo("##choice", current.c_str(), flags | ImGuiComboFlags_HeightLarge)) return picked;
    for (const Choice& choice : parameter.choices) {
        if (ImGui::Selectable(choice.name.c_str(), choice.name == current)) picked = choice.name;
    }
    ImGui::EndCombo();
    return picked;
}

// A dragged size lands on numbers like 8192 and 12288, and a dragged real on three digits.
double tidy(const Parameter& parameter, double value) {
    double grain = std::pow(10, std::floor(std::log10(std::max(std::abs(value), 1e-12))) - 2);
    if (parameter.kind == Parameter::Kind::integer) {
        grain = parameter.logarithmic ? std::exp2(std::max(0.0, std::floor(std::log2(std::max(value, 1.0))) - 2)) : 1;
    }
    return std::clamp(std::round(value / grain) * grain, parameter.min, parameter.max);
}

bool is_shown(const Parameter& parameter, const Settings& settings) {
    return std::ranges::all_of(parameter.shown_when, [&](const Condition& condition) {
        return std::ranges::count(condition.values, to_text(settings.value(condition.key))) > 0;
    });
}

}  // namespace

void ParameterEditor::draw(Workbench& workbench, const Settings& settings) {
    std::optional<std::pair<std::string, std::string>> change;
    for (const Parameter& parameter : settings.parameters()) {
        if (!is_shown(parameter, settings)) continue;
        ImGui::PushID(&parameter);
        ImGui::AlignTextToFramePadding();
        text(parameter.label, colours::muted);
        const bool restarts = parameter.change != Parameter::Change::live;
        tooltip(fmt::format("{}{}\n\n--set {}={}", parameter.help, restarts ? " Restarts the scene." : "",
                            parameter.key, to_text(settings.value(parameter.key))));
        ImGui::SameLine(em(9.4F));
        ImGui::SetNextItemWidth(-FLT_MIN);
        if (const auto edited = edit(parameter, settings.value(parameter.key))) change = {parameter.key, *edited};
        ImGui::PopID();
    }
    // Last, because it replaces the settings.
    if (change) workbench.set_parameter(change->first, change->second);
}

std::optional<std::string> ParameterEditor::edit(const Parameter& parameter, const Value& value) {
    switch (parameter.kind) {
        case Parameter::Kind::choice: return pick(parameter, std::get<std::string>(value), 0);
        case Parameter::Kind::transfer: {
            const auto& text = std::get<std::string>(value);
            const bool is_preset = std::ranges::count(parameter.choices, text, &Choice::name) > 0;
            const std::optional<std::string> preset = pick(parameter, is_preset ? text : "custom", 0);
            const std::optional<std::string> drawn = transfer_.draw(text);
            return preset ? preset : drawn;
        }
        case Parameter::Kind::text: return edit_text(parameter, std::get<std::string>(value));
        case Parameter::Kind::toggle: {
            bool on = std::get<bool>(value);
            return ImGui::Checkbox("##toggle", &on) ? std::optional(to_text(on)) : std::nullopt;
        }
        default: return edit_number(parameter, value);
    }
}

std::optional<std::string> ParameterEditor::edit_number(const Parameter& parameter, const Value& value) {
    const bool whole = parameter.kind == Parameter::Kind::integer;
    const double current = whole ? static_cast<double>(std::get<std::int64_t>(value)) : std::get<double>(value);
    double number = dragged_ == &parameter ? dragged_value_ : current;
    std::string format = whole ? "%.0f " : "%.6g ";
    for (const char letter : parameter.unit) format.append(letter == '%' ? 2 : 1, letter);
    const ImGuiSliderFlags flags =
        ImGuiSliderFlags_NoRoundToFormat | (parameter.logarithmic ? ImGuiSliderFlags_Logarithmic : 0);

    const bool typing = ImGui::GetIO().WantTextInput;  // after Ctrl+click
    const bool moved = ImGui::SliderScalar("##number", ImGuiDataType_Double, &number, &parameter.min, &parameter.max,
                                           format.c_str(), flags);
    if (moved) {
        dragged_ = &parameter;
        dragged_value_ = typing ? number : tidy(parameter, number);
    }
    if (dragged_ != &parameter) return std::nullopt;
    const bool released = !ImGui::IsItemActive();
    if (released) dragged_ = nullptr;
    const bool takes_effect = released || (parameter.change == Parameter::Change::live && !typing);
    if (!takes_effect || dragged_value_ == current) return std::nullopt;
    return fmt::format("{:.12g}", dragged_value_);
}

std::optional<std::string> ParameterEditor::edit_text(const Parameter& parameter, const std::string& value) {
    std::array<char, 256> letters{};
    value.copy(letters.data(), letters.size() - 1);
    if (!parameter.choices.empty()) ImGui::SetNextItemWidth(-ImGui::GetFrameHeight());
    if (ImGui::InputText("##text", letters.data(), letters.size())) typed_ = letters.data();
    if (ImGui::IsItemDeactivatedAfterEdit()) return typed_;
    if (parameter.choices.empty()) return std::nullopt;
    ImGui::SameLine(0, 0);
    return pick(parameter, value, ImGuiComboFlags_NoPreview | ImGuiComboFlags_PopupAlignLeft);
}

}  // namespace warpglass::ui
