#include "show/controls.hpp"

#include <stdexcept>

#include "show/request.hpp"

namespace warpglass::client {
namespace {

using protocol::ControlKind;

double within(const protocol::Control& control, double value) {
    return std::clamp(control.kind == ControlKind::slider ? value : std::round(value), control.min, control.max);
}

bool is_range(double min, double max) {
    return is_finite(min) && is_finite(max) && min <= max;
}

void require_range(std::string_view name, double initial, double min, double max) {
    if (is_range(min, max) && initial >= min && initial <= max) return;
    char range[100];
    std::snprintf(range, sizeof range, "cannot start at %g and run from %g to %g", initial, min, max);
    throw std::invalid_argument("slider '" + std::string(name) + "' " + range +
                                ": give a finite range that holds the initial value");
}

}  // namespace

std::optional<double> Controls::read(std::string_view name, ControlKind kind, double initial, double min, double max) {
    auto entry = std::ranges::find(entries_, name, [](const Entry& known) { return known.control.name.view(); });
    const bool is_new = entry == entries_.end();
    const bool keeps_value = !is_new && entry->control.kind == kind;
    if (!keeps_value) require_range(name, initial, min, max);
    // A range that follows the program's data may turn empty or NaN, and then the last one stays.
    if (!is_range(min, max)) return entry->control.value;
    if (min == max) return min;  // as for an index into one element
    if (is_new) {
        require_name(name);
        if (entries_.size() == protocol::max_controls) return std::nullopt;
        entries_.push_back({{.index = static_cast<std::uint32_t>(entries_.size()), .name = name}});
        entry = entries_.end() - 1;
    }
    protocol::Control& control = entry->control;
    if (!keeps_value || control.min != min || control.max != max) {
        control = {control.index, kind, keeps_value ? control.value : initial, min, max, control.name};
        if (kind != ControlKind::button) control.value = within(control, control.value);
        entry->revision = ++revision_;
    }
    if (kind != ControlKind::button || control.value == 0) return control.value;
    control.value -= 1;
    return 1;
}

void Controls::apply(const protocol::SetControl& message) {
    if (message.index >= entries_.size() || !is_finite(message.value)) return;
    protocol::Control& control = entries_[message.index].control;
    control.value = control.kind == ControlKind::button ? control.value + 1 : within(control, message.value);
}

std::uint64_t Controls::send_changes(Connection& viewer, std::uint64_t since) const {
    for (const Entry& entry : entries_) {
        if (entry.revision <= since) continue;
        protocol::Control control = entry.control;
        if (control.kind == ControlKind::button) control.value = 0;
        viewer.send(control);
    }
    return revision_;
}

}  // namespace warpglass::client
