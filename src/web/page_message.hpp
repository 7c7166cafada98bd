// What the page says. Each message is a JSON object with a "type".
#pragma once

#include <string_view>
#include <vector>

#include "core/input_event.hpp"
#include "warpglass/compute/types.hpp"

namespace warpglass::web {

// The page and the server change together, so this only stops a page that was left open from an older server.
inline constexpr int protocol_version = 1;

namespace page {

struct Resized {
    Size size;  // in the screen's own pixels, within the limits; 0x0 while the tab is hidden
    float scale = 1;
    bool is_embedded = false;
};

struct Confirmed {
    std::uint64_t frame = 0;
    double transfer_seconds = 0;
};

struct Clipboard {
    std::string text;
};

struct Blurred {};

// Empty for a message that only shows that the page is alive.
using Input = std::vector<InputEvent>;

}  // namespace page

using PageMessage = std::variant<page::Input, page::Resized, page::Confirmed, page::Clipboard, page::Blurred>;

// Throws InputError for anything that the page would not send.
PageMessage parse_page_message(std::string_view text);

}  // namespace warpglass::web
