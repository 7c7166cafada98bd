#include "ui/array_panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "scenes/arrays/array_export.hpp"
#include "ui/file_dialogs.hpp"
#include "ui/fonts.hpp"
#include "ui/widgets.hpp"
#include "views/legend/ticks.hpp"

namespace warpglass::ui {
namespace {

std::string form_text(const ShownArray& array) {
    const ArrayView& data = array.source().array;
    const std::optional<Series>& series = array.source().series;
    return array.is_frozen ? "frozen"
           : series        ? count_text(series->count) + " numbers"
                           : fmt::format("{} {}", name_of(data.type), shape_text(data.lengths()));
}

// The name gives way to the remark at the right.
void draw_row_text(float left, const std::string& name, std::uint32_t ink, const std::string& remark,
                   std::uint32_t remark_ink) {
    const float right = ImGui::GetWindowPos().x + ImGui::GetWindowContentRegionMax().x;
    const float middle = (ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2;
    const FontScope small(Font::small);
    label_at({right, middle}, {1, 0.5F}, remark, packed(remark_ink), Font::small);
    ImGui::PushClipRect(ImGui::GetItemRectMin(), {right - ImGui::CalcTextSize(remark.c_str()).x - em(0.5F), FLT_MAX},
                        true);
    label_at({left, middle}, {0, 0.5F}, name, packed(ink));
    ImGui::PopClipRect();
}

}  // namespace

void ArrayPanel::defer(std::function<void(ArrayScene&)> action) {
    later_.add([this, action = std::move(action)] {
        app_.playback.wake();
        if (ArrayScene* scene = app_.arrays()) app_.host.attempt([&] { action(*scene); });
    });
}

void ArrayPanel::defer(const ShownArray& array, std::function<void(ArrayScene&, ShownArray&)> action) {
    defer([name = array.name(), action = std::move(action)](ArrayScene& scene) {
        const auto found = std::ranges::find(scene.shown_arrays(), name, &ShownArray::name);
        if (found != scene.shown_arrays().end()) action(scene, **found);
    });
}

void ArrayPanel::draw(ArrayScene& scene) {
    constexpr int max_rows = 8;
    if (scene.shown_arrays().size() > max_rows || !app_.engine()->setup().settings[array_keys::names].empty())
        draw_filter();
    std::vector<ShownArray*> listed;
    std::ranges::copy_if(scene.shown_arrays(), std::back_inserter(listed),
                         [&](const ShownArray* array) { return scene.is_listed(*array); });
    const float rows = rows_ > max_rows ? max_rows + 0.5F : static_cast<float>(std::max(rows_, 1));
    ImGui::BeginChild("names", {0, rows * ImGui::GetTextLineHeightWithSpacing()});
    rows_ = 0;
    draw_section(scene, "", std::move(listed));
    last_selected_ = scene.selected();
    ImGui::EndChild();
    draw_buttons(scene);
}

void ArrayPanel::draw_filter() {
    std::array<char, 128> letters{};
    app_.engine()->setup().settings[array_keys::names].copy(letters.data(), letters.size() - 1);
    note_letters(letters.data(), Font::regular);
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (ImGui::InputTextWithHint("##filter", "Filter by name", letters.data(), letters.size()))
        later_.add([this, text = std::string(letters.data())] { app_.set_parameter(array_keys::names, text); });
}

void ArrayPanel::draw_section(ArrayScene& scene, const std::string& section, std::vector<ShownArray*> arrays) {
    for (auto first = arrays.begin(); first != arrays.end();) {
        const std::string& name = (*first)->name();
        const std::size_t slash = name.find('/', section.size() + 1);
        std::string inner = slash == std::string::npos ? "" : name.substr(0, slash + 1);
        const auto end = std::stable_partition(first + 1, arrays.end(), [&](const ShownArray* other) {
            return !inner.empty() && other->name().starts_with(inner);
        });
        // A section of one name would only take a row, unless it has to be unfolded.
        if (end - first == 1 && !scene.is_folded(inner)) {
            draw_array_row(scene, **first, section.size());
        } else if (draw_section_row(scene, inner, section.size(), end - first)) {
            ImGui::Indent(em(0.8F));
            draw_section(scene, inner, {first, end});
            ImGui::Unindent(em(0.8F));
        }
        first = end;
    }
}

// Returns whether it is open.
bool ArrayPanel::draw_section_row(ArrayScene& scene, const std::string& section, std::size_t shown_from,
                                  std::size_t count) {
    ++rows_;
    const bool is_open = !scene.is_folded(section);
    const float left = ImGui::GetCursorScreenPos().x;
    ImGui::PushID(section.c_str());
    if (ImGui::Selectable("##section"))
        defer([section, is_open](ArrayScene& now) { now.set_folded(section, is_open); });
    ImGui::PopID();
    draw_fold_arrow({left + em(0.45F), (ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2}, is_open,
                    packed(colours::muted));
    draw_row_text(left + em(1.4F), section.substr(shown_from), colours::muted,
                  count_text(static_cast<std::int64_t>(count)), colours::muted);
    return is_open;
}

void ArrayPanel::draw_array_row(ArrayScene& scene, ShownArray& array, std::size_t shown_from) {
    ++rows_;
    const bool is_selected = &array == scene.selected();
    if (is_selected && &array != last_selected_ && !ImGui::IsRectVisible({1, 1})) ImGui::SetScrollHereY();
    if (!ImGui::IsRectVisible({1, ImGui::GetTextLineHeight()})) return ImGui::Dummy({1, ImGui::GetTextLineHeight()});
    ImGui::PushID(&array);
    bool is_shown = !array.is_hidden();
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    if (ImGui::Checkbox("##shown", &is_shown))
        defer(array,
              [is_shown](ArrayScene& now, ShownArray& own) { now.set(own, array_keys::hidden, to_text(!is_shown)); });
    ImGui::PopStyleVar();
    tooltip("Gives it a tile.");
    ImGui::SameLine();
    const float left = ImGui::GetCursorScreenPos().x;
    if (ImGui::Selectable("##name", is_selected)) defer(array, &ArrayScene::select);
    tooltip(array.name() + "\n" + form_text(array));
    const std::int64_t not_finite = array.view() != nullptr ? array.view()->layer().not_finite() : 0;
    draw_row_text(left, array.name().substr(shown_from), array.problem().empty() ? colours::text : colours::warning,
                  not_finite > 0 ? count_text(not_finite) + " not finite" : form_text(array),
                  not_finite > 0    ? colours::not_finite
                  : array.is_frozen ? colours::accent
                                    : colours::muted);
    ImGui::PopID();
}

void ArrayPanel::draw_buttons(ArrayScene& scene) {
    ShownArray& selected = *scene.selected();
    const ImVec2 third = third_of_line();
    if (ImGui::Button(scene.is_enlarged() ? "Show all" : "Enlarge", third)) defer(&ArrayScene::toggle_enlarged);
    ImGui::SameLine();
    if (ImGui::Button("Save...", third)) dialogs_.ask_to_save(export_formats(selected.kind()).front());
    tooltip("This array, as .npy.");
    if (!app_.program.is_attached() && !selected.is_frozen) return;
    ImGui::SameLine();
    if (ImGui::Button(selected.is_frozen ? "Unfreeze" : "Freeze", third)) selected.is_frozen = !selected.is_frozen;
    tooltip("Keeps this array as it is, while the program and the others go on.");
}

void draw_tile_marks(const AppController& app, Area scene_area) {
    const ArrayScene* scene = app.arrays();
    if (scene == nullptr) return;
    const Size picture = app.engine()->target().size();
    const auto on_screen = [&](float x, float y) {
        return ImVec2{scene_area.corner.x + x * scene_area.size.x / static_cast<float>(picture.width),
                      scene_area.corner.y + y * scene_area.size.y / static_cast<float>(picture.height)};
    };
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    if (const std::optional<Rect> area = scene->selected_area())
        list.AddRect(on_screen(area->left, area->top), on_screen(area->right, area->bottom),
                     packed(colours::accent, 0.45F));
    if (const std::optional<Rect> area = scene->pointed_area())
        list.AddRectFilled(on_screen(area->left, area->top), on_screen(area->right, area->bottom),
                           packed(colours::accent, 0.12F));
}

float draw_tile_scroll_bar(AppController& app, DeferredActions& later, Area area) {
    if (app.arrays() == nullptr) return 0;
    const TileGrid& grid = app.arrays()->tiles().grid();
    const int last = grid.rows() - grid.rows_in_view();
    if (last == 0) return 0;
    const float width = std::round(em(0.9F));
    ImGui::SetNextWindowPos({area.corner.x + area.size.x - width, area.corner.y});
    ImGui::SetNextWindowSize({width, area.size.y});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    ImGui::PushStyleVar(ImGuiStyleVar_GrabMinSize,
                        area.size.y * static_cast<float>(grid.rows_in_view()) / static_cast<float>(grid.rows()));
    ImGui::Begin("tile scroll bar", nullptr,
                 fixed_window | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoBringToFrontOnFocus);
    if (int row = grid.first_row();
        ImGui::VSliderInt("##row", {width, area.size.y}, &row, last, 0, "", ImGuiSliderFlags_NoInput)) {
        later.add([&app, row] {
            app.playback.wake();
            if (ArrayScene* scene = app.arrays()) app.host.attempt([&] { scene->scroll_to(row); });
        });
    }
    ImGui::End();
    ImGui::PopStyleVar(4);
    return width;
}

}  // namespace warpglass::ui
