#include "platform/numbered_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text.hpp"
#include "platform/name_numbers.hpp"

namespace warpglass::platform {
namespace {

namespace fs = std::filesystem;

struct NumberedName {
    long double value;
    NameNumber::Form form;
    std::string fraction;
    std::size_t name;  // its index
};

// No program writes the fractions 1.9 and 1.10 side by side, so there the point parts two whole numbers.
bool counts_after_point(const std::vector<NumberedName>& files) {
    std::set<std::size_t> widths;
    bool has_last_zero = false;
    for (const NumberedName& file : files) {
        const std::string& digits = file.fraction;
        if (digits.size() > 1 && digits.starts_with('0')) return false;
        if (!digits.empty()) widths.insert(digits.size());
        has_last_zero |= digits.size() > 1 && digits.ends_with('0');
    }
    return has_last_zero && widths.size() > 1;
}

// The files of a folder that have a number, by each pattern that they fit.
struct Folder {
    explicit Folder(const fs::path& folder) : path(folder) {
        std::error_code error;
        for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end;
             !error && entry != end && names.size() < max_numbered_files; entry.increment(error)) {
            const std::string name = entry->path().filename();
            if (std::error_code ignored; std::ranges::any_of(name, is_digit) && !name.starts_with('.') &&
                                         !name.ends_with(".part") && entry->is_regular_file(ignored))
                names.push_back(name);
        }
        std::ranges::sort(names);
        for (std::size_t index = 0; index < names.size(); ++index) {
            for (NameNumber& number : numbers_in(names[index]))
                patterns[std::move(number.pattern)].push_back({number.value, number.form, number.fraction, index});
        }
        for (auto& [pattern, files] : patterns) {
            std::ranges::stable_sort(files, {}, &NumberedName::value);
            if (counts_after_point(files)) files.clear();
        }
    }

    // The longest that this file is in, and none of the others.
    NumberedSeries series_of(const std::string& name, const std::set<std::string>& others) {
        const std::vector<NumberedName>* longest = nullptr;
        const auto is_other = [&](const NumberedName& file) { return others.contains(names[file.name]); };
        for (const NameNumber& number : numbers_in(name)) {
            const std::vector<NumberedName>& files = patterns[number.pattern];
            if ((longest == nullptr || files.size() > longest->size()) && std::ranges::none_of(files, is_other))
                longest = &files;
        }
        if (longest == nullptr || longest->size() < 2) return {};
        const std::vector<NumberedName>& files = *longest;
        NumberedSeries series{.other_files = names.size() - files.size()};
        const long double step = files[1].value - files[0].value;
        for (const NumberedName& file : files) {
            series.paths.push_back(path / names[file.name]);
            series.has_gaps |= &file != files.data() && file.form != NameNumber::Form::date &&
                               std::abs(file.value - (&file - 1)->value - step) > 1e-3 * step;
        }
        const auto is_alike = [like = without_numbers(name)](const std::string& each) {
            return without_numbers(each) == like;
        };
        const auto is_kept = [&](const NumberedName& file) { return is_alike(names[file.name]); };
        series.alike_files = std::ranges::count_if(names, is_alike) - std::ranges::count_if(files, is_kept);
        return series;
    }

    fs::path path;
    std::vector<std::string> names;
    std::map<std::string, std::vector<NumberedName>> patterns;
};

}  // namespace

NumberedSeries numbered_siblings(const fs::path& file, const std::vector<fs::path>& parts) {
    if (numbers_in(file.filename()).empty()) return {};
    std::set<std::string> others;
    for (const fs::path& part : parts) others.insert(part.filename());
    others.erase(file.filename());
    return Folder(file.parent_path()).series_of(file.filename(), others);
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
    Folder folder(path);
    const auto longest =
        std::ranges::max_element(folder.patterns, {}, [](const auto& each) { return each.second.size(); });
    if (longest == folder.patterns.end() || longest->second.empty()) return {};
    return folder.series_of(folder.names[longest->second.front().name], {});
}

}  // namespace warpglass::platform
