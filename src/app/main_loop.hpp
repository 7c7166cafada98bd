#pragma once

#include "present/presenter.hpp"
#include "ui/imgui_layer.hpp"
#include "ui/interface.hpp"
#include "ui/pointer_router.hpp"

namespace warpglass {

// Joins a presenter, the interface and the app's state. Events take effect one by one and in order, whatever the frame
// rate: ImGui gets as many passes as they need, and only the last of a frame is drawn.
class MainLoop {
public:
    MainLoop(Presenter& presenter, AppController& app);
    ~MainLoop() { app_.host.on_busy = nullptr; }
    MainLoop(const MainLoop&) = delete;
    MainLoop& operator=(const MainLoop&) = delete;

    // Takes the input, advances the scene and presents it. Returns false if nothing could be shown.
    bool run_frame();
    ui::Interface& interface() { return interface_; }

private:
    void await_frame();
    void take(const InputEvent& event);
    void take_key(input::KeyPressed press);
    void run_passes(int count);
    void present();
    bool show_progress();

    Presenter& presenter_;
    AppController& app_;
    ui::ImGuiLayer imgui_;
    ui::Interface interface_;
    ui::PointerRouter pointer_;
    std::deque<InputEvent> events_;
    input::Modifiers modifiers_;
    Size size_;
    bool pointer_was_sent_ = false;
};

}  // namespace warpglass
