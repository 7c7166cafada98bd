#pragma once

#include "scenes/arrays/scene.hpp"
#include "ui/panels.hpp"

namespace warpglass::ui {

// Lists the arrays of the app's scene. Names with slashes fold into sections.
class ArrayPanel {
public:
    ArrayPanel(AppController& app, DeferredActions& later, FileDialogs& dialogs)
        : app_(app), later_(later), dialogs_(dialogs) {}

    void draw(ArrayScene& scene);

private:
    void draw_filter();
    // The arrays all start with the section's name.
    void draw_section(ArrayScene& scene, const std::string& section, std::vector<ShownArray*> arrays);
    bool draw_section_row(ArrayScene& scene, const std::string& section, std::size_t shown_from, std::size_t count);
    void draw_array_row(ArrayScene& scene, ShownArray& array, std::size_t shown_from);
    void draw_buttons(ArrayScene& scene);
    void defer(std::function<void(ArrayScene&)> action);
    // The program may remove the name first.
    void defer(const ShownArray& array, std::function<void(ArrayScene&, ShownArray&)> action);

    AppController& app_;
    DeferredActions& later_;
    FileDialogs& dialogs_;
    const ShownArray* last_selected_ = nullptr;  // The list scrolls to a new one.
    int rows_ = 1;                               // of the last frame
};

// Over the picture, so that screenshots and videos are free of them.
void draw_tile_marks(const AppController& app, Area scene_area);
// At the right of the area, while some tiles are out of view. Returns its width.
float draw_tile_scroll_bar(AppController& app, DeferredActions& later, Area area);

}  // namespace warpglass::ui
