#include "ui/parameter_editor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "ui/fonts.hpp"
#include "ui/typed_number.hpp"

namespace warpglass::ui {
namespace {

std::optional<std::string> pick(const Parameter& parameter, const std::string& current, ImGuiComboFlags flags) {
    std::optional<std::string> picked;
    if (!ImGui::BeginCombo("##choice", current.c_str(), flags | ImGuiComboFlags_HeightLarge)) return picked;
    for (const Choice& choice : parameter.choices) {
        if (plain_item(choice.name, choice.name == current)) picked = choice.name;
    }
    ImGui::EndCombo();
    return picked;
}

}  // namespace

bool is_shown(const Parameter& parameter, const Settings& settings, const ParameterReport& report) {
    return !report[parameter.key].is_hidden &&
           std::ranges::all_of(parameter.shown_when, [&](const Condition& condition) {
               return std::ranges::count(condition.values, to_text(settings.value(condition.key))) > 0;
           });
}

void draw_row_label(const std::string& label) {
    const float width = std::min(ImGui::GetContentRegionAvail().x * 0.4F, em(9));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::AlignTextToFramePadding();
    ImGui::PushClipRect(corner, {corner.x + width, corner.y + ImGui::GetFrameHeight()}, true);
    text(label, colours::muted);
    ImGui::PopClipRect();
    ImGui::SameLine(width);
}

std::optional<std::string> pick_button(const std::vector<std::string>& names) {
    const auto count = static_cast<float>(names.size());
    const float gap = em(0.2F), width = (ImGui::GetContentRegionAvail().x - (count - 1) * gap) / count;
    std::optional<std::string> picked;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    for (const std::string& name : names) {
        if (&name != names.data()) ImGui::SameLine(0, gap);
        if (ImGui::Button(name.c_str(), {width, 0})) picked = name;
    }
    ImGui::PopStyleVar();
    return picked;
}

void ParameterEditor::draw(const Settings& settings, const ParameterReport& report, Parameter::Section section) {
    for (const Parameter& declared : settings.parameters()) {
        if (declared.section != section || !is_shown(declared, settings, report)) continue;
        const ParameterReport::Entry reported = report[declared.key];
        const Value value = reported.value.value_or(settings.value(declared.key));
        Parameter parameter = declared;
        if (reported.span) std::tie(parameter.min, parameter.max) = *reported.span;
        parameter.choices.resize(std::min(parameter.choices.size(), reported.max_choices));
        for (const std::string& suggestion : reported.suggestions) parameter.choices.push_back({suggestion});
        if (const std::optional<std::string> edited = draw_row(parameter, value))
            later_.add([this, key = parameter.key, text = *edited] { app_.set_parameter(key, text); });
        if (!ImGui::IsItemHovered()) continue;
        tooltip(fmt::format("{}{}\n\n--set {}={}", parameter.help,
                            parameter.restarts_scene() ? " Restarts the scene." : "", parameter.key, to_text(value)));
    }
}

std::optional<std::string> ParameterEditor::draw_row(const Parameter& parameter, const Value& value) {
    ImGui::PushID(parameter.key.c_str());
    draw_row_label(parameter.label);
    ImGui::BeginGroup();
    ImGui::SetNextItemWidth(-FLT_MIN);
    std::optional<std::string> edited = edit(parameter, value);
    ImGui::EndGroup();
    ImGui::PopID();
    return edited;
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
        case Parameter::Kind::pose: return edit_pose(parameter, std::get<std::string>(value));
        case Parameter::Kind::text: return edit_text(parameter, std::get<std::string>(value));
        case Parameter::Kind::toggle: {
            bool on = std::get<bool>(value);
            return ImGui::Checkbox("##toggle", &on) ? std::optional(to_text(on)) : std::nullopt;
        }
        default: return edit_number(parameter, value);
    }
}

std::optional<std::string> ParameterEditor::edit_number(const Parameter& parameter, const Value& value) {
    if (!parameter.choices.empty()) {
        if (ImGui::Button(parameter.choices[0].name.c_str())) return parameter.choices[0].name;
        if (std::holds_alternative<std::string>(value)) return std::nullopt;
        ImGui::SameLine(0, em(0.2F));
        ImGui::SetNextItemWidth(-FLT_MIN);
    }
    const bool whole = parameter.kind == Parameter::Kind::integer;
    const std::optional<Sliders::Edit> edit = sliders_.draw(parameter, to_number(value).value());
    std::optional<std::string> text;
    if (edit) app_.host.attempt([&] { text = edit->is_typed ? respell_number(edit->text, whole) : edit->text; });
    return text;
}

std::optional<std::string> ParameterEditor::edit_pose(const Parameter& parameter, const std::string& value) {
    Parameter numbers = parameter;
    std::vector<std::string> names;
    for (const Choice& choice : std::exchange(numbers.choices, {})) names.push_back(choice.name);
    const std::optional<std::string> picked = pick_button(names);
    ImGui::SetNextItemWidth(-FLT_MIN);
    const std::optional<std::string> typed = edit_text(numbers, value);
    return picked ? picked : typed;
}

std::optional<std::string> ParameterEditor::edit_text(const Parameter& parameter, const std::string& value) {
    std::array<char, 256> letters{};
    value.copy(letters.data(), letters.size() - 1);
    note_letters(value, Font::regular);
    if (!parameter.choices.empty()) ImGui::SetNextItemWidth(-ImGui::GetFrameHeight());
    if (ImGui::InputText("##text", letters.data(), letters.size())) typed_ = letters.data();
    if (ImGui::IsItemDeactivatedAfterEdit() && typed_ != value) return typed_;
    if (parameter.choices.empty()) return std::nullopt;
    ImGui::SameLine(0, 0);
    return pick(parameter, value, ImGuiComboFlags_NoPreview | ImGuiComboFlags_PopupAlignLeft);
}

}  // namespace warpglass::ui
