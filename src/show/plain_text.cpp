#include "show/plain_text.hpp"

#include <cstdio>

#include <bit>

namespace warpglass::client {
namespace {

// The bytes of the first character, or 0 if it is not plain.
std::size_t plain_length(std::string_view text) {
    const auto first = static_cast<unsigned char>(text.front());
    const auto length = static_cast<std::size_t>(std::countl_one(first));
    if (length == 0) return first >= 0x20 && first != 0x7f ? 1 : 0;
    if (length < 2 || length > 4 || length > text.size()) return 0;
    char32_t code = first & (0x7fU >> length);
    for (const char letter : text.substr(1, length - 1)) {
        if ((letter & 0xc0) != 0x80) return 0;
        code = code << 6 | (letter & 0x3f);
    }
    constexpr char32_t lowest[]{0xa0, 0x800, 0x10000};
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= lowest[length - 2] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

}  // namespace

bool is_plain_text(std::string_view text) {
    while (!text.empty()) {
        const std::size_t length = plain_length(text);
        if (length == 0) return false;
        text.remove_prefix(length);
    }
    return true;
}

std::string plain_text(std::string_view text, std::size_t max_bytes) {
    std::string plain;
    while (!text.empty()) {
        const std::size_t length = plain_length(text);
        const std::string_view next = length == 0 ? "?" : text.substr(0, length);
        if (plain.size() + next.size() > max_bytes) break;
        plain += next;
        text.remove_prefix(next.size());
    }
    return plain;
}

void print_line(std::string_view text) {
    std::fprintf(stderr, "warpglass: %s\n", plain_text(text, text.size()).c_str());
}

}  // namespace warpglass::client
