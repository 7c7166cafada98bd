#include "ui/program_panel.hpp"

#include <fmt/format.h>

#include "core/bytes_text.hpp"
#include "ui/file_dialogs.hpp"
#include "ui/widgets.hpp"
#include "views/legend/ticks.hpp"

namespace warpglass::ui {
namespace {

std::string state_text(const Feed& feed) {
    switch (feed.state()) {
        case Feed::State::attached: return feed.figures().is_held ? "paused" : "running";
        case Feed::State::ended: return "ended";
        case Feed::State::lost: return "crashed or killed";
        default: return "detached";
    }
}

}  // namespace

void ProgramPanel::draw(bool is_compact) {
    const Feed& feed = app_.program.source()->feed();
    text(feed.program().name, colours::text, Font::bold);
    tooltip(fmt::format("Process {}", feed.program().pid));
    ImGui::SameLine();
    text_at_right(state_text(feed), app_.program.is_attached() ? colours::accent : colours::warning);
    if (feed.state() != Feed::State::ended && !feed.problem().empty())
        wrapped(feed.problem(), colours::warning, Font::small);
    if (feed.state() == Feed::State::replaced && ImGui::Button("Attach again")) later_.add([this] { app_.reset(); });
    if (!app_.program.is_attached()) return;

    if (!is_compact) draw_figures(feed);
    const ImVec2 half{(ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2, 0};
    const ImVec2 button = is_compact ? half : third_of_line();
    const std::string held = feed.figures().has_sync ? "the program at its sync()"
                                                     : "the pictures. To hold the program too, call sync() in its loop";
    if (ImGui::Button(app_.playback.paused ? "Resume" : "Pause", button)) app_.playback.paused = !app_.playback.paused;
    tooltip("Pause holds " + held + ".");
    ImGui::SameLine();
    if (ImGui::Button("Step", button)) app_.playback.step_once();
    if (!is_compact) {
        ImGui::SameLine();
        if (ImGui::Button("Detach", button)) later_.add([this] { app_.detach(); });
        tooltip("The program goes on, and gets its memory back.");
    }
    for (std::size_t index = 0; index < feed.controls().size(); ++index) draw_control(index, feed.controls()[index]);
}

void ProgramPanel::draw_figures(const Feed& feed) {
    const FeedFigures& figures = feed.figures();
    const float left = ImGui::GetCursorPosX(), width = ImGui::GetContentRegionAvail().x;
    const auto figure = [&](int column, const char* label, const std::string& value, const char* meaning) {
        if (column > 0) ImGui::SameLine(left + width / 2);
        text(label, colours::muted, Font::small);
        ImGui::SameLine(0, em(0.3F));
        text(value, colours::text, Font::small);
        tooltip(meaning);
    };
    const double rate = figures.calls_per_second;
    figure(0, "Calls", (rate < 10 ? fmt::format("{:.1f}", rate) : count_text(std::llround(rate))) + " /s",
           "Of show, for the name that has the most.");
    figure(1, "Watching costs", fmt::format("{:.1f}%", 100 * figures.cost),
           "An estimate of the share of the program's time that copies and frames take.");
    figure(0, "Delay", fmt::format("{:.0f} ms", 1000 * figures.latency), "From a call to its pixels.");
    figure(1, "Copies hold", bytes_text(figures.device_bytes + figures.host_bytes),
           "The program gets this memory back when the viewer leaves.");
}

void ProgramPanel::draw_control(std::size_t index, const FeedControl& control) {
    using protocol::ControlKind;
    const Parameter::Kind kind = control.kind == ControlKind::slider         ? Parameter::Kind::real
                                 : control.kind == ControlKind::whole_slider ? Parameter::Kind::integer
                                                                             : Parameter::Kind::toggle;
    const Parameter parameter{
        .key = fmt::format("control {}", index),
        .label = control.name,
        .kind = kind,
        .initial = {},
        .min = control.min,
        .max = control.max,
        .logarithmic = kind == Parameter::Kind::real && control.min > 0 && control.max >= 100 * control.min,
        .help = {}};
    std::optional<std::string> edited;
    if (control.kind == ControlKind::button) {
        if (ImGui::Button(("##" + parameter.key).c_str(), {-FLT_MIN, 0})) edited = "true";
        const ImVec2 first = ImGui::GetItemRectMin(), last = ImGui::GetItemRectMax();
        label_at({(first.x + last.x) / 2, (first.y + last.y) / 2}, {0.5F, 0.5F}, control.name, packed(colours::text));
    } else {
        edited = editor_.draw_row(parameter, kind == Parameter::Kind::real ? Value(control.value)
                                             : kind == Parameter::Kind::integer
                                                 ? Value(std::int64_t{std::llround(control.value)})
                                                 : Value(control.value != 0));
        tooltip(control.name);
    }
    if (!edited) return;
    later_.add([this, index, parameter, text = *edited] {
        if (app_.program.source() == nullptr) return;
        app_.host.attempt([&] {
            const Value value = parameter.parse(text);
            app_.program.source()->feed().set_control(index, to_number(value).value_or(value == Value(true) ? 1 : 0));
        });
    });
}

void ProgramChooser::open(std::vector<std::string> assignments) {
    is_open_ = true;
    assignments_ = std::move(assignments);
    since_listing_.reset();
}

void ProgramChooser::draw(AppController& app, Area scene_area) {
    constexpr double between_listings_ms = 1000;
    if (!begin_dialog("Attach to a program", is_open_, em(28), scene_area)) return;
    if (!since_listing_ || since_listing_->milliseconds() > between_listings_ms) {
        since_listing_.emplace();
        app.host.attempt([&] { programs_ = running_programs(); });
    }
    if (programs_.empty()) wrapped("A program of yours appears here after its first call of show.", colours::muted);
    for (const RunningProgram& program : programs_) {
        if (!plain_item(fmt::format("{}  (process {})", program.name, program.pid))) continue;
        app.files.open({.assignments = assignments_, .program = program.pid});
        is_open_ = false;
    }
    ImGui::End();
}

}  // namespace warpglass::ui
