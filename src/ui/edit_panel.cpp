#include "ui/edit_panel.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "ui/parameter_editor.hpp"
#include "ui/typed_number.hpp"

namespace warpglass::ui {
namespace {

using Command = Editor::Command;

struct ToolEntry {
    const char* label;
    const char* keys;
    Editor::Tool tool;
};

struct CommandEntry {
    const char* label;
    const char* button;  // in the panel, or null
    const char* keys;
    KeyCode key;
    bool with_control;
    Command command;
};

constexpr ToolEntry tool_entries[]{
    {"Draw", "D", Editor::Tool::draw}, {"Select", "S", Editor::Tool::select}, {"Pan", "H", Editor::Tool::pan}};

constexpr CommandEntry command_entries[]{
    {"Select the pattern", nullptr, "Ctrl+A", key_for('a'), true, Command::select_all},
    {"Deselect", nullptr, "Esc", KeyCode::escape, false, Command::deselect},
    {"Turn left", "Left", ",", key_for(','), false, Command::turn_left},
    {"Turn right", "Right", ".", key_for('.'), false, Command::turn_right},
    {"Flip left to right", "Flip X", "X", key_for('x'), false, Command::flip_left_right},
    {"Flip top to bottom", "Flip Y", "Y", key_for('y'), false, Command::flip_top_bottom},
    {"Fill at random", "Fill", "I", key_for('i'), false, Command::fill_at_random},
    {"Clear", "Clear", "Delete", KeyCode::erase, false, Command::erase},
    {"Clear outside", nullptr, "Ctrl+Delete", KeyCode::erase, true, Command::erase_outside},
    {"Fit the view to the pattern", nullptr, "F", key_for('f'), false, Command::fit_view}};

std::int64_t typed_generation(const std::string& text) {
    const Parameter generation{.key = "the generation",
                               .label = {},
                               .kind = Parameter::Kind::integer,
                               .initial = {},
                               .min = 0,
                               .max = 1e15,
                               .help = {}};
    return std::get<std::int64_t>(generation.parse(respell_number(text, true)));
}

}  // namespace

bool press_edit_key(EditControl& edit, KeyCode key, input::Modifiers modifiers) {
    if (edit.editor() == nullptr || modifiers.shift) return false;
    for (const ToolEntry& entry : tool_entries) {
        if (key != key_for(to_lower(*entry.keys)) || modifiers.control) continue;
        edit.editor()->tool = entry.tool;
        return true;
    }
    for (const CommandEntry& entry : command_entries) {
        if (key != entry.key || modifiers.control != entry.with_control) continue;
        edit.perform(entry.command);
        return true;
    }
    return false;
}

void draw_edit_items(EditControl& edit, DeferredActions& later) {
    for (const ToolEntry& entry : tool_entries) {
        if (ImGui::MenuItem(entry.label, entry.keys, edit.editor()->tool == entry.tool))
            edit.editor()->tool = entry.tool;
    }
    ImGui::Separator();
    for (const CommandEntry& entry : command_entries) {
        if (ImGui::MenuItem(entry.label, entry.keys, false, edit.can(entry.command)))
            later.add([&edit, &entry] { edit.perform(entry.command); });
    }
}

void EditPanel::draw(AppController& app, DeferredActions& later) {
    EditControl& edit = app.edit;
    const float gap = em(0.2F), width = ImGui::GetContentRegionAvail().x;
    const auto share = [&](float count) { return ImVec2{(width - (count - 1) * gap) / count, 0}; };
    for (const ToolEntry& entry : tool_entries) {
        const bool is_chosen = edit.editor()->tool == entry.tool;
        ImGui::PushStyleColor(ImGuiCol_Text, colour(is_chosen ? colours::accent : colours::text));
        if (ImGui::Button(entry.label, share(4))) edit.editor()->tool = entry.tool;
        ImGui::PopStyleColor();
        tooltip(fmt::format("What the left button does ({}).", entry.keys));
        ImGui::SameLine(0, gap);
    }
    if (ImGui::Button("Fit", share(4))) later.add([&edit] { edit.perform(Command::fit_view); });
    tooltip("Fits the view to the pattern (F).");

    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    for (const CommandEntry& entry : command_entries) {
        if (entry.button == nullptr) continue;
        if (entry.command != Command::turn_left) ImGui::SameLine(0, gap);
        ImGui::BeginDisabled(!edit.can(entry.command));
        if (ImGui::Button(entry.button, share(6))) later.add([&edit, &entry] { edit.perform(entry.command); });
        ImGui::EndDisabled();
        tooltip(fmt::format("{} ({}), in the selection.", entry.label, entry.keys));
    }
    ImGui::PopStyleVar();

    draw_row_label("Go to");
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (ImGui::InputTextWithHint("##go", "generation", generation_.data(), generation_.size(),
                                 ImGuiInputTextFlags_EnterReturnsTrue)) {
        later.add([&app, text = std::string(std::exchange(generation_, {}).data())] {
            std::int64_t generation = 0;
            if (app.host.attempt([&] { generation = typed_generation(text); })) app.edit.go_to(generation);
        });
    }
    tooltip("Runs on, or goes back, to the generation that you type.");
}

}  // namespace warpglass::ui
