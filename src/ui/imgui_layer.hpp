#pragma once

#include <vector>

#include "core/input_event.hpp"
#include "core/pixel_rect.hpp"
#include "core/stopwatch.hpp"

namespace warpglass::ui {

// Dear ImGui, fed with our own events, and in the framebuffer's pixels. The differences between its versions end here.
class ImGuiLayer {
public:
    ImGuiLayer();
    ~ImGuiLayer();
    ImGuiLayer(const ImGuiLayer&) = delete;
    ImGuiLayer& operator=(const ImGuiLayer&) = delete;

    // ImGui sees only the state at the start of a pass, so each button or key needs a pass of its own. A key is down
    // for that one pass.
    void feed(const InputEvent& event);
    void begin_pass(Size size, float scale);
    // Ends a pass that only takes input.
    void end_pass();
    // Ends a pass by drawing it into the bound framebuffer.
    void render_pass();

    static void close_menus();
    // Those of the last pass.
    static std::vector<PixelRect> windows();

private:
    void release_key();
    static void note_typed_letters();

    float scale_ = 0;
    Stopwatch clock_;
    int pressed_key_ = -1;
};

}  // namespace warpglass::ui
