#include "scenes/arrays/picture_facts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/values/middle_range.hpp"
#include "kernels/values/scanner.hpp"
#include "layers/field/field_source.hpp"

namespace warpglass {
namespace {

// A flat image still needs a window with some width.
Interval widened(Interval window) {
    constexpr double reach = 1e307;  // of a parameter
    window = {std::clamp(window.low, -reach, reach), std::clamp(window.high, -reach, reach)};
    return window.width() > 0 ? window : Interval{std::min(window.low, 0.0), window.high > 0 ? window.high : 1};
}

float white_of(ElementType type) {
    return type == ElementType::uint8 ? 255 : type == ElementType::boolean ? 1 : 0;
}

}  // namespace

std::string describe_picture(StoredArray& stored, PictureFormat format, Backend backend) {
    ArrayFacts& facts = stored.facts;
    ArrayView first = lay_out(stored.array, ArrayKind::image, facts.axes).array;
    while (first.rank > 3) first = first.select(0, 0);
    const FieldSource source(first, {facts}, field::VectorPart::magnitude);
    const Stream host{Device()};
    ValueScanner scanner(host);
    MiddleRange middle_range(host);
    middle_range.request(source.windowed());
    const Interval data = scanner.scan_now(source.windowed()).extremes,
                   middle = widened(middle_range.result().width() > 0 ? middle_range.result() : data);

    const float white = source.is_vector() ? 0 : format.white > 0 ? format.white : white_of(first.type);
    const bool is_unit_colour = source.has_colour() && data.low >= 0 && data.high <= 1 && data.high > 0.1;
    Interval usual = white > 0 ? Interval{0, white} : is_unit_colour ? Interval{0, 1} : widened(data);
    // Light itself has highlights far above the rest.
    if (format.is_linear) usual = widened({0, middle.high > 0 ? middle.high : usual.high});
    facts.usual_range = usual;
    facts.bulk_low = middle.low;
    facts.opaque = white > 0 ? white : 1;
    if (white == 0 && source.has_alpha()) {
        const ArrayView alpha = source.channels().select(2, source.channels().shape[2] - 1);
        facts.opaque = static_cast<float>(std::clamp(scanner.scan_now(alpha).extremes.high, 1.0, 1e30));
    }

    const bool is_picture = facts.axes != ArrayFacts::Axes::by_shape && !format.is_measured;
    const bool keeps_look =
        (is_picture && (first.type == ElementType::uint8 || format.is_linear)) || (source.has_colour() && white > 0);
    stored.defaults = {{"low", to_text(usual.low)},
                       {"high", to_text(usual.high)},
                       {"window", keeps_look ? "locked" : "auto"},
                       {"threshold", to_text(usual.middle())},
                       {"gamma", format.is_linear ? "2.2" : "1"}};
    if (!keeps_look) return "";
    stored.defaults.emplace_back("colour_map", "none");
    if (is_picture) stored.defaults.emplace_back("sampling", backend == Backend::cpu ? "bilinear" : "bicubic");
    if (white == 0 || format.is_linear || data.high >= white / 8) return "";
    return fmt::format("the values reach only {} of {}, so the image is dark: set window to full", data.high, white);
}

}  // namespace warpglass
