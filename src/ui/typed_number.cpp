#include "ui/typed_number.hpp"

#include <algorithm>

#include "core/input_error.hpp"
#include "core/text.hpp"

namespace warpglass::ui {
namespace {

// As in -12,345,678.9
bool has_thousands(std::string_view text) {
    if (text.starts_with('-')) text.remove_prefix(1);
    text = text.substr(0, text.find('.'));
    if (text.size() % 4 == 0 || text.size() < 5 || text.front() == '0') return false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if ((text.size() - at) % 4 == 0 ? text[at] != ',' : !is_digit(text[at])) return false;
    }
    return true;
}

}  // namespace

std::string respell_number(const std::string& typed, bool is_whole) {
    std::string text(trimmed(typed));
    const bool may_be_decimal = std::ranges::count(text, ',') == 1 && text.find('.') == std::string::npos;
    if (!has_thousands(text)) {
        if (may_be_decimal) std::ranges::replace(text, ',', '.');
        return text;
    }
    if (may_be_decimal && !is_whole)
        throw InputError("the comma in '" + text + "' could mark decimals or thousands: use a point, or leave it out");
    std::erase(text, ',');
    return text;
}

}  // namespace warpglass::ui
