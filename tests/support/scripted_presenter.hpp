#pragma once

#include <functional>

#include "gl/render_target.hpp"
#include "present/presenter.hpp"

namespace warpglass {

// Delivers all that was scripted at the next poll, as a window does when frames are slow.
class ScriptedPresenter final : public Presenter {
public:
    void poll(std::deque<InputEvent>& events, double wait_seconds) override {
        last_wait = wait_seconds;
        events.insert(events.end(), script.begin(), script.end());
        script.clear();
    }
    Size size() const override { return target.size(); }
    float scale() const override { return display_scale; }
    unsigned framebuffer() const override { return target.framebuffer(); }
    void present(const Presentation& presentation) override {
        title = presentation.title;
        if (on_present) on_present();
    }
    std::string clipboard() override { return copied; }
    void set_clipboard(const std::string& text) override { copied = text; }

    void press(KeyCode key, input::Modifiers modifiers = {}) {
        script.insert(script.end(), {modifiers, input::KeyPressed{key}, input::Modifiers{}});
    }
    void type(std::string_view text) {
        for (const char letter : text)
            script.insert(script.end(),
                          {input::KeyPressed{key_for(letter)}, input::CharacterTyped{static_cast<char32_t>(letter)}});
    }
    void click(float x, float y, Button button = Button::left) {
        script.insert(script.end(), {input::PointerMoved{x, y}, input::ButtonChanged{button, true},
                                     input::ButtonChanged{button, false}});
    }

    gl::RenderTarget target{{900, 700}, GL_RGBA8, gl::RenderTarget::Depth::none};
    float display_scale = 1;
    std::vector<InputEvent> script;
    std::function<void()> on_present;
    std::string title;
    std::string copied;
    double last_wait = 0;
};

}  // namespace warpglass
