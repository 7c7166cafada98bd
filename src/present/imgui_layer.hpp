#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "present/window.hpp"

namespace warpglass {

struct KeyPress {
    int key;  // GLFW_KEY_*; a letter is the one on the user's layout
    bool control;
};

// Dear ImGui on a window. The differences between ImGui versions end here.
class ImGuiLayer {
public:
    explicit ImGuiLayer(const Window& window);
    ~ImGuiLayer();
    ImGuiLayer(const ImGuiLayer&) = delete;
    ImGuiLayer& operator=(const ImGuiLayer&) = delete;

    // Returns the keys pressed since the last frame, unless they went into a text field. Esc always comes through.
    std::vector<KeyPress> begin_frame();
    // The first, if several were dropped at once.
    std::optional<std::string> take_dropped_file() { return std::exchange(dropped_, std::nullopt); }
    // Draws over the window's framebuffer.
    void end_frame();

private:
    void follow_display_scale();

    const Window& window_;
    float scale_ = 0;
    float density_ = 0;
    std::vector<KeyPress> keys_;
    std::optional<std::string> dropped_;
};

}  // namespace warpglass
