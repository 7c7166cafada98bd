#pragma once

#include "ui/panels.hpp"
#include "ui/slider.hpp"
#include "ui/transfer_editor.hpp"

namespace warpglass::ui {

// The scene's parameters, built from their declarations.
class ParameterEditor {
public:
    ParameterEditor(AppController& app, DeferredActions& later) : app_(app), later_(later) {}

    void draw(const Parameter& parameter, const Value& value);

private:
    std::optional<std::string> edit(const Parameter& parameter, const Value& value);
    std::optional<std::string> edit_number(const Parameter& parameter, const Value& value);
    std::optional<std::string> edit_text(const Parameter& parameter, const std::string& value);

    AppController& app_;
    DeferredActions& later_;
    Sliders sliders_;
    std::string typed_;
    TransferEditor transfer_;
};

// True if its conditions hold.
bool is_shown(const Parameter& parameter, const Settings& settings);

}  // namespace warpglass::ui
