// Text that may be printed or put into JSON: UTF-8 with no control characters.
#pragma once

#include <string>
#include <string_view>

namespace warpglass::client {

bool is_plain_text(std::string_view text);

// With '?' for each byte that does not belong, and cut between two characters.
std::string plain_text(std::string_view text, std::size_t max_bytes);

// On standard error, after "warpglass: ".
void print_line(std::string_view text);

}  // namespace warpglass::client
