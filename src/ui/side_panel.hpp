#pragma once

#include <string>
#include <vector>

#include "ui/array_panel.hpp"
#include "ui/edit_panel.hpp"
#include "ui/program_panel.hpp"

namespace warpglass::ui {

// What the user has made of the panel, which is remembered.
struct PanelLayout {
    bool is_shown = true;
    float width = 22;                    // in em
    std::vector<std::string> collapsed;  // the sections' titles
};

// FPS and the buffer modes, which stay in view, above sections that scroll and collapse.
class SidePanel {
public:
    SidePanel(AppController& app, DeferredActions& later, FileDialogs& dialogs)
        : app_(app), later_(later), arrays_(app, later, dialogs), program_(app, later, parameters_) {}

    // In pixels; 0 while it is hidden.
    float width() const;
    void draw(Area area);

    PanelLayout& present_layout() { return is_compact ? compact_layout_ : layout; }

    PanelLayout layout;
    // It is narrow, and has only what concerns a program and its arrays.
    bool is_compact = false;

private:
    bool begin_section(const std::string& title);
    void draw_sections();
    void draw_compact_sections(ArrayScene& scene, const ParameterReport& report);
    // There are several arrays, or a program that may show several.
    bool has_tiles() const { return app_.arrays() != nullptr && app_.arrays()->has_tiles(); }
    void draw_tile_sections(ArrayScene& scene, const ParameterReport& report);
    void draw_view_sections(const ParameterReport& report);
    void draw_scene_section();
    void draw_other_scenes(const Document& document);
    void draw_display_section();
    void draw_resize_grip(Area area);

    PanelLayout compact_layout_{.width = 17, .collapsed = {"View", "Colour", "Camera", "Legend"}};
    AppController& app_;
    DeferredActions& later_;
    ParameterEditor parameters_{app_, later_};
    ArrayPanel arrays_;
    ProgramPanel program_;
    EditPanel edit_;
};

}  // namespace warpglass::ui
