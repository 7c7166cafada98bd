// The numbers that a file's name could be ordered by.
#pragma once

#include <string>
#include <vector>

namespace warpglass::platform {

struct NameNumber {
    enum class Form { whole, real, date };

    std::string pattern;  // the name with a slash in the number's place
    long double value;    // A date's gives only its order.
    Form form;
    std::string fraction{};  // the digits after its point
};

// Every way to read one number, date or time in the name. The likeliest come first.
std::vector<NameNumber> numbers_in(const std::string& name);

// The name with a slash for each number, so that names which differ only in numbers have the same.
std::string without_numbers(const std::string& name);

}  // namespace warpglass::platform
