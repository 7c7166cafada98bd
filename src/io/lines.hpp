// Text files, a line at a time.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "compute/input_error.hpp"
#include "io/progress.hpp"

namespace warpglass::io {

constexpr bool is_blank(char letter) {
    return letter == ' ' || letter == '\t';
}

constexpr bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

constexpr char to_lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

constexpr std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

// Takes a lower-case word, and the blanks after it, off the front of a text that has it in any case.
constexpr bool take_word(std::string_view& text, std::string_view word) {
    if (text.size() < word.size()) return false;
    for (std::size_t i = 0; i < word.size(); ++i) {
        if (to_lower(text[i]) != word[i]) return false;
    }
    text = trimmed(text.substr(word.size()));
    return true;
}

// A piece of a file, made short and printable for a message.
inline std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 40;
    std::string shown(text.substr(0, longest));
    for (char& letter : shown) letter = letter >= ' ' && letter <= '~' ? letter : '?';
    return "'" + shown + (text.size() > longest ? "...'" : "'");
}

// Lines end in LF, CRLF or CR. A byte-order mark is passed over.
class Lines {
public:
    Lines(std::string_view text, Progress& progress) : text_(text), progress_(&progress) {
        if (text.starts_with("\xef\xbb\xbf")) offset_ = 3;
        if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
            refuse("the text is UTF-16: save it as UTF-8");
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
