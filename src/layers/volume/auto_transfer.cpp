#include "layers/volume/auto_transfer.hpp"

#include <algorithm>

namespace warpglass::volume {
namespace {

// As shares of the window.
constexpr float usual_clear = 0.06F;
constexpr float least_clear = 0.01F;

// Where the mean lies between the ends of the usual values, with the outliers left out.
double place_of_mean(const ValueSummary& summary) {
    const Interval usual = summary.usual;
    if (usual.width() == 0) return usual.high < 0 ? 1 : 0;
    const auto below = static_cast<double>(summary.below_usual), above = static_cast<double>(summary.above_usual);
    const double sum = summary.sum - below * summary.extremes.low - above * summary.extremes.high;
    const double place = (sum / (static_cast<double>(summary.finite) - below - above) - usual.low) / usual.width();
    // Outliers of several values, or vast ones, spoil that estimate.
    return place >= 0 && place <= 1 ? place : 0;
}

// From the edge of the background at 0 to the end of the window at 1.
// A narrower clear part means that the values above it are rare, so they can be more opaque without hiding each other.
float opacity_at_distance(float distance, float clear) {
    const float narrowing = usual_clear / std::clamp(clear, least_clear, usual_clear);
    const float slope = std::min(0.04F * narrowing * narrowing, 1.0F);
    return distance * mix(distance * distance, 1.0F, slope);
}

// Three times a mean that is very near the background still covers the background's noise.
float clear_share(double mean) {
    const auto place = static_cast<float>(mean);
    return std::clamp(std::max(place, std::min(3 * place, usual_clear)), least_clear, 0.55F);
}

Transfer::Point point_of(float position, Vec3 colour, float opacity) {
    return {std::clamp(position, 0.0F, 1.0F), {colour.x, colour.y, colour.z}, opacity};
}

// Dark at zero, like the backdrop, and brighter both ways: warm above and cold below.
Transfer around_zero(float zero) {
    constexpr Vec3 middle{0.11F, 0.11F, 0.14F};
    constexpr Vec3 cold[]{
        {0.13F, 0.22F, 0.45F}, {0.15F, 0.4F, 0.82F}, {0.25F, 0.62F, 0.96F}, {0.5F, 0.82F, 1}, {0.85F, 0.97F, 1}};
    constexpr Vec3 warm[]{
        {0.45F, 0.15F, 0.16F}, {0.8F, 0.25F, 0.15F}, {0.97F, 0.5F, 0.17F}, {1, 0.75F, 0.33F}, {1, 0.96F, 0.72F}};
    constexpr float opacities[]{0, 0.025F, 0.2F, 0.6F, 1};
    Transfer transfer{{point_of(zero, middle, 0)}};
    for (int i = 0; i < 5; ++i) {
        const float distance = static_cast<float>(i + 1) / 5;
        transfer.points.insert(transfer.points.begin(), point_of(zero * (1 - distance), cold[i], opacities[i]));
        transfer.points.push_back(point_of(mix(zero, 1.0F, distance), warm[i], opacities[i]));
    }
    return transfer;
}

}  // namespace

void AutoTransfer::follow(const ValueSummary& summary, const AxisScale& window, bool centres_on_zero, bool is_scan) {
    if (summary.finite == 0) return;
    const Interval usual = summary.usual;
    const double mean = place_of_mean(summary), zero_place = usual.width() > 0 ? -usual.low / usual.width() : 0;
    const double window_zero = window.is_logarithmic ? 0 : window.place(0);
    const auto slack = [&](Background kind) { return background == kind ? 0.08 : 0; };
    const double shorter_side = std::min(zero_place, 1 - zero_place);
    const bool is_signed = !is_scan && shorter_side > 0.2 - slack(Background::zero) &&
                           std::abs(mean - zero_place) < 0.2 * shorter_side + slack(Background::zero);
    const Background before = background;
    background = !window.is_logarithmic && mean > 0.75 - slack(Background::high) ? Background::high : Background::low;
    if ((is_signed || centres_on_zero) && window_zero > 0 && window_zero < 1) background = Background::zero;
    zero = background == Background::zero ? static_cast<float>(window_zero) : 0.5F;

    const float wanted = window.is_logarithmic ? 0.4F : clear_share(background == Background::high ? 1 - mean : mean);
    const float tolerance = std::min(wanted / 4, 0.04F);
    clear = clear == 0 || background != before ? wanted : std::clamp(clear, wanted - tolerance, wanted + tolerance);
}

Transfer AutoTransfer::transfer(ColourMap map) const {
    if (background == Background::zero) return around_zero(zero);
    constexpr int clear_points = 3, visible_points = 8;
    Transfer transfer;
    const auto add = [&](float from_background, float opacity) {
        const float position = background == Background::high ? 1 - from_background : from_background;
        transfer.points.push_back(point_of(position, map_colour(map, from_background), opacity));
    };
    for (int i = 0; i < clear_points; ++i) {
        if (i == 0 || clear > 0.2F) add(clear * static_cast<float>(i) / clear_points, 0);
    }
    for (int i = 0; i <= visible_points; ++i) {
        const float distance = static_cast<float>(i) / visible_points;
        add(mix(clear, 1.0F, distance), opacity_at_distance(distance, clear));
    }
    if (background == Background::high) std::ranges::reverse(transfer.points);
    return transfer;
}

double AutoTransfer::surface_place() const {
    if (background == Background::zero) return mix(zero, 1.0F, 0.4F);
    const double from_background = mix(clear, 1.0F, 0.3F);
    return background == Background::high ? 1 - from_background : from_background;
}

}  // namespace warpglass::volume
