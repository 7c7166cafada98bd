#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <set>
#include <thread>
#include <unordered_map>

#include "show/batches.hpp"
#include "show/copy_queue.hpp"
#include "show/cost_meter.hpp"
#include "show/handover_lock.hpp"
#include "show/pace.hpp"
#include "show/program_folder.hpp"
#include "show/refresh_rounds.hpp"
#include "show/slot_pool.hpp"
#include "show/viewer.hpp"
#include "show/viewer_process.hpp"

namespace warpglass::client {

// The program's end. warpglass/show.h gives the contract of each call, and bad input throws std::invalid_argument.
// The program's threads queue copies (client_copies.cpp), or wait for a viewer (client.cpp). A thread of its own
// notices finished copies and hands them over (client_thread.cpp), and listens to viewers (client_viewers.cpp).
// client_checks.cpp has what both do for `keep`, and client_pictures.cpp the screenshots and films. One mutex guards it
// all, and that thread does nothing slow while it holds it.
class Client {
public:
    // A viewer that is silent for this long is taken to be stopped.
    explicit Client(const Settings& settings, double stall_seconds = 5);
    ~Client() { stop(); }
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;

    void start(const Settings& settings);
    warpglass_status show(const Request& request);
    warpglass_status wants(std::string_view name);
    // Counts the time of a call that was only checked.
    void count_check(const Request& request);
    void step(std::int64_t step);
    void remove(std::string_view name);
    void clear();
    void renew_allowance();
    // Calls are numbered from 1. Every copy up to the second has run.
    std::uint64_t last_call();
    std::uint64_t last_finished_call();
    cuda::Handle create_stream(int device);
    double control(std::string_view name, protocol::ControlKind kind, double initial, double min, double max);
    warpglass_status sync(double seconds);
    warpglass_status wait(double seconds);
    warpglass_camera camera(std::string_view name, const warpglass_pose* pose);
    std::optional<warpglass_click> click(std::string_view name);
    void start_film(const std::string& path, const warpglass_picture& picture, int frames_per_second);
    // These return the cause of a failure, or nothing.
    std::string screenshot(const std::string& path, const warpglass_picture& picture);
    std::string continue_film(const std::string& path, protocol::Screenshot::Purpose purpose);
    std::string save(const std::string& path);
    std::optional<protocol::Found> first_not_finite(bool waits);
    // For a model that Python watches. They lie on one CUDA device, or else on the host. Throws std::runtime_error.
    void measure(std::span<const kernels::Tensor> tensors, bool is_on_gpu, cuda::Handle stream, bool counts_bins);
    void report(const protocol::Found& found);
    warpglass_figures figures();
    // The file with the link of its server. It is empty if it has none, and nothing while a viewer starts.
    std::optional<std::string> link_file();
    // Makes room for another kind of viewer. Returns whether there was one.
    bool dismiss_viewer();
    void finish();

private:
    using Lock = std::unique_lock<std::mutex>;
    using Sources = std::array<std::optional<Source>, protocol::part_count>;
    enum class Warning { viewer, no_terminal, copy, names, controls, note, replaced, parameter, waiting, check };

    struct Candidate {
        Connection connection;
        bool has_greeted = false;
        double accept_time = protocol::now();
    };
    struct Child {
        ViewerProcess process;
        double awaited_until;  // 0 once it has attached
    };
    // To the viewer of an earlier run.
    struct Invitation {
        Settings settings;  // for a viewer of its own, if that one does not come
        double awaited_until;
    };

    // client.cpp
    Lock lock_for_loop();
    void start_allowance();
    bool invite_viewer(const Settings& settings);
    void open_chosen_viewer(const Settings& settings);
    void open_viewer(ViewerKind kind);
    bool is_link_due() const;
    std::string link_file_of_viewer();
    bool is_starting(bool for_screenshots = false) const;
    bool is_watched() const { return std::ranges::any_of(viewers_, &Viewer::is_watching); }
    Viewer* viewer_in(Viewer::Role role);
    Viewer* viewer_for_screenshots();
    void ask_for_commit(Viewer& viewer);
    std::string take_screenshot(protocol::Screenshot request, Lock& lock);
    std::string ask_for_picture(protocol::Screenshot request, Lock& lock);
    std::string names_behind() const;
    template <class Condition>
    bool wait_until(Lock& lock, double seconds, Condition condition);
    void warn(Warning warning, const std::string& text);
    void warn_not_shown(const Channel& channel, const std::exception& cause);
    void wake();
    // For work that is not urgent. It makes no system call if the thread is about to come round by itself.
    void wake_soon(double now);
    void stop();

    static constexpr double start_seconds = 60, save_seconds = 3600, retry_seconds = 1;

    // Of a call: its own, or else the program's last, or else the count of that name's calls.
    std::int64_t step_of(const Channel& channel, std::optional<std::int64_t> own) const {
        return own.value_or(step_.value_or(channel.calls));
    }
    HeldBytes held_bytes() const;

    // client_copies.cpp
    Channel* curve_named(std::string_view name) const;
    std::shared_ptr<Channel> channel_for(std::string_view name, bool is_number);
    bool is_out_of_sight(const Channel& channel) const;
    bool is_to_be_copied(Channel& channel, double now);
    void look_at_lead(double now);
    void begin_pass(double now);
    void skip(Channel& channel, std::optional<std::int64_t> step = std::nullopt);
    void seal_whole_pass(double now);
    warpglass_status offer(const std::shared_ptr<Channel>& channel, const Request& request, Lock& lock);
    warpglass_status copy(const std::shared_ptr<Channel>& channel, const Request& request, Lock& lock);
    Sources locate(const Request& request);
    static void await_if_unordered(const Sources& sources, const Request& request, Lock& lock);
    void take_appearance(Channel& channel, const Request& request, bool is_always_new);
    bool is_worth_keeping(const Channel& channel, const Request& request, const Sources& sources) const;
    CopyQueue::Purpose begin_copy(const std::shared_ptr<Channel>& channel, const Request& request,
                                  std::span<const Source> numbers);
    void copy_number(const Source& source, CopyQueue::Purpose purpose);
    void copy_arrays(const Request& request, const Sources& sources, const CopyQueue::Purpose& purpose);
    Slot::Place place_for(const Source& source) const;
    // Also returns whether it is new.
    std::pair<std::shared_ptr<Slot>, bool> slot_for(Slot::Place place, std::size_t bytes,
                                                    const SlotPool::Writer& writer);
    void count_cost(Channel& channel, const Request& request, double start);
    void add_to_curve(const CopyQueue::Purpose& purpose, double number);

    // client_checks.cpp
    warpglass_status keep(const std::shared_ptr<Channel>& channel, const Request& request, Lock& lock);
    void await_checks(Lock& lock);
    void send_kept(Lock& lock);
    std::string save_run(const protocol::Screenshot& request, Lock& lock);
    void save_unseen_find(Lock& lock);

    // client_thread.cpp
    void run();
    double seconds_to_sleep(double now) const;
    void sleep(Lock& lock, double seconds);
    void take_finished_copies();
    void collect(double now);
    void publish(double now);
    std::optional<Slot::Memory> destination_of(const CopiedCall& frame) const;
    void move_frames(Lock& lock);
    void adopt(const std::shared_ptr<Slot>& slot, const SlotPool::Writer& writer);
    void hand_over(double now);
    void send_status(double now);
    void free_slots(Lock& lock);
    std::uint64_t finished_call() const { return copies_.finished(last_call_); }

    // client_viewers.cpp
    void greet();
    void admit(const protocol::UseGpu& use);
    void listen_to(Viewer& viewer);
    void handle(Viewer& viewer, std::string_view message);
    void lend_afresh(Viewer& viewer);
    void remove_departed();
    void watch_children();
    void watch_invitation();
    void announce(const protocol::Gpu& gpu);

    std::mutex mutex_;
    std::condition_variable changed_;
    std::thread thread_;
    Descriptor wake_;
    double wake_time_ = 0;  // at which the thread comes round by itself
    bool is_stopping_ = false;
    std::set<Warning> warnings_given_;
    static constexpr std::size_t max_remembered_notices = 1000;
    std::set<std::string> notices_given_;

    GpuContexts contexts_;  // It outlives the slots, and they outlive the queue of copies into them.
    protocol::Gpu gpu_;
    SlotPool slots_;
    double next_device_allocation_ = 0;

    std::optional<Listener> listener_;
    std::optional<Candidate> candidate_;
    std::list<Viewer> viewers_;
    std::vector<Child> children_;
    std::unique_ptr<HandoverLock> handover_;
    std::optional<Invitation> invitation_;  // only with that lock
    std::vector<std::string> command_{"warpglass"};
    int link_descriptor_ = -1;
    std::string viewer_failure_;
    bool expects_attach_ = false;
    double stall_seconds_;
    std::string name_, key_;

    Channels channels_;
    std::unordered_map<std::string_view, std::shared_ptr<Channel>> channels_by_name_;
    std::optional<std::int64_t> step_;
    std::int64_t run_ = 0;  // as in protocol::Frame
    std::uint64_t last_call_ = 0;
    double pass_time_ = 0, last_array_time_ = 0, last_copy_time_ = 0;
    Passes passes_;
    bool is_pass_for_frame_ = false;  // It is copied for the viewer's next frame, whatever the credit.
    bool is_seal_due_ = false;        // as soon as that pass is whole
    bool is_next_pass_due_ = false;   // A name has come back into sight.
    RefreshRounds refresh_rounds_;
    Batches batches_;
    Checks checks_;
    std::uint64_t saved_find_ = 0;
    CopyQueue copies_;
    bool is_moving_ = false;
    double next_move_ = 0;  // a failed one is not tried again at once

    Pace pace_;
    CostMeter meter_;
    protocol::Status status_;
    const double start_time_ = protocol::now();

    Controls controls_;
    TileInputs inputs_;
    bool has_sync_ = false, is_paused_ = false, is_newly_paused_ = false, is_held_ = false;
    std::uint64_t steps_ = 0;
    struct Film {
        protocol::Screenshot next;
        std::string failure{};  // It ends the film.
    };
    std::map<std::string, Film> films_;  // by the path as the program gave it
    std::uint64_t last_screenshot_ = 0;
    std::map<std::uint64_t, std::optional<std::string>> screenshot_replies_;
};

// The one behind the C interface. It is null before the start, and while watching is off.
Client* running_client();

template <class Condition>
bool Client::wait_until(Lock& lock, double seconds, Condition condition) {
    constexpr double year = 365.0 * 24 * 3600;
    const auto is_over = [&] { return is_stopping_ || condition(); };
    if (seconds >= 0 && seconds < year) return changed_.wait_for(lock, std::chrono::duration<double>(seconds), is_over);
    changed_.wait(lock, is_over);
    return true;
}

}  // namespace warpglass::client
