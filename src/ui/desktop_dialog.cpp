#include "ui/desktop_dialog.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <system_error>

namespace warpglass::ui {
namespace {

std::string patterns_of(const FileFilter& filter) {
    return fmt::format("*{}", fmt::join(filter.extensions, " *"));
}

std::vector<std::string> zenity_command(const FileQuestion& question) {
    std::vector<std::string> words{"zenity", "--file-selection", "--title=" + question.title,
                                   "--filename=" + question.suggestion};
    if (question.is_for_saving) words.insert(words.end(), {"--save", "--confirm-overwrite"});
    for (const FileFilter& filter : question.filters) {
        words.push_back(fmt::format("--file-filter={} | {}", filter.title, patterns_of(filter)));
    }
    return words;
}

std::vector<std::string> kdialog_command(const FileQuestion& question) {
    std::vector<std::string> filters;
    filters.reserve(question.filters.size());
    for (const FileFilter& filter : question.filters) {
        filters.push_back(fmt::format("{} ({})", filter.title, patterns_of(filter)));
    }
    return {"kdialog",           "--title",
            question.title,      question.is_for_saving ? "--getsavefilename" : "--getopenfilename",
            question.suggestion, fmt::format("{}", fmt::join(filters, "\n"))};
}

platform::Child start(const FileQuestion& question) {
    std::vector<std::string> first = zenity_command(question);
    std::vector<std::string> second = kdialog_command(question);
    if (std::getenv("KDE_FULL_SESSION") != nullptr) first.swap(second);
    try {
        return platform::spawn(first, platform::Pipe::from_child);
    } catch (const std::system_error&) {
        return platform::spawn(second, platform::Pipe::from_child);
    }
}

std::string read_all(std::FILE* pipe) {
    std::string text;
    for (int letter = 0; (letter = std::fgetc(pipe)) != EOF;) text += static_cast<char>(letter);
    return text;
}

}  // namespace

DesktopDialog::DesktopDialog(const FileQuestion& question)
    : child_(start(question)), output_(std::async(std::launch::async, read_all, child_.pipe)) {}

DesktopDialog::~DesktopDialog() {
    if (!output_.valid()) return;
    kill(-child_.id, SIGTERM);
    output_.wait();
    child_.finish();
}

std::optional<std::string> DesktopDialog::take_answer() {
    if (output_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return std::nullopt;
    std::string path = output_.get();
    if (path.ends_with('\n')) path.pop_back();
    constexpr int gave_up = 1;
    const int status = child_.finish();
    if (status != 0 && status != gave_up) throw std::system_error(std::make_error_code(std::errc::broken_pipe));
    return status == 0 ? path : std::string();
}

}  // namespace warpglass::ui
