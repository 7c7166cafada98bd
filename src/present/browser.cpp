#include "present/browser.hpp"

namespace warpglass {

Browser::Browser(const web::ServerOptions& options, const InteropOptions& interop, std::optional<Size> fixed_size)
    : context_(interop), server_(options), fixed_size_(fixed_size) {}

void Browser::deliver() {
    if (const auto picture = readback_.take()) server_.tabs().offer(picture);
}

void Browser::poll(std::deque<InputEvent>& events, double wait_seconds) {
    constexpr double fence_poll_seconds = 0.0005, vsync_seconds = 0.1;
    const bool follows_stream = vsync_ && wait_seconds == 0;
    const double end = stream::seconds_now() + (follows_stream ? vsync_seconds : wait_seconds);
    const std::size_t known = events.size();
    for (deliver(); readback_.is_pending() && events.size() == known && stream::seconds_now() < end; deliver())
        server_.tabs().take_events(events, fence_poll_seconds, false);
    server_.tabs().take_events(events, events.size() == known ? end - stream::seconds_now() : 0,
                               has_missed_a_frame_ || follows_stream);
    follow_display();
}

void Browser::follow_display() {
    web::page::Resized wanted = server_.tabs().display();
    if (wanted.size.area() == 0) {
        display_.size = {};
        return readback_.trim();
    }
    if (fixed_size_) wanted = {*fixed_size_, 1, wanted.is_embedded};
    try {
        if (wanted.size != target_.size()) target_ = {wanted.size, GL_RGBA8, gl::RenderTarget::Depth::none};
    } catch (const OutOfMemory&) {  // Pages scale the picture that there is room for.
    }
    display_ = {target_.size(), wanted.scale, wanted.is_embedded};
}

bool Browser::wants_picture() {
    deliver();
    has_missed_a_frame_ = !server_.tabs().wants_picture();
    return !has_missed_a_frame_;
}

void Browser::present(const Presentation& presentation) {
    constexpr const char* cursors[]{"default", "text", "ew-resize"};
    web::Tabs& tabs = server_.tabs();
    tabs.set_state({presentation.title, cursors[static_cast<int>(presentation.cursor)], presentation.wants_text});
    vsync_ = presentation.vsync;

    stream::Picture picture{size(), nullptr, presentation.scene.within(PixelRect::of(size())), {}};
    if (picture.scene.is_empty()) picture.scene = {};
    for (const PixelRect window : presentation.windows) {
        if (!window.within(picture.scene).is_empty()) picture.cards.push_back(window.within(picture.scene));
    }
    tabs.note_capture();
    try {
        readback_.start(framebuffer(), std::move(picture));
    } catch (const OutOfMemory&) {  // A later picture will do.
    }
    deliver();
}

}  // namespace warpglass
