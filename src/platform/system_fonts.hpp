#pragma once

#include <optional>
#include <string>

namespace warpglass::platform {

struct FontFile {
    std::string path;
    int index = 0;  // of the face within the file

    auto operator<=>(const FontFile&) const = default;
};

// The installed font that suits this letter best, which lacks it if they all do. Nothing if the system has no font, or
// no Fontconfig.
std::optional<FontFile> system_font_for(char32_t letter, bool is_bold);

}  // namespace warpglass::platform
