#pragma once

#include "ui/panels.hpp"
#include "ui/slider.hpp"
#include "ui/transfer_editor.hpp"

namespace warpglass::ui {

// The scene's parameters, built from their declarations.
class ParameterEditor {
public:
    ParameterEditor(AppController& app, DeferredActions& later) : app_(app), later_(later) {}

    // Those of a section that apply, with the values and the ranges that are reported for them.
    void draw(const Settings& settings, const ParameterReport& report, Parameter::Section section);
    // One labelled control. Returns the text of its new value, if it has been changed.
    std::optional<std::string> draw_row(const Parameter& parameter, const Value& value);

private:
    std::optional<std::string> edit(const Parameter& parameter, const Value& value);
    std::optional<std::string> edit_number(const Parameter& parameter, const Value& value);
    std::optional<std::string> edit_text(const Parameter& parameter, const std::string& value);
    std::optional<std::string> edit_pose(const Parameter& parameter, const std::string& value);

    AppController& app_;
    DeferredActions& later_;
    Sliders sliders_;
    std::string typed_;
    TransferEditor transfer_;
};

// True if its conditions hold, and the scene has a use for it.
bool is_shown(const Parameter& parameter, const Settings& settings, const ParameterReport& report);
// Starts a row of the panel, and leaves the rest of the line for its control.
void draw_row_label(const std::string& label);
// Buttons that share the rest of the line. Returns the name of the one that was clicked.
std::optional<std::string> pick_button(const std::vector<std::string>& names);

}  // namespace warpglass::ui
