#pragma once

#include <filesystem>
#include <string_view>

namespace warpglass::web {

// The private folder of the files that pages send. It goes when the server ends.
class Uploads {
public:
    Uploads() = default;
    ~Uploads();
    Uploads(const Uploads&) = delete;
    Uploads& operator=(const Uploads&) = delete;

    // Where to write one. It keeps its name, which may say what it holds or be named by a header beside it.
    // Throws InputError if the name is a path or is not plain text, or if the file is too large.
    std::filesystem::path place_for(std::string_view name, std::uint64_t bytes);

private:
    std::filesystem::path folder_;
};

}  // namespace warpglass::web
