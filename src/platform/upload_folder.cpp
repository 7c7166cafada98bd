#include "platform/upload_folder.hpp"

#include <cstdlib>
#include <string>

#include "warpglass/compute/error.hpp"

namespace warpglass::platform {
namespace {

constexpr const char* upload_folder_prefix = "warpglass-uploads-";

}  // namespace

std::filesystem::path make_upload_folder() {
    std::string pattern = (std::filesystem::temp_directory_path() / upload_folder_prefix).string() + "XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw Error("the server cannot make a folder: set TMPDIR");
    return pattern;
}

bool is_in_upload_folder(const std::filesystem::path& path) {
    std::error_code ignored;
    const std::filesystem::path within =
        std::filesystem::relative(path.parent_path(), std::filesystem::temp_directory_path(ignored), ignored);
    return within.string().starts_with(upload_folder_prefix);
}

}  // namespace warpglass::platform
