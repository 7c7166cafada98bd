#pragma once

#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>
#include <unordered_map>

#include "show/channel.hpp"
#include "show/controls.hpp"
#include "show/program_folder.hpp"
#include "show/viewer_process.hpp"

namespace warpglass::client {

// The program's end. warpglass/show.h gives the contract of each call, and bad input throws std::invalid_argument.
// The program's threads queue copies (client.cpp). A thread of its own talks to the viewer, notices finished copies
// and frees memory (client_thread.cpp). One mutex guards it all, and that thread does nothing slow while it holds it.
class Client {
public:
    // A viewer that is silent for this long is taken to be stopped.
    explicit Client(const Settings& settings, double stall_seconds = 5);
    ~Client() { stop(); }
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;

    void start(const Settings& settings);
    warpglass_status show(const Request& request);
    warpglass_status wants(std::string_view name, bool is_number);
    std::size_t unfinished(std::string_view name);
    double control(std::string_view name, protocol::ControlKind kind, double initial, double min, double max);
    warpglass_status sync(double seconds);
    warpglass_status wait(double seconds);
    // Returns the cause of a failure, or nothing.
    std::string screenshot(const std::string& path, int width, int height);
    warpglass_figures figures();
    void finish();

private:
    using Lock = std::unique_lock<std::mutex>;
    enum class Need { none, at_pace, now };
    enum class Warning { viewer, copy, screenshot, waiting };

    struct Viewer {
        Connection connection;
        bool has_greeted = false;
        protocol::GpuId gpu{};
        bool is_for_screenshots = false;  // it gets only the arrays that must be shown
        bool is_stalled = false;
        bool has_left = false;
        double last_heard = 0;
        std::size_t names_sent = 0;
        protocol::Heartbeat heartbeat{};
    };
    struct Child {
        ViewerProcess process;
        double awaited_until;  // 0 once it has attached
    };

    // client.cpp
    Channel& channel_named(std::string_view name);
    Need need_of(Channel& channel, bool is_number);
    void skip(Channel& channel);
    warpglass_status copy(Channel& channel, const Request& request, bool must, Lock& lock);
    void open_viewer(ViewerKind kind);
    std::string take_screenshot(protocol::Screenshot request, Lock& lock);
    bool is_starting(bool for_screenshots = false) const;
    bool is_watched() const { return viewer_ && !viewer_->is_for_screenshots && !viewer_->is_stalled; }
    bool has_sent(std::uint64_t last_id) const;
    template <class Condition>
    bool wait_until(Lock& lock, double seconds, Condition condition);
    void warn(Warning warning, const std::string& text);
    void wake() const;
    void stop();

    // client_thread.cpp
    void run();
    void sleep(Lock& lock, double seconds);
    void greet();
    void listen_to_viewer();
    void handle(std::string_view message);
    void detach(bool is_replaced);
    void restart_frames();
    void watch_children();
    void send_names();
    void send_all();
    void send_status();
    void free_retired(Lock& lock);
    void rescue_stranded(Lock& lock);
    HeldBytes held_bytes() const;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::thread thread_;
    Descriptor wake_;
    bool is_stopping_ = false;
    bool is_polling_copies_ = false;
    std::set<Warning> warnings_given_;

    std::optional<Listener> listener_;
    std::optional<Viewer> viewer_, candidate_;
    std::vector<Child> children_;
    std::vector<std::string> command_{"warpglass"};
    std::string viewer_failure_;
    std::uint64_t attaches_ = 0;
    bool expects_attach_ = false;
    double stall_seconds_;

    GpuContexts contexts_;  // it must outlive the slots below
    SampleCells cells_;
    std::deque<Channel> channels_;
    std::unordered_map<std::string_view, Channel*> channels_by_name_;
    std::uint64_t last_id_ = 0;
    std::uint64_t urgent_id_ = 0;  // samples up to this one do not wait for the pace

    Pace pace_;
    std::uint64_t samples_tick_ = 0;
    protocol::Status status_;
    double status_time_ = 0;
    double seconds_spent_ = 0;  // on copies since then

    Controls controls_;
    bool has_sync_ = false, is_paused_ = false, is_newly_paused_ = false, is_held_ = false;
    std::uint64_t steps_ = 0;
    std::map<std::uint64_t, std::optional<std::string>> screenshot_replies_;
};

}  // namespace warpglass::client
