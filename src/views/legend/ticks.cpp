#include "views/legend/ticks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warpglass {
namespace {

int decade_of(double value) {
    return static_cast<int>(std::floor(std::log10(std::abs(value)) + 1e-12));
}

std::string with_true_minus(std::string text) {
    for (std::size_t at = text.find('-'); at != text.npos; at = text.find('-', at)) text.replace(at, 1, "−");
    return text;
}

Ticks linear_ticks(double low, double high, bool counts, int max_labels) {
    // Steps of 1, 2 and 5 are at most 2.5 times apart.
    const double least_step = (high - low) / std::max(max_labels - 1, 1);
    double step = round_down_to_125(least_step);
    // One label alone would give no scale.
    if (const double wider = round_down_to_125(step * 2.6);
        step < least_step * (1 - 1e-9) && std::floor(high / wider) > std::ceil(low / wider))
        step = wider;
    if (counts) step = std::max(step, 1.0);
    const double size = std::max(std::abs(low), std::abs(high));
    if (!(step > size * 1e-15)) return {{{low, label_text(low, 7)}}, {}};

    Ticks result;
    double offset = 0;
    if (!counts && decade_of(size) - decade_of(step) > 5) {
        const double grain = std::pow(10, decade_of(high - low) + 1);
        offset = std::trunc((std::abs(low) < std::abs(high) ? low : high) / grain) * grain;
        result.offset = fmt::format("{}{}", offset > 0 ? "+" : "", label_text(offset, 15));
    }
    const double largest = size - std::abs(offset);
    const bool is_plain = counts || (largest < 1e6 && step >= 1e-4 * (1 - 1e-9));
    const auto last = static_cast<std::int64_t>(std::floor((high - offset) / step + 1e-6));
    for (auto index = static_cast<std::int64_t>(std::ceil((low - offset) / step - 1e-6)); index <= last; ++index) {
        const double value = static_cast<double>(index) * step;
        const std::string plain = with_true_minus(fmt::format("{:.{}f}", value, std::clamp(-decade_of(step), 0, 9)));
        result.ticks.push_back({value + offset, !is_plain                  ? label_text(value, 7)
                                                : counts && largest >= 1e5 ? count_text(std::llround(value))
                                                                           : plain});
    }
    return result;
}

Ticks logarithmic_ticks(double low, double high, int max_labels) {
    const double decades = std::log10(high) - std::log10(low);
    const int every = std::max(1, static_cast<int>(std::ceil(decades / std::max(max_labels - 1, 1))));
    Ticks result;
    for (int decade = decade_of(low); decade <= decade_of(high); ++decade) {
        for (int digit = 1; digit < (every == 1 ? 10 : 2); ++digit) {
            const double value = digit * std::pow(10, decade);
            if (value < low * (1 - 1e-9) || value > high * (1 + 1e-9)) continue;
            const bool is_labelled =
                digit == 1 ? decade % every == 0 : (digit == 2 || digit == 5) && decades * 3.4 < max_labels;
            if (is_labelled || every <= 4) result.ticks.push_back({value, is_labelled ? label_text(value) : ""});
        }
    }
    return result;
}

}  // namespace

double AxisScale::place(double value) const {
    if (!is_logarithmic) return (value - range.low) / range.width();
    return (std::log(value) - std::log(range.low)) / (std::log(range.high) - std::log(range.low));
}

double AxisScale::value_at(double place) const {
    if (!is_logarithmic) return std::lerp(range.low, range.high, place);
    return std::exp(std::lerp(std::log(range.low), std::log(range.high), place));
}

Ticks ticks_for(const AxisScale& axis, int max_labels) {
    const auto [low, high] = std::minmax(axis.range.low, axis.range.high);
    if (!(high - low > 1e-305) || !std::isfinite(high - low)) return {};
    if (axis.is_logarithmic && low > 0 && high > 10 * low) return logarithmic_ticks(low, high, max_labels);
    return linear_ticks(low, high, axis.counts, max_labels);
}

double round_down_to_125(double value) {
    const double power = std::pow(10, decade_of(value)), digit = value / power * (1 + 1e-12);
    return power * (digit >= 5 ? 5 : digit >= 2 ? 2 : 1);
}

std::string label_text(double value, int digits) {
    const bool is_plain = std::abs(value) >= 1e-3 && std::abs(value) < 1e5;
    if (value == 0 || !std::isfinite(value)) return with_true_minus(fmt::format("{}", value + 0.0));
    if (is_plain) return with_true_minus(fmt::format("{:.{}g}", value, std::max(digits, decade_of(value) + 2)));
    const std::string text = fmt::format("{:.{}e}", value, digits - 1);
    const std::size_t exponent = text.find('e');
    return with_true_minus(fmt::format("{}e{}", text.substr(0, text.find_last_not_of(".0", exponent - 1) + 1),
                                       std::stoi(text.substr(exponent + 1))));
}

std::string count_text(std::int64_t count) {
    std::string digits = std::to_string(count);
    for (std::ptrdiff_t at = std::ssize(digits) - 3; at > (count < 0 ? 1 : 0); at -= 3) digits.insert(at, 1, ',');
    return digits;
}

}  // namespace warpglass
