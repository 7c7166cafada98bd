#include "io/text_encoding.hpp"

#include <iconv.h>

#include <cerrno>

#include "io/refusal.hpp"

namespace warpglass::io {

bool is_utf16(std::string_view bytes) {
    return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

std::string to_utf8(std::string_view bytes, const char* encoding) {
    std::string text(bytes.size() / 2 * 3, '\0');
    char *from = const_cast<char*>(bytes.data()), *to = text.data();
    std::size_t from_left = bytes.size(), to_left = text.size();
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1)
        throw Error(fmt::format("this system cannot convert {}", encoding));
    const bool is_broken = iconv(converter, &from, &from_left, &to, &to_left) == SIZE_MAX && errno != EINVAL;
    iconv_close(converter);
    if (is_broken) refuse_at(bytes.size() - from_left, fmt::format("the {} text is broken", encoding));
    text.resize(text.size() - to_left);
    return text;
}

}  // namespace warpglass::io
