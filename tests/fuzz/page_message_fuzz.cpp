#include <cmath>

#include "fuzz.hpp"
#include "web/limits.hpp"
#include "web/page_message.hpp"

void warpglass::fuzz(std::string_view bytes, Progress& /*progress*/) {
    const web::PageMessage message = web::parse_page_message(bytes);
    if (const auto* resized = std::get_if<web::page::Resized>(&message)) {
        require(resized->size.area() <= web::max_picture_pixels && resized->scale >= 0.5F && resized->scale <= 4);
        require(std::max(resized->size.width, resized->size.height) <= web::max_picture_side);
    }
    const auto* events = std::get_if<web::page::Input>(&message);
    for (const InputEvent& event : events != nullptr ? *events : web::page::Input()) {
        if (const auto* moved = std::get_if<input::PointerMoved>(&event)) require(std::isfinite(moved->x + moved->y));
        if (const auto* changed = std::get_if<input::ButtonChanged>(&event)) require(changed->button <= Button::middle);
    }
}
