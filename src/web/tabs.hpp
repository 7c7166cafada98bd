#pragma once

#include <bitset>
#include <deque>
#include <filesystem>
#include <map>

#include "stream/picture_stream.hpp"
#include "web/page_message.hpp"

namespace warpglass::web {

struct Outgoing {
    std::string bytes;
    bool is_binary = false;
};

// What the app shows in the page around its picture.
struct PageState {
    std::string title;
    std::string cursor;  // by its name in CSS
    bool wants_text = false;

    bool operator==(const PageState&) const = default;
};

// The open tabs, between the network's thread and the app's. All see the same picture and all give input. The one that
// last had the focus sets the size.
class Tabs {
public:
    using Id = std::uint64_t;

    // Any thread may call it, to say that next_message() has something.
    explicit Tabs(std::function<void()> wake_network) : wake_network_(std::move(wake_network)) {}

    // For the network's thread.
    std::optional<Id> open();  // nothing if there are too many
    // By the user, or else the connection was lost.
    void close(Id id, bool is_by_user);
    // Throws InputError for nonsense, or a flood.
    void receive(Id id, std::string_view text);
    std::optional<Outgoing> next_message(Id id);
    bool has_message(Id id);
    bool is_unresponsive(Id id);
    // Once a second. It also tells each page that its connection is alive.
    void send_figures();
    void open_upload(const std::filesystem::path& path);
    std::optional<std::filesystem::path> download(std::size_t id);

    // For the app's thread.
    // If there are none, waits up to this long for events, or until a picture is wanted if that is to end the wait.
    void take_events(std::deque<InputEvent>& events, double wait_seconds, bool until_ready);
    page::Resized display();  // 0x0 while no tab is visible
    bool is_empty();
    // The user has closed the last tab, and the time for a reload has passed.
    bool are_closed();
    void forget_closing();
    bool wants_picture();
    void note_capture();
    void offer(const std::shared_ptr<const stream::Picture>& picture);
    void set_state(const PageState& state);
    std::string clipboard();
    void set_clipboard(const std::string& text);
    void offer_download(const std::filesystem::path& path);
    void say_goodbye();

    stream::GpuJpeg gpu_jpeg;

private:
    struct Tab {
        std::deque<Outgoing> outbox;
        page::Resized display;
        std::uint64_t focus_order = 0;
        std::bitset<3> held_buttons;
        double last_heard = stream::seconds_now();
        double allowance = 0;  // of messages
        std::unique_ptr<stream::PictureStream> pictures;
    };

    void take(Tab& tab, page::Input input);
    void release_keys(Tab& tab);
    void send_frame(Id id, const stream::EncodedFrame& frame);
    void broadcast(const std::string& text);
    double ready_time();
    Tab* leader();

    std::function<void()> wake_network_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::uint64_t counter_ = 0;
    std::deque<InputEvent> events_;
    bool has_new_display_ = false;
    std::optional<double> closing_time_;
    PageState state_;
    std::string clipboard_;
    std::vector<std::filesystem::path> downloads_;
    std::map<Id, Tab> tabs_;  // last, because their threads use the rest
};

}  // namespace warpglass::web
