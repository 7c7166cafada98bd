#pragma once

#include <cstdlib>
#include <filesystem>

#include "platform/file.hpp"

namespace warpglass {

// An empty folder that goes at the end of a test.
class ScratchFolder {
public:
    ScratchFolder() {
        std::string name = std::filesystem::temp_directory_path() / "warpglass-XXXXXX";
        path_ = mkdtemp(name.data());
    }
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

    std::filesystem::path write(const std::string& name, std::string_view contents) const {
        platform::write_file(path_ / name, contents);
        return path_ / name;
    }

    std::string read(const std::string& name) const { return platform::read_file(path_ / name, 1 << 30); }
    std::ptrdiff_t file_count() const { return std::distance(std::filesystem::directory_iterator(path_), {}); }

private:
    std::filesystem::path path_;
};

}  // namespace warpglass
