#include "state/parameter_lists.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "warpglass/compute/error.hpp"

namespace warpglass {

std::vector<Parameter> joined(std::initializer_list<std::vector<Parameter>> lists) {
    std::vector<Parameter> all;
    for (const std::vector<Parameter>& list : lists) all.insert(all.end(), list.begin(), list.end());
    return all;
}

Parameter& parameter_in(std::vector<Parameter>& parameters, std::string_view key) {
    const auto found = std::ranges::find(parameters, key, &Parameter::key);
    if (found == parameters.end()) throw UsageError(fmt::format("there is no parameter {}", key));
    return *found;
}

std::string number_list_text(const std::vector<double>& numbers, int digits) {
    std::string text;
    // Adding 0 turns -0 into 0.
    for (const double number : numbers) text += fmt::format("{}{:.{}g}", text.empty() ? "" : ",", number + 0.0, digits);
    return text;
}

}  // namespace warpglass
