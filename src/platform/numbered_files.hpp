// Files whose names differ only in a number, such as frame_0007.npy.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace warpglass::platform {

inline constexpr std::size_t max_numbered_files = 1'000'000;

struct NumberedSeries {
    std::vector<std::filesystem::path> paths{};
    std::size_t other_files = 0;  // that have a number, and are left out
    std::size_t alike_files = 0;  // those of them whose names differ only in numbers
    bool has_gaps = false;        // The numbers are not evenly spaced.
};

// The file and those beside it that differ only in one number or date, in that order. Where a name has several, it is
// the one that the most files differ in, and the file's own other parts do not. Empty if there are no others.
NumberedSeries numbered_siblings(const std::filesystem::path& file, const std::vector<std::filesystem::path>& parts);

// F.ext becomes F-00001.ext.
std::filesystem::path numbered_path(const std::filesystem::path& path, std::int64_t number);

// True if numbered_path() gives this name for some number from 1 up.
bool is_numbered_name(const std::filesystem::path& path, const std::string& name);
// The first of those files that exists; empty if none does.
std::filesystem::path first_numbered_file(const std::filesystem::path& path);

// The longest series in a folder.
NumberedSeries longest_series(const std::filesystem::path& path);

}  // namespace warpglass::platform
