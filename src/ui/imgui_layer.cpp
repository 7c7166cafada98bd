#include "ui/imgui_layer.hpp"

#include <imgui.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <algorithm>
#include <utility>

#include "gl/api.hpp"
#include "ui/theme.hpp"

namespace warpglass::ui {
namespace {

constexpr const char* glsl_version = "#version 450";

// Those that a text field uses.
constexpr std::pair<KeyCode, ImGuiKey> editing_keys[]{{KeyCode::enter, ImGuiKey_Enter},
                                                      {KeyCode::escape, ImGuiKey_Escape},
                                                      {KeyCode::tab, ImGuiKey_Tab},
                                                      {KeyCode::backspace, ImGuiKey_Backspace},
                                                      {KeyCode::erase, ImGuiKey_Delete},
                                                      {KeyCode::left, ImGuiKey_LeftArrow},
                                                      {KeyCode::right, ImGuiKey_RightArrow},
                                                      {KeyCode::up, ImGuiKey_UpArrow},
                                                      {KeyCode::down, ImGuiKey_DownArrow},
                                                      {KeyCode::home, ImGuiKey_Home},
                                                      {KeyCode::end, ImGuiKey_End},
                                                      {KeyCode::page_up, ImGuiKey_PageUp},
                                                      {KeyCode::page_down, ImGuiKey_PageDown},
                                                      {key_for('a'), ImGuiKey_A},
                                                      {key_for('c'), ImGuiKey_C},
                                                      {key_for('v'), ImGuiKey_V},
                                                      {key_for('x'), ImGuiKey_X},
                                                      {key_for('y'), ImGuiKey_Y},
                                                      {key_for('z'), ImGuiKey_Z}};

// clang-format off
#if IMGUI_VERSION_NUM >= 18900
void prepare(ImGuiIO& io) { io.ConfigInputTrickleEventQueue = false; }
void set_key(ImGuiIO& io, int key, bool is_down) { io.AddKeyEvent(static_cast<ImGuiKey>(key), is_down); }
void set_position(ImGuiIO& io, float x, float y) { io.AddMousePosEvent(x, y); }
void set_button(ImGuiIO& io, int button, bool is_down) { io.AddMouseButtonEvent(button, is_down); }
void add_scroll(ImGuiIO& io, float notches) { io.AddMouseWheelEvent(0, notches); }
void set_modifiers(ImGuiIO& io, input::Modifiers held) {
    io.AddKeyEvent(ImGuiMod_Ctrl, held.control);
    io.AddKeyEvent(ImGuiMod_Shift, held.shift);
}
#else
void prepare(ImGuiIO& io) { for (const auto& [code, key] : editing_keys) io.KeyMap[key] = key; }
void set_key(ImGuiIO& io, int key, bool is_down) { io.KeysDown[key] = is_down; }
void set_position(ImGuiIO& io, float x, float y) { io.MousePos = {x, y}; }
void set_button(ImGuiIO& io, int button, bool is_down) { io.MouseDown[button] = is_down; }
void add_scroll(ImGuiIO& io, float notches) { io.MouseWheel += notches; }
void set_modifiers(ImGuiIO& io, input::Modifiers held) {
    io.KeyCtrl = held.control;
    io.KeyShift = held.shift;
}
#endif
// clang-format on

}  // namespace

ImGuiLayer::ImGuiLayer() {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    prepare(ImGui::GetIO());
    ImGui_ImplOpenGL3_Init(glsl_version);
}

ImGuiLayer::~ImGuiLayer() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext();
}

void ImGuiLayer::feed(const InputEvent& event) {
    ImGuiIO& io = ImGui::GetIO();
    if (const auto* moved = std::get_if<input::PointerMoved>(&event)) {
        set_position(io, moved->x, moved->y);
    } else if (std::holds_alternative<input::PointerLeft>(event)) {
        if (!ImGui::IsAnyMouseDown()) set_position(io, -FLT_MAX, -FLT_MAX);
    } else if (const auto* button = std::get_if<input::ButtonChanged>(&event)) {
        set_button(io, static_cast<int>(button->button), button->is_down);
    } else if (const auto* scrolled = std::get_if<input::Scrolled>(&event)) {
        add_scroll(io, scrolled->notches);
    } else if (const auto* modifiers = std::get_if<input::Modifiers>(&event)) {
        set_modifiers(io, *modifiers);
    } else if (const auto* typed = std::get_if<input::CharacterTyped>(&event)) {
        io.AddInputCharacter(typed->character);
    } else if (const auto* press = std::get_if<input::KeyPressed>(&event); press != nullptr && io.WantTextInput) {
        for (const auto& [code, key] : editing_keys) {
            if (code == press->key) set_key(io, pressed_key_ = key, true);
        }
    }
}

void ImGuiLayer::begin_pass(Size size, float scale) {
    if (std::exchange(scale_, scale) != scale || has_new_letters()) {
        apply_theme(scale);
        load_fonts(scale);
#if IMGUI_VERSION_NUM < 19200  // Later versions keep the font texture up to date themselves.
        // Destroying its objects is not enough: version 1.86 would go on trusting the old buffers' sizes.
        ImGui_ImplOpenGL3_Shutdown();
        ImGui_ImplOpenGL3_Init(glsl_version);
#endif
    }
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = {static_cast<float>(size.width), static_cast<float>(size.height)};
    io.DeltaTime = std::max(static_cast<float>(clock_.lap() / 1000), 1e-6F);
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
}

void ImGuiLayer::release_key() {
    if (pressed_key_ >= 0) set_key(ImGui::GetIO(), std::exchange(pressed_key_, -1), false);
}

// ImGui draws a text field's letters itself.
void ImGuiLayer::note_typed_letters() {
    const ImGuiInputTextState& field = ImGui::GetCurrentContext()->InputTextState;
    if (field.ID != 0 && field.TextA.Size > 0) note_letters(field.TextA.Data, Font::regular);
}

void ImGuiLayer::end_pass() {
    ImGui::EndFrame();
    release_key();
}

void ImGuiLayer::render_pass() {
    note_typed_letters();
    ImGui::Render();
    // ImGui puts the current program back afterwards, which fails if its scene has just been destroyed.
    glUseProgram(0);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

std::vector<PixelRect> ImGuiLayer::windows() {
    std::vector<PixelRect> found;
    for (const ImGuiWindow* window : ImGui::GetCurrentContext()->Windows) {
        const bool is_inner =
            (window->Flags & (ImGuiWindowFlags_ChildWindow | ImGuiWindowFlags_Popup)) == ImGuiWindowFlags_ChildWindow;
        if (!window->Active || window->Hidden || is_inner) continue;
        const ImRect area = window->Rect();
        found.push_back({static_cast<int>(area.Min.x), static_cast<int>(area.Min.y), static_cast<int>(area.Max.x),
                         static_cast<int>(area.Max.y)});
    }
    return found;
}

void ImGuiLayer::close_menus() {
    ImGui::ClosePopupsOverWindow(nullptr, false);
}

}  // namespace warpglass::ui
