#include "platform/numbered_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"

namespace warpglass::platform {
namespace {

namespace fs = std::filesystem;

// A name with a slash in place of one of its numbers, and that number. The last number comes first.
std::vector<std::pair<std::string, double>> patterns_of(const std::string& name) {
    std::vector<std::pair<std::string, double>> patterns;
    for (auto end = name.rbegin(); (end = std::find_if(end, name.rend(), is_digit)) != name.rend();) {
        const auto start = std::find_if_not(end, name.rend(), is_digit);
        patterns.emplace_back(std::string(name.begin(), start.base()) + "/" + std::string(end.base(), name.end()),
                              parse_number<double>(std::string(start.base(), end.base())).value_or(0));
        end = start;
    }
    return patterns;
}

struct Folder {
    explicit Folder(const fs::path& folder) {
        std::error_code error;
        for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end;
             !error && entry != end && files < max_numbered_files; entry.increment(error)) {
            const std::string name = entry->path().filename();
            const auto patterns = patterns_of(name);
            if (std::error_code ignored; patterns.empty() || name.starts_with('.') || name.ends_with(".part") ||
                                         !entry->is_regular_file(ignored))
                continue;
            for (const auto& [pattern, number] : patterns) series[pattern].emplace(number, folder / name);
            ++files;
        }
    }

    std::map<std::string, std::multimap<double, fs::path>> series;
    std::size_t files = 0;
};

NumberedSeries series_of(const std::multimap<double, fs::path>& numbered, std::size_t files) {
    NumberedSeries series{{}, files - numbered.size()};
    for (auto each = numbered.begin(); each != numbered.end(); ++each) {
        const double step = std::next(numbered.begin(), numbered.size() > 1 ? 1 : 0)->first - numbered.begin()->first;
        series.has_gaps |= each != numbered.begin() && each->first - std::prev(each)->first != step;
        series.paths.push_back(each->second);
    }
    return series;
}

}  // namespace

std::vector<fs::path> numbered_siblings(const fs::path& file) {
    const auto patterns = patterns_of(file.filename());
    if (patterns.empty()) return {};
    Folder folder(file.parent_path());
    const auto longest =
        std::ranges::max_element(patterns, {}, [&](const auto& each) { return folder.series[each.first].size(); });
    const auto& numbered = folder.series[longest->first];
    return numbered.size() > 1 ? series_of(numbered, folder.files).paths : std::vector<fs::path>{};
}

std::filesystem::path numbered_path(const std::filesystem::path& path, std::int64_t number) {
    return path.parent_path() / fmt::format("{}-{:05}{}", path.stem().string(), number, path.extension().string());
}

bool is_numbered_name(const fs::path& path, const std::string& name) {
    const std::size_t before = path.stem().string().size() + 1, after = path.extension().string().size();
    if (name.size() <= before + after) return false;
    const auto number = parse_number<std::int64_t>(name.substr(before, name.size() - before - after));
    return number && *number > 0 && numbered_path(path, *number).filename() == name;
}

fs::path first_numbered_file(const fs::path& path) {
    fs::path first;
    std::error_code error;
    for (fs::directory_iterator entry(path.has_parent_path() ? path.parent_path() : ".", error), end;
         !error && entry != end; entry.increment(error)) {
        const fs::path name = entry->path().filename();
        if (is_numbered_name(path, name) && (first.empty() || name < first)) first = name;
    }
    return first.empty() ? first : path.parent_path() / first;
}

NumberedSeries longest_series(const fs::path& path) {
    const Folder folder(path);
    const auto longest =
        std::ranges::max_element(folder.series, {}, [](const auto& each) { return each.second.size(); });
    return longest == folder.series.end() ? NumberedSeries{} : series_of(longest->second, folder.files);
}

}  // namespace warpglass::platform
