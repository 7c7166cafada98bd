#include "web/tabs.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "core/bytes_text.hpp"
#include "web/limits.hpp"

namespace warpglass::web {
namespace {

using nlohmann::json;
using stream::seconds_now;

// The app may be busy for a long time, and input from then would be a surprise.
constexpr std::size_t max_queued_events = 16384;

std::string text_of(const json& message) {
    return message.dump(-1, ' ', false, json::error_handler_t::replace);
}

json list_of(PixelRect area) {
    return {area.left, area.top, area.width(), area.height()};
}

std::string state_message(const PageState& state) {
    return text_of(
        {{"type", "state"}, {"title", state.title}, {"cursor", state.cursor}, {"wants_text", state.wants_text}});
}

}  // namespace

std::optional<Tabs::Id> Tabs::open() {
    const std::lock_guard lock(mutex_);
    if (tabs_.size() == max_tabs) return std::nullopt;
    const Id id = ++counter_;
    Tab& tab = tabs_[id];
    tab.allowance = max_messages_per_second;
    tab.outbox = {{text_of({{"type", "hello"},
                            {"version", protocol_version},
                            {"max_message_bytes", max_message_bytes},
                            {"max_upload_bytes", max_upload_bytes}})},
                  {state_message(state_)}};
    tab.pictures = std::make_unique<stream::PictureStream>(
        gpu_jpeg, [this, id](const stream::EncodedFrame& frame) { send_frame(id, frame); });
    return id;
}

void Tabs::close(Id id, bool is_by_user) {
    // The tab outlives the lock, since its thread may be waiting for that.
    decltype(tabs_)::node_type closed;
    const std::lock_guard lock(mutex_);
    closed = tabs_.extract(id);
    closing_time_ = is_by_user ? std::optional(seconds_now()) : std::nullopt;
    release_keys(closed.mapped());
    has_new_display_ = true;
    changed_.notify_all();
}

void Tabs::receive(Id id, std::string_view text) {
    PageMessage message = parse_page_message(text);
    const std::lock_guard lock(mutex_);
    Tab& tab = tabs_.at(id);
    const double now = seconds_now(), silence = now - std::exchange(tab.last_heard, now);
    tab.allowance = std::min(tab.allowance + silence * max_messages_per_second, max_messages_per_second) - 1;
    if (tab.allowance < 0) throw InputError("it sent too many messages");

    if (auto* input = std::get_if<page::Input>(&message)) {
        take(tab, std::move(*input));
    } else if (const auto* resized = std::get_if<page::Resized>(&message)) {
        tab.display = *resized;
        tab.focus_order = ++counter_;
        has_new_display_ = true;
    } else if (const auto* confirmed = std::get_if<page::Confirmed>(&message)) {
        tab.pictures->confirm(confirmed->frame, confirmed->transfer_seconds);
    } else if (auto* clipboard = std::get_if<page::Clipboard>(&message)) {
        clipboard_ = std::move(clipboard->text);
    } else {
        release_keys(tab);
    }
    changed_.notify_all();
}

void Tabs::take(Tab& tab, page::Input input) {
    tab.allowance -= static_cast<double>(input.size() > 1 ? input.size() - 1 : 0);
    if (events_.size() > max_queued_events) return;
    for (InputEvent& event : input) {
        if (const auto* changed = std::get_if<input::ButtonChanged>(&event))
            tab.held_buttons[static_cast<std::size_t>(changed->button)] = changed->is_down;
        events_.push_back(std::move(event));
    }
}

// A tab that never gave input must not end another one's drag.
void Tabs::release_keys(Tab& tab) {
    for (const Button button : {Button::left, Button::right, Button::middle}) {
        if (tab.held_buttons[static_cast<std::size_t>(button)])
            events_.emplace_back(input::ButtonChanged{button, false});
    }
    tab.held_buttons.reset();
    const Tab* focused = leader();
    if (tab.focus_order == 0 || (focused != nullptr && focused->focus_order > tab.focus_order)) return;
    events_.emplace_back(input::Modifiers{});
    events_.emplace_back(input::PointerLeft{});
}

std::optional<Outgoing> Tabs::next_message(Id id) {
    const std::lock_guard lock(mutex_);
    std::deque<Outgoing>& outbox = tabs_.at(id).outbox;
    if (outbox.empty()) return std::nullopt;
    Outgoing message = std::move(outbox.front());
    outbox.pop_front();
    return message;
}

bool Tabs::has_message(Id id) {
    const std::lock_guard lock(mutex_);
    return !tabs_.at(id).outbox.empty();
}

bool Tabs::is_unresponsive(Id id) {
    constexpr std::size_t max_unsent = 1000;
    const std::lock_guard lock(mutex_);
    const Tab& tab = tabs_.at(id);
    return seconds_now() - tab.last_heard > max_silent_seconds || tab.pictures->is_stuck(max_silent_seconds) ||
           tab.outbox.size() > max_unsent;
}

void Tabs::send_figures() {
    const std::lock_guard lock(mutex_);
    for (auto& [id, tab] : tabs_) {
        const stream::StreamFigures figures = tab.pictures->take_figures();
        tab.outbox.push_back({text_of({{"type", "figures"},
                                       {"fps", figures.frames_per_second},
                                       {"delay_ms", 1000 * figures.delay},
                                       {"bytes_per_second", figures.bytes_per_second},
                                       {"encoder", gpu_jpeg.is_working() ? "nvJPEG" : "libjpeg-turbo"}})});
    }
}

void Tabs::send_frame(Id id, const stream::EncodedFrame& frame) {
    json header{{"type", "frame"},           {"id", frame.id},
                {"width", frame.size.width}, {"height", frame.size.height},
                {"cards", json::array()},    {"patches", json::array()}};
    for (const PixelRect card : frame.cards) header["cards"].push_back(list_of(card));
    std::string images;
    for (const stream::Patch& patch : frame.patches) {
        header["patches"].push_back({{"area", list_of(patch.area)},
                                     {"bytes", patch.image.size()},
                                     {"reduction", patch.reduction},
                                     {"spares_cards", patch.spares_cards}});
        images += patch.image;
    }
    const std::lock_guard lock(mutex_);
    const auto tab = tabs_.find(id);
    if (tab == tabs_.end()) return;
    tab->second.outbox.push_back({text_of(header)});
    tab->second.outbox.push_back({std::move(images), true});
    wake_network_();
}

void Tabs::open_upload(const std::filesystem::path& path) {
    const std::lock_guard lock(mutex_);
    events_.emplace_back(input::FileDropped{path});
    changed_.notify_all();
}

std::optional<std::filesystem::path> Tabs::download(std::size_t id) {
    const std::lock_guard lock(mutex_);
    return id < downloads_.size() ? std::optional(downloads_[id]) : std::nullopt;
}

void Tabs::take_events(std::deque<InputEvent>& events, double wait_seconds, bool until_ready) {
    std::unique_lock lock(mutex_);
    const double end = seconds_now() + wait_seconds;
    while (events_.empty() && !has_new_display_) {
        const double left = (until_ready ? std::min(end, ready_time()) : end) - seconds_now();
        if (left <= 0) break;
        changed_.wait_for(lock, std::chrono::duration<double>(left));
    }
    has_new_display_ = false;
    const auto is_motion = [](const InputEvent& event) {
        return std::holds_alternative<input::PointerMoved>(event) || std::holds_alternative<input::Scrolled>(event);
    };
    if (!std::ranges::all_of(events_, is_motion)) {
        for (auto& [id, tab] : tabs_) tab.pictures->hurry();
    }
    std::ranges::move(events_, std::back_inserter(events));
    events_.clear();
}

Tabs::Tab* Tabs::leader() {
    Tab* found = nullptr;
    for (auto& [id, tab] : tabs_) {
        if (tab.display.size.area() > 0 && (found == nullptr || tab.focus_order > found->focus_order)) found = &tab;
    }
    return found;
}

page::Resized Tabs::display() {
    const std::lock_guard lock(mutex_);
    const Tab* tab = leader();
    return tab != nullptr ? tab->display : page::Resized{};
}

bool Tabs::is_empty() {
    const std::lock_guard lock(mutex_);
    return tabs_.empty();
}

bool Tabs::are_closed() {
    const std::lock_guard lock(mutex_);
    return tabs_.empty() && closing_time_ && seconds_now() - *closing_time_ > reload_seconds;
}

void Tabs::forget_closing() {
    const std::lock_guard lock(mutex_);
    closing_time_.reset();
}

double Tabs::ready_time() {
    double time = INFINITY;
    for (auto& [id, tab] : tabs_) {
        if (tab.display.size.area() > 0) time = std::min(time, tab.pictures->ready_time());
    }
    return time;
}

bool Tabs::wants_picture() {
    const std::lock_guard lock(mutex_);
    return ready_time() <= seconds_now();
}

// Tabs share each picture, so a second tab does not double the read-backs.
void Tabs::note_capture() {
    const std::lock_guard lock(mutex_);
    for (auto& [id, tab] : tabs_) tab.pictures->note_capture(seconds_now());
}

void Tabs::offer(const std::shared_ptr<const stream::Picture>& picture) {
    const std::lock_guard lock(mutex_);
    for (auto& [id, tab] : tabs_) {
        if (tab.display.size.area() > 0) tab.pictures->offer(picture);
    }
}

void Tabs::broadcast(const std::string& text) {
    for (auto& [id, tab] : tabs_) tab.outbox.push_back({text});
    wake_network_();
}

void Tabs::set_state(const PageState& state) {
    const std::lock_guard lock(mutex_);
    if (std::exchange(state_, state) != state) broadcast(state_message(state));
}

std::string Tabs::clipboard() {
    const std::lock_guard lock(mutex_);
    return clipboard_;
}

void Tabs::set_clipboard(const std::string& text) {
    const std::lock_guard lock(mutex_);
    clipboard_ = text;
    if (Tab* tab = leader()) tab->outbox.push_back({text_of({{"type", "clipboard"}, {"text", text}})});
    wake_network_();
}

void Tabs::offer_download(const std::filesystem::path& path) {
    std::error_code error;
    const std::uintmax_t bytes = std::filesystem::file_size(path, error);
    if (error) return;
    const std::lock_guard lock(mutex_);
    downloads_.push_back(std::filesystem::absolute(path));
    broadcast(text_of({{"type", "download"},
                       {"id", downloads_.size() - 1},
                       {"name", path.filename().string()},
                       {"size", bytes_text(bytes)}}));
}

void Tabs::say_goodbye() {
    const std::lock_guard lock(mutex_);
    broadcast(text_of({{"type", "goodbye"}}));
}

}  // namespace warpglass::web
