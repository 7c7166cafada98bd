// Text files, a line at a time.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "core/input_error.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"

namespace warpglass::io {

// Lines end in LF, CRLF or CR. A byte-order mark is passed over.
class Lines {
public:
    Lines(std::string_view text, Progress& progress) : text_(text), progress_(&progress) {
        if (text.starts_with("\xef\xbb\xbf")) offset_ = 3;
    }

    // Moves to the next line, or returns false at the end.
    bool next() {
        if (offset_ == text_.size()) return false;
        if (++number_ % 1024 == 0) progress_->report(offset_, text_.size());
        std::size_t end = offset_;
        while (end < text_.size() && text_[end] != '\n' && text_[end] != '\r') ++end;
        line_ = text_.substr(offset_, end - offset_);
        offset_ = std::min(end + (text_.substr(end).starts_with("\r\n") ? 2 : 1), text_.size());
        return true;
    }

    // Without the blanks at its ends.
    std::string_view line() const { return trimmed(line_); }
    std::string_view whole_line() const { return line_; }
    // Of the next line.
    std::size_t offset() const { return offset_; }
    std::size_t number() const { return std::max<std::size_t>(number_, 1); }

    [[noreturn]] void refuse(std::string_view cause) const {
        throw InputError(fmt::format("line {}: {}", number(), cause));
    }

private:
    std::string_view text_, line_;
    std::size_t offset_ = 0;
    std::size_t number_ = 0;
    Progress* progress_;
};

}  // namespace warpglass::io
