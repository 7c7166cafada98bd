#include "present/imgui_layer.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <utility>

#include "gl/api.hpp"
#include "ui/theme.hpp"

namespace warpglass {
namespace {

// GLFW numbers keys by their place on a US keyboard, where Ctrl+Q would be Ctrl+A for the French.
int as_labelled(int key, int scancode) {
    const char* label = glfwGetKeyName(key, scancode);
    return label != nullptr && *label >= 'a' && *label <= 'z' ? GLFW_KEY_A + (*label - 'a') : key;
}

}  // namespace

ImGuiLayer::ImGuiLayer(const Window& window) : window_(window) {
    // Before ImGui's own callback, which passes keys on to this one.
    glfwSetWindowUserPointer(window.handle(), this);
    glfwSetKeyCallback(window.handle(), [](GLFWwindow* source, int key, int scancode, int action, int modifiers) {
        if (action != GLFW_PRESS || (ImGui::GetIO().WantTextInput && key != GLFW_KEY_ESCAPE)) return;
        auto& layer = *static_cast<ImGuiLayer*>(glfwGetWindowUserPointer(source));
        layer.keys_.push_back({as_labelled(key, scancode), (modifiers & GLFW_MOD_CONTROL) != 0});
    });
    glfwSetDropCallback(window.handle(), [](GLFWwindow* target, int count, const char** paths) {
        if (count > 0) static_cast<ImGuiLayer*>(glfwGetWindowUserPointer(target))->dropped_ = paths[0];
    });
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
    ImGui_ImplOpenGL3_Init("#version 450");
}

ImGuiLayer::~ImGuiLayer() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    glfwSetKeyCallback(window_.handle(), nullptr);
    glfwSetDropCallback(window_.handle(), nullptr);
}

void ImGuiLayer::follow_display_scale() {
    if (window_.scale() == scale_ && window_.density() == density_) return;
    scale_ = window_.scale();
    density_ = window_.density();
    ui::apply_theme(scale_, density_);
#if IMGUI_VERSION_NUM < 19200  // later versions keep the font texture up to date themselves
    ImGui_ImplOpenGL3_DestroyDeviceObjects();
#endif
}

std::vector<KeyPress> ImGuiLayer::begin_frame() {
    follow_display_scale();
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
    return std::exchange(keys_, {});
}

void ImGuiLayer::end_frame() {
    ImGui::Render();
    // ImGui puts the current program back afterwards, which fails if its scene has just been destroyed.
    glUseProgram(0);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace warpglass
