#include "platform/name_numbers.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace warpglass::platform {
namespace {

struct NameScanner {
    const std::string& name;

    char at(std::size_t index) const { return index < name.size() ? name[index] : '\0'; }
    std::size_t digits_end(std::size_t start) const {
        return std::min(name.find_first_not_of("0123456789", start), name.size());
    }
    double number(std::size_t start, std::size_t end) const {
        return parse_number<double>(std::string_view(name).substr(start, end - start)).value_or(0);
    }
    std::string pattern(std::size_t start, std::size_t end, std::size_t slashes = 1) const {
        return name.substr(0, start) + std::string(slashes, '/') + name.substr(end);
    }

    // Past any fraction and exponent, as in 0.05 and 1e-05.
    std::size_t real_end(std::size_t start) const {
        std::size_t end = digits_end(start);
        if (at(end) == '.' && is_digit(at(end + 1))) end = digits_end(end + 1);
        const bool has_exponent =
            to_lower(at(end)) == 'e' && (at(end + 1) == '-' || at(end + 1) == '+') && is_digit(at(end + 2));
        return has_exponent ? digits_end(end + 2) : end;
    }

    // A year or a whole day, and then smaller fields: 2020-11-29T06, 2020_334, 20201129_0600 or 0001-01.
    std::optional<NameNumber> date_at(std::size_t start) const {
        std::size_t end = digits_end(start), fields = 1;
        const std::size_t width = end - start;
        const double year = number(start, start + std::min<std::size_t>(width, 4));
        if ((width != 4 && width != 8) || !((year >= 1800 && year < 2400) || (width == 4 && at(end) == '-')))
            return std::nullopt;
        long double value = number(start, end);
        for (; std::string_view("-_.T :").find(at(end)) != std::string_view::npos && is_digit(at(end + 1)); ++fields) {
            const std::size_t next = digits_end(end + 1), digits = next - end - 1;
            const double field = number(end + 1, next);
            if (digits > 6 ||
                (fields == 1 && width == 4 && (field < 1 || field > (digits == 3 ? 366 : 12) || digits > 3)))
                break;
            value = value * std::pow(10.0L, std::max<std::size_t>(digits, 2)) + field;
            end = next;
        }
        return fields > 1 ? std::optional(NameNumber{pattern(start, end, fields), value, NameNumber::Form::date})
                          : std::nullopt;
    }
};

}  // namespace

std::vector<NameNumber> numbers_in(const std::string& name) {
    using enum NameNumber::Form;
    const NameScanner scanner{name};
    // They are gathered from the least likely on. The last number is likelier, but a fraction goes with its whole part.
    std::vector<NameNumber> dates, numbers, reals;
    for (std::size_t start = 0, end = 0; (start = name.find_first_of("0123456789", end)) != name.npos;) {
        end = scanner.digits_end(start);
        if (std::optional<NameNumber> found = scanner.date_at(start)) dates.push_back(std::move(*found));
        const std::size_t real_end = scanner.real_end(start);
        // After a letter or a digit, a hyphen mostly parts words.
        const bool has_hyphen = start > 0 && name[start - 1] == '-';
        const bool has_sign = has_hyphen && (start == 1 || name[start - 2] == '_' || name[start - 2] == '=');
        const std::size_t first = has_sign ? start - 1 : start;
        numbers.push_back({scanner.pattern(first, end), scanner.number(first, end), whole});
        if (real_end == end) {
            numbers.insert(numbers.end(), reals.begin(), reals.end());
            reals.clear();
            continue;
        }
        const std::string fraction =
            name[end] == '.' ? name.substr(end + 1, scanner.digits_end(end + 1) - end - 1) : "";
        const auto add_real = [&](std::size_t from) {
            reals.push_back({scanner.pattern(from, real_end), scanner.number(from, real_end), real, fraction});
        };
        if (has_hyphen && !has_sign) add_real(start - 1);
        add_real(first);
    }
    numbers.insert(numbers.begin(), dates.begin(), dates.end());
    std::ranges::reverse(numbers);
    return numbers;
}

std::string without_numbers(const std::string& name) {
    std::string rest;
    for (std::size_t at = 0; at < name.size(); ++at) {
        const bool leads_on = (name[at] == '-' || name[at] == '.') && at + 1 < name.size() && is_digit(name[at + 1]);
        if (!is_digit(name[at]) && !leads_on) {
            rest += name[at];
        } else if (!rest.ends_with('/')) {
            rest += '/';
        }
    }
    return rest;
}

}  // namespace warpglass::platform
