#include "show/picture_request.hpp"

#include <unistd.h>

#include <filesystem>
#include <stdexcept>
#include <system_error>

#include "core/text.hpp"
#include "show/plain_text.hpp"
#include "show/request.hpp"

namespace warpglass::client {
namespace {

std::string writable_path(const std::string& path, const std::string& what) {
    std::error_code ignored;
    const std::filesystem::path absolute = std::filesystem::absolute(path, ignored);
    if (!absolute.has_filename() || absolute.native().size() >= sizeof(protocol::Screenshot::path) ||
        std::filesystem::is_directory(absolute, ignored))
        throw std::invalid_argument(what + " needs the name of a file, and not '" + path + "'");
    if (access(absolute.parent_path().c_str(), W_OK) != 0)
        throw std::invalid_argument("cannot write " + what + " in " + absolute.parent_path().string() + ": " +
                                    std::generic_category().message(errno));
    return absolute.native();
}

}  // namespace

protocol::Screenshot picture_request(const std::string& path, const warpglass_picture& picture) {
    using Theme = protocol::Screenshot::Theme;
    const auto is_side = [](int side) { return side >= 1 && side <= protocol::max_picture_side; };
    if (!(picture.width == 0 && picture.height == 0) && !(is_side(picture.width) && is_side(picture.height)))
        throw std::invalid_argument("a screenshot cannot be " + std::to_string(picture.width) + "x" +
                                    std::to_string(picture.height) + ": each side must be from 1 to 16384");
    if (picture.scale != 0 && !(picture.scale >= 0.5 && picture.scale <= protocol::max_picture_scale))
        throw std::invalid_argument("the scale of a picture must be from 0.5 to 16");
    const std::string theme = picture.theme != nullptr ? picture.theme : "";
    if (!theme.empty() && theme != "dark" && theme != "light")
        throw std::invalid_argument("there is no theme '" + plain_text(theme, 40) + "': use dark or light");
    if (picture.name != nullptr) require_name(picture.name);

    return {.width = picture.width,
            .height = picture.height,
            .scale = picture.scale,
            .theme = theme.empty()     ? Theme::viewers
                     : theme == "dark" ? Theme::dark
                                       : Theme::light,
            .name = {picture.name != nullptr ? picture.name : ""},
            .path = {writable_path(path, "a screenshot")}};
}

protocol::Screenshot film_request(const std::string& path, const warpglass_picture& picture, int frames_per_second) {
    const std::string ending = lower_case(std::filesystem::path(path).extension().string());
    if (ending != ".mp4" && ending != ".mkv" && ending != ".mov" && ending != ".webm" && ending != ".png")
        throw std::invalid_argument("the name of a film must end in .mp4, .mkv, .mov, .webm or .png, and not '" + path +
                                    "'");
    if (frames_per_second < 1 || frames_per_second > protocol::max_fps)
        throw std::invalid_argument("a film must have from 1 to 1000 frames a second");
    protocol::Screenshot request = picture_request(path, picture);
    request.frames_per_second = frames_per_second;
    return request;
}

protocol::Screenshot save_request(const std::string& path) {
    if (lower_case(std::filesystem::path(path).extension().string()) != ".wgs")
        throw std::invalid_argument("the name of a saved run must end in .wgs, and not '" + path + "'");
    return {.purpose = protocol::Screenshot::Purpose::saved_run, .path = {writable_path(path, "a saved run")}};
}

}  // namespace warpglass::client
