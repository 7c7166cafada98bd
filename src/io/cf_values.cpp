#include "io/cf_values.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "io/value_coding.hpp"

namespace warpglass::io {
namespace {

// ElementType has each unsigned type just before its signed one.
ElementType with_sign(ElementType type, bool is_signed) {
    return static_cast<ElementType>((static_cast<int>(type) & ~1) + (is_signed ? 1 : 0));
}

}  // namespace

HostArray cf_values(HostArray stored, const Attributes& attributes, std::optional<double> default_fill,
                    std::vector<std::string>& notices, Progress& progress) {
    const ElementType declared = stored.type;
    const bool is_whole = declared <= ElementType::int64;
    if (const std::string word = lower_case(attributes("_Unsigned").text); is_whole && !word.empty())
        stored.type = with_sign(declared, word != "true");
    // Marks have the declared type, so their bits are read anew too.
    const auto as_stored = [&](double number) {
        const double span = std::ldexp(1.0, 8 * static_cast<int>(size_of(declared)));
        if (stored.type == declared) return number;
        if (stored.type == with_sign(declared, false)) return number < 0 ? number + span : number;
        return number >= span / 2 ? number - span : number;
    };
    const auto read = [&](const char* name) {
        Attribute attribute = attributes(name);
        if (attribute.text.empty()) return attribute;
        attribute.numbers = parse_number_list(attribute.text).value_or(std::vector<double>());
        if (attribute.numbers.empty())
            notices.push_back(
                fmt::format("its {}, {}, is no number and is not applied", name, excerpt(attribute.text)));
        return attribute;
    };

    const ValueCoding::Scale scale{read("scale_factor").number_or(1), read("add_offset").number_or(0)};
    ValueCoding coding{.scales = {scale}, .missing = read("_FillValue").numbers};
    const bool states_fill = !coding.missing.empty();
    if (!states_fill && default_fill) coding.missing = {*default_fill};
    for (const double mark : read("missing_value").numbers) coding.missing.push_back(mark);
    for (double& mark : coding.missing) mark = as_stored(mark);

    const Attribute range = read("valid_range");
    const bool has_range = range.numbers.size() == 2;
    const Attribute low = has_range ? range : read("valid_min"), high = has_range ? range : read("valid_max");
    if (!low.numbers.empty()) coding.valid_min = as_stored(low.numbers.front());
    if (!high.numbers.empty()) coding.valid_max = as_stored(high.numbers.back());
    // The NetCDF guide takes a range of floats on packed integers to be in the unpacked units.
    if (is_whole && (low.is_real || high.is_real) && coding.is_scaled() && scale.factor != 0) {
        for (double* end : {&coding.valid_min, &coding.valid_max})
            *end = std::round((*end - scale.offset) / scale.factor);
        if (scale.factor < 0) std::swap(coding.valid_min, coding.valid_max);
    }
    if (coding.valid_min > coding.valid_max || (!has_range && !range.numbers.empty())) {
        notices.emplace_back("its valid range is not a lesser and a greater number, and is not applied");
        coding.valid_min = -(coding.valid_max = INFINITY);
    }
    coding.are_marks_implied =
        !states_fill && default_fill && coding.missing.size() == 1 && low.numbers.empty() && high.numbers.empty();
    if (coding.is_scaled()) {
        notices.push_back(fmt::format("its values are unpacked by its scale_factor, {:g}, and add_offset, {:g}",
                                      scale.factor, scale.offset));
    }
    return decoded(std::move(stored), std::move(coding), progress);
}

std::string cf_label(const std::string& name, const Attributes& attributes) {
    std::string text = attributes("long_name").text;
    if (text.empty()) text = attributes("standard_name").text;
    const std::string units = attributes("units").text;
    return label_with_units(text.empty() ? name : text, units == "1" ? "" : units);
}

}  // namespace warpglass::io
