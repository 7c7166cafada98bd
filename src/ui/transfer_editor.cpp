#include "ui/transfer_editor.hpp"

#include <algorithm>
#include <cmath>

#include "ui/theme.hpp"

namespace warpglass::ui {
namespace {

using Point = volume::Transfer::Point;

ImU32 colour_of(const Point& point, float alpha = 1) {
    return ImGui::ColorConvertFloat4ToU32({point.colour[0], point.colour[1], point.colour[2], alpha});
}

}  // namespace

// Height is the root of opacity, which leaves room for the faint ones.
struct TransferEditor::Graph {
    ImVec2 low, high;  // the corners at position and opacity 0, and at 1

    ImVec2 place(const Point& point) const {
        return {std::lerp(low.x, high.x, point.position), std::lerp(low.y, high.y, std::sqrt(point.opacity))};
    }
    float position(ImVec2 at) const { return std::clamp((at.x - low.x) / (high.x - low.x), 0.0F, 1.0F); }
    float opacity(ImVec2 at) const {
        const float height = std::clamp((at.y - low.y) / (high.y - low.y), 0.0F, 1.0F);
        return height * height;
    }
};

std::optional<std::string> TransferEditor::draw(const std::string& text) {
    if (text != text_) {
        transfer_ = volume::Transfer::parse(text);
        text_ = text;
        selected_ = std::min(selected_, transfer_.points.size() - 1);
    }
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{std::max(ImGui::GetContentRegionAvail().x, em(4)), em(7)};
    ImGui::InvisibleButton("##graph", size, ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight);
    ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, packed(colours::well),
                                              ImGui::GetStyle().FrameRounding);
    const Graph graph{{corner.x + em(0.6F), corner.y + size.y - em(1.6F)},
                      {corner.x + size.x - em(0.6F), corner.y + em(0.6F)}};
    const bool moved = handle_pointer(graph);
    paint(graph);
    if (!edit_selected() && !moved) return std::nullopt;
    text_ = transfer_.text();
    return text_;
}

bool TransferEditor::handle_pointer(const Graph& graph) {
    std::vector<Point>& points = transfer_.points;
    const ImVec2 mouse = ImGui::GetIO().MousePos;
    if (ImGui::IsItemActivated()) {
        const auto distance = [&](const Point& point) {
            return std::hypot(graph.place(point).x - mouse.x, graph.place(point).y - mouse.y);
        };
        auto point = std::ranges::min_element(points, {}, distance);
        const bool hit = distance(*point) < em(0.7F);
        const bool removes = ImGui::IsMouseDown(ImGuiMouseButton_Right) && hit && points.size() > 1;
        const bool adds =
            ImGui::IsMouseDown(ImGuiMouseButton_Left) && !hit && points.size() < volume::Transfer::max_points;
        if (removes) point = points.erase(point);
        if (adds) {
            Point added = transfer_.at(graph.position(mouse));
            added.opacity = graph.opacity(mouse);
            point = points.insert(std::ranges::upper_bound(points, added.position, {}, &Point::position), added);
        }
        selected_ = std::min<std::size_t>(point - points.begin(), points.size() - 1);
        return removes || adds;
    }
    if (!ImGui::IsItemActive() || !ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2)) return false;
    // A point stays between its neighbours.
    Point& point = points[selected_];
    const float position = std::clamp(graph.position(mouse), selected_ > 0 ? points[selected_ - 1].position : 0,
                                      selected_ + 1 < points.size() ? points[selected_ + 1].position : 1);
    if (position == point.position && graph.opacity(mouse) == point.opacity) return false;
    point.position = position;
    point.opacity = graph.opacity(mouse);
    return true;
}

void TransferEditor::paint(const Graph& graph) const {
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const float width = graph.high.x - graph.low.x;
    for (int column = 0; column <= static_cast<int>(width); ++column) {
        const Point point = transfer_.at(static_cast<float>(column) / width);
        const ImVec2 top = graph.place(point);
        canvas.AddRectFilled(top, {top.x + 1, graph.low.y}, colour_of(point, 0.45F));
        canvas.AddRectFilled({top.x, graph.low.y + em(0.5F)}, {top.x + 1, graph.low.y + em(1.2F)}, colour_of(point));
        if (column % 2 == 0) canvas.PathLineTo(top);
    }
    canvas.PathStroke(packed(colours::text, 0.8F), 0, em(0.09F));
    for (std::size_t index = 0; index < transfer_.points.size(); ++index) {
        const Point& point = transfer_.points[index];
        const bool selected = index == selected_;
        canvas.AddCircleFilled(graph.place(point), em(selected ? 0.45F : 0.36F),
                               packed(selected ? colours::accent : colours::text));
        canvas.AddCircleFilled(graph.place(point), em(0.28F), colour_of(point));
    }
}

bool TransferEditor::edit_selected() {
    const bool edited = ImGui::ColorEdit3("##colour", transfer_.points[selected_].colour.data(),
                                          ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoOptions);
    for (float& channel : transfer_.points[selected_].colour) channel = std::clamp(channel, 0.0F, 1.0F);
    ImGui::SameLine();
    text("Right-click removes", colours::muted, Font::small);
    return edited;
}

}  // namespace warpglass::ui
