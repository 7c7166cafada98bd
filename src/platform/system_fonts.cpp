#include "platform/system_fonts.hpp"

#include <fmt/format.h>
#include <fontconfig/fontconfig.h>

#include <memory>

#include "platform/shared_library.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass::platform {

std::optional<FontFile> system_font_for(char32_t letter, bool is_bold) try {
    // Only the system's own Fontconfig is sure to understand the system's configuration, so none is linked or shipped.
    static const SharedLibrary library("libfontconfig.so.1");
    using Pattern = std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)>;
    const auto destroy = WARPGLASS_FUNCTION(library, FcPatternDestroy);

    const std::string name = fmt::format("sans-serif:scalable=true:color=false:weight={}:charset={:x}",
                                         is_bold ? FC_WEIGHT_BOLD : FC_WEIGHT_REGULAR, std::uint32_t{letter});
    const Pattern wanted(WARPGLASS_FUNCTION(library, FcNameParse)(reinterpret_cast<const FcChar8*>(name.c_str())),
                         destroy);
    if (!wanted) return std::nullopt;
    WARPGLASS_FUNCTION(library, FcConfigSubstitute)(nullptr, wanted.get(), FcMatchPattern);
    WARPGLASS_FUNCTION(library, FcDefaultSubstitute)(wanted.get());
    FcResult result{};
    const Pattern found(WARPGLASS_FUNCTION(library, FcFontMatch)(nullptr, wanted.get(), &result), destroy);

    FcChar8* path = nullptr;
    int index = 0;
    if (!found || WARPGLASS_FUNCTION(library, FcPatternGetString)(found.get(), FC_FILE, 0, &path) != FcResultMatch)
        return std::nullopt;
    WARPGLASS_FUNCTION(library, FcPatternGetInteger)(found.get(), FC_INDEX, 0, &index);
    return FontFile{reinterpret_cast<const char*>(path), index};
} catch (const Error&) {
    return std::nullopt;
}

}  // namespace warpglass::platform
