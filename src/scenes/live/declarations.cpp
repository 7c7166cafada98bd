#include "scenes/live/declarations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <limits>
#include <sstream>
#include <utility>

#include "scenes/document.hpp"

namespace warpglass::live {
namespace {

using Kind = Parameter::Kind;

constexpr std::size_t max_parameters = 64;
constexpr std::size_t longest_declaration = 1024;
constexpr double logarithmic_from_ratio = 100;

// "1.5f" and "+2" as a user would type them after --set.
std::string plain_number(std::string literal) {
    if (literal.ends_with('f') || literal.ends_with('F')) literal.pop_back();
    return literal.starts_with('+') ? literal.substr(1) : literal;
}

double limit_of(const std::string& literal, Kind kind) {
    const double max = kind == Kind::integer ? std::numeric_limits<int>::max() : 1e30;
    const Parameter limit{.key = "a limit", .label = {}, .initial = {}, .min = -max, .max = max, .help = {}};
    return std::get<double>(limit.parse(plain_number(literal)));
}

std::string label_of(std::string name) {
    std::ranges::replace(name, '_', ' ');
    name.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(name.front())));
    return name;
}

// From just after the opening bracket.
Parameter parse_declaration(std::string_view text) {
    const std::size_t stop = std::min(text.find_first_of("\")"), text.size());
    std::string arguments(text.substr(0, stop));
    std::ranges::replace(arguments, ',', ' ');
    std::vector<std::string> words;
    std::istringstream stream(arguments);
    for (std::string word; stream >> word;) words.push_back(word);

    const std::string type = words.empty() ? "" : words.front();
    const bool is_number = (type == "float" || type == "int") && words.size() == 5;
    if (!is_number && !(type == "bool" && words.size() == 3)) {
        throw InputError(
            R"(write PARAMETER(float or int, name, default, min, max, "help") or PARAMETER(bool, name, default, "help"))");
    }
    Parameter parameter{
        .key = words[1], .label = label_of(words[1]), .kind = Kind::toggle, .initial = words[2], .help = {}};
    if (text.substr(stop).starts_with('"')) {
        const std::string_view rest = text.substr(stop + 1);
        parameter.help = rest.substr(0, rest.find('"'));
    }
    if (is_number) {
        parameter.kind = type == "int" ? Kind::integer : Kind::real;
        parameter.initial = plain_number(words[2]);
        parameter.min = limit_of(words[3], parameter.kind);
        parameter.max = limit_of(words[4], parameter.kind);
        parameter.logarithmic = parameter.min > 0 && parameter.max >= logarithmic_from_ratio * parameter.min;
    }
    parameter.parse(parameter.initial);
    return parameter;
}

bool is_in_name(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// Of the comment, string, name or other character that the code starts with.
std::size_t token_length(std::string_view code) {
    if (code.starts_with("//")) return std::min(code.find('\n'), code.size());
    if (code.starts_with("/*")) return std::min(code.find("*/", 2), code.size() - 2) + 2;
    std::size_t length = 1;
    if (code.starts_with('"')) {
        while (length < code.size() && code[length] != '"' && code[length] != '\n')
            length += code[length] == '\\' ? 2 : 1;
        return std::min(length + 1, code.size());
    }
    while (is_in_name(code.front()) && length < code.size() && is_in_name(code[length])) ++length;
    return length;
}

void add_parameter(std::vector<Parameter>& parameters, Parameter parameter) {
    if (std::ranges::count(parameters, parameter.key, &Parameter::key) != 0)
        throw InputError(parameter.key + " is declared twice");
    if (parameters.size() == max_parameters)
        throw InputError(fmt::format("the limit is {} parameters", max_parameters));
    parameters.push_back(std::move(parameter));
}

}  // namespace

std::vector<Parameter> declared_parameters(const nvrtc::SourceFile& source) {
    std::vector<Parameter> parameters;
    std::ptrdiff_t line = 1;
    std::string_view last_name;
    for (std::string_view rest = source.text; !rest.empty();) {
        const std::string_view token = rest.substr(0, token_length(rest));
        rest.remove_prefix(token.size());
        line += std::ranges::count(token, '\n');
        // An editor may want the macro defined.
        if (!is_in_name(token.front()) || std::exchange(last_name, token) == "define" || token != "PARAMETER") continue;
        const std::size_t bracket = rest.find_first_not_of(" \t\r\n");
        if (bracket == std::string_view::npos || rest[bracket] != '(') continue;
        try {
            add_parameter(parameters, parse_declaration(rest.substr(bracket + 1, longest_declaration)));
        } catch (const InputError& error) {
            throw CodeError(fmt::format("{}({}): error: {}", source.name, line, error.what()));
        }
    }
    return parameters;
}

}  // namespace warpglass::live
