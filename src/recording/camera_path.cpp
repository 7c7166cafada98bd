#include "recording/camera_path.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "scenes/arrays/scene.hpp"
#include "state/parameter_lists.hpp"
#include "views/camera/plane_controller.hpp"

namespace warpglass {
namespace {

constexpr int path_digits = 9;
// A distance or a magnification, which moves by equal ratios.
constexpr std::size_t zoom_index = 2;

bool magnifies(const Engine& engine, const ParameterReport& report) {
    return report.pose.size() == 2 && engine.view_settings().has(keys::magnification.name) &&
           !report[keys::magnification].is_hidden;
}

}  // namespace

CameraPath::CameraPath(const std::string& text) {
    std::istringstream views(text);
    for (std::string view; std::getline(views, view, ';');)
        views_.push_back(parse_number_list(view).value_or(std::vector<double>{}));
    const auto fits = [&](const std::vector<double>& view) {
        return view.size() >= 2 && view.size() == views_.front().size();
    };
    if (views_.size() < 2 || !std::ranges::all_of(views_, fits))
        throw InputError("the camera path cannot be '" + text +
                         "': it needs two views or more, with as many numbers in each, as in 0,20;360,20");
}

std::string CameraPath::text() const {
    std::string text;
    for (const std::vector<double>& view : views_)
        text += (text.empty() ? "" : ";") + number_list_text(view, path_digits);
    return text;
}

void CameraPath::mark(const Engine& engine) {
    const ParameterReport report = engine.report();
    std::vector<double> view = report.pose;
    if (view.empty()) throw InputError("this scene has no camera");
    if (magnifies(engine, report))
        view.push_back(std::get<double>(
            report[keys::magnification].value.value_or(engine.view_settings().value(keys::magnification.name))));
    if (!views_.empty() && view.size() != views_.front().size())
        throw InputError("the marked views are those of another kind of camera: clear them first");
    // The camera turns the shorter way.
    if (!views_.empty() && report.pose.size() > 2)
        view[0] = views_.back()[0] + std::remainder(view[0] - views_.back()[0], 360);
    views_.push_back(std::move(view));
}

// A cubic through each pair of views, whose slope at a view is that from the one before to the one after.
std::vector<double> CameraPath::view_at(double share) const {
    const std::size_t last = views_.size() - 1;
    const double along = std::clamp(share, 0.0, 1.0) * static_cast<double>(last);
    const std::size_t from = std::min(static_cast<std::size_t>(along), last - 1);
    const double t = along - static_cast<double>(from);
    std::vector<double> view;
    for (std::size_t number = 0; number < views_.front().size(); ++number) {
        const bool is_ratio =
            number == zoom_index && std::ranges::all_of(views_, [](const auto& each) { return each[zoom_index] > 0; });
        const auto at = [&](std::size_t index) {
            return is_ratio ? std::log(views_[index][number]) : views_[index][number];
        };
        const auto slope = [&](std::size_t index) {
            return index == 0 || index == last ? 0 : (at(index + 1) - at(index - 1)) / 2;
        };
        const double value = std::lerp(at(from), at(from + 1), t * t * (3 - 2 * t)) +
                             t * (1 - t) * ((1 - t) * slope(from) - t * slope(from + 1));
        view.push_back(is_ratio ? std::exp(value) : value);
    }
    return view;
}

void CameraPath::place_camera(Engine& engine, double share) const {
    std::vector<double> view = view_at(share);
    std::vector<std::string> assignments;
    if (view.size() == zoom_index + 1 && magnifies(engine, engine.report())) {
        const Parameter& range = engine.view_settings().parameter(keys::magnification.name);
        assignments.push_back(range.key + "=" + to_text(std::clamp(view.back(), range.min, range.max)));
        view.pop_back();
    }
    assignments.push_back("camera=" + number_list_text(view, path_digits));
    // Only the selected array's camera is of that kind.
    if (const ArrayScene* arrays = engine.arrays(); arrays != nullptr && arrays->selected() != nullptr) {
        for (const std::string& assignment : assignments) {
            const ArraySetting setting = ArraySetting::parse(assignment);
            engine.arrays()->set(*arrays->selected(), setting.key, setting.text);
        }
    } else {
        engine.assign(assignments);
    }
}

}  // namespace warpglass
