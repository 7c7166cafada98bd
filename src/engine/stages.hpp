#pragma once

#include <array>
#include <string_view>

namespace warpglass {

enum class Stage { step, map, write, transfer, draw, swap };

inline constexpr std::array all_stages{Stage::step,     Stage::map,  Stage::write,
                                       Stage::transfer, Stage::draw, Stage::swap};

constexpr const char* name_of(Stage stage) {
    return std::array{"step", "map", "write", "transfer", "draw", "swap"}.at(static_cast<std::size_t>(stage));
}

// Milliseconds for each stage of a frame.
struct StageTimes {
    std::array<double, all_stages.size()> milliseconds{};

    double& operator[](Stage stage) { return milliseconds.at(static_cast<std::size_t>(stage)); }
    double operator[](Stage stage) const { return milliseconds.at(static_cast<std::size_t>(stage)); }
};

}  // namespace warpglass
