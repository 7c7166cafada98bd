// The folder in which a server holds uploads. It goes when that server ends, so nothing else may be written there.
#pragma once

#include <filesystem>

namespace warpglass::platform {

// A new private one in TMPDIR. Throws Error.
std::filesystem::path make_upload_folder();

// It goes by the folder's name, so it also knows those of other servers, and those that have gone.
bool is_in_upload_folder(const std::filesystem::path& path);

}  // namespace warpglass::platform
