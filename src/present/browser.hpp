#pragma once

#include "gl/render_target.hpp"
#include "present/headless_context.hpp"
#include "present/presenter.hpp"
#include "present/readback.hpp"
#include "web/server.hpp"

namespace warpglass {

// Draws with no display, for the browsers that hold the server's link. The app runs at its own rate, and a picture is
// taken from it only when a tab is ready for one.
class Browser final : public Presenter {
public:
    // With a fixed size, pages scale the picture to fit. Throws Error if there is no OpenGL, or it cannot listen.
    Browser(const web::ServerOptions& options, const InteropOptions& interop, std::optional<Size> fixed_size);

    web::Server& server() { return server_; }

    void poll(std::deque<InputEvent>& events, double wait_seconds) override;
    Size size() const override { return display_.size; }
    float scale() const override { return display_.scale; }
    bool is_embedded() const override { return display_.is_embedded; }
    bool wants_picture() override;
    unsigned framebuffer() const override { return target_.framebuffer(); }
    void present(const Presentation& presentation) override;
    std::string clipboard() override { return server_.tabs().clipboard(); }
    void set_clipboard(const std::string& text) override { server_.tabs().set_clipboard(text); }

private:
    void follow_display();
    void deliver();

    HeadlessContext context_;
    Readback readback_;
    web::Server server_;
    gl::RenderTarget target_;
    std::optional<Size> fixed_size_;
    web::page::Resized display_;
    bool has_missed_a_frame_ = false;
    bool vsync_ = false;
};

}  // namespace warpglass
