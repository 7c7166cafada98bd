#include "web/uploads.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/bytes_text.hpp"
#include "core/input_error.hpp"
#include "platform/upload_folder.hpp"
#include "show/plain_text.hpp"
#include "web/limits.hpp"

namespace warpglass::web {

Uploads::~Uploads() {
    if (std::error_code ignored; !folder_.empty()) std::filesystem::remove_all(folder_, ignored);
}

std::filesystem::path Uploads::place_for(std::string_view name, std::uint64_t bytes) {
    constexpr std::size_t max_name_bytes = 200;
    constexpr std::uint64_t bytes_left_for_others = 256 << 20;
    if (name.empty() || name.size() > max_name_bytes || name.starts_with('.') || !client::is_plain_text(name) ||
        name.find_first_of("/\\") != name.npos)
        throw InputError("its name must be plain text of up to 200 bytes, with no slash and no leading dot");
    if (bytes > max_upload_bytes)
        throw InputError(fmt::format("it is over the limit of {}", bytes_text(max_upload_bytes)));
    if (folder_.empty()) folder_ = platform::make_upload_folder();
    const std::uint64_t free = std::filesystem::space(folder_).available;
    if (bytes + std::min(bytes, bytes_left_for_others) > free)
        throw InputError(fmt::format("the server's TMPDIR has only {} free", bytes_text(free)));
    return folder_ / name;
}

}  // namespace warpglass::web
