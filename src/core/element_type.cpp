#include "core/element_type.hpp"

#include <array>
#include <charconv>

namespace warpglass {
namespace {

// The shortest text that reads back as the same number.
template <class Number>
std::string shortest_text(Number number) {
    std::array<char, 32> letters{};
    return {letters.data(), std::to_chars(letters.begin(), letters.end(), number).ptr};
}

}  // namespace

std::string_view name_of(ElementType type) {
    static constexpr std::array<std::string_view, element_type_count> names{
        "uint8",   "int8",    "uint16",  "int16",    "uint32", "int32",     "uint64",    "int64",
        "float16", "float32", "float64", "bfloat16", "bool",   "complex64", "complex128"};
    return names.at(static_cast<std::size_t>(type));
}

std::string element_text(ElementType type, const std::byte* element) {
    if (is_complex(type)) {
        const std::string imaginary = element_text(part_type(type), element + size_of(type) / 2);
        return element_text(part_type(type), element) + (imaginary.starts_with('-') ? "" : "+") + imaginary + "i";
    }
    const auto value = load_real<double>(type, element);
    if (is_nan(value)) return "nan";
    if (type == ElementType::boolean) return value != 0 ? "true" : "false";
    if (type == ElementType::uint64) return std::to_string(stored_at<std::uint64_t>(element));
    if (type == ElementType::int64) return std::to_string(stored_at<std::int64_t>(element));
    if (is_integer(type)) return std::to_string(static_cast<std::int64_t>(value));
    return fits_float(type) ? shortest_text(static_cast<float>(value)) : shortest_text(value);
}

}  // namespace warpglass
