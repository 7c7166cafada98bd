// The viewer's end of a running program: its arrays, controls and figures. It needs no OpenGL, and one thread uses it.
#pragma once

#include <filesystem>
#include <memory>

#include "show/program_folder.hpp"
#include "store/history.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass {

using RunningProgram = client::ListedProgram;  // pid and name

// This user's programs that can be attached to. Throws InputError if their folder is not private.
std::vector<RunningProgram> running_programs();

// The card that a program uses, without attaching to it. It is unknown too if the program does not answer at once.
protocol::Gpu gpu_of_program(int pid);

struct FeedControl {
    std::string name;
    protocol::ControlKind kind = protocol::ControlKind::slider;
    double value = 0, min = 0, max = 0;  // a check box is 0 or 1
};

struct FeedPace {
    double share = 0;  // of the program's time that watching may take
    double fps = 0;    // if it is not 0, this rate is held whatever it costs
};

struct FeedFigures {
    double calls_per_second = 0;   // of the name that is shown most often
    double frames_per_second = 0;  // from note_drawn()
    double latency = 0;            // the mean seconds from a call to note_drawn()
    double cost = 0;               // the estimated share of the program's time that watching takes
    double interval = 0;           // the seconds between frames at this pace; drawing more often costs more than that
    std::uint64_t device_bytes = 0, host_bytes = 0;  // that the program holds for copies
    bool has_sync = false;                           // the program calls sync(), so Pause and Step work
    bool is_held = false;                            // it is waiting there now
};

using ScreenshotRequest = protocol::Screenshot;

class Feed {
public:
    // In every state but the first, the last arrays stay, and the calls that steer the program do nothing.
    enum class State {
        attached,
        ended,     // the program exited
        lost,      // it crashed or was killed
        replaced,  // another viewer attached; a new Feed takes the program back
        refused    // it sent a message that failed a check
    };

    // Attaches in place of any other viewer, or as a guest beside them. Arrays will be on this device, which may be the
    // CPU. Throws InputError if that process is not listening, or speaks another version of the protocol.
    Feed(int pid, Device device, bool is_guest = false);
    // Detaches, which gives the program its memory back. Kernels that read the arrays must have finished.
    ~Feed();
    Feed(const Feed&) = delete;
    Feed& operator=(const Feed&) = delete;

    // Takes what the program has sent, without waiting, and leaves the arrays' elements as they are. Call it at least
    // once a second: after five seconds the program takes the viewer to be stopped, and sends nothing until the next.
    void listen();
    // Makes the newest whole set of arrivals the arrays, and returns whether any changed. All kernels that read the
    // arrays must be on this stream, or have finished.
    bool update(const Stream& stream);
    bool poll(const Stream& stream) { return listen(), update(stream); }
    // Sleeps until listen() has something to do, or for this long.
    void wait(double seconds) const;
    // Moves the arrays to this stream's device, if they are elsewhere. Kernels that read them must have finished.
    void move_to(const Stream& stream);

    const RunningProgram& program() const;
    State state() const;
    // A sentence on why the state is not `attached`, or else on the last array that had no memory. Often empty.
    const std::string& problem() const;

    const protocol::Gpu& gpu() const;

    // One for each of the program's names, in order of first use.
    const Store& arrays() const;
    // Of the arrays before them, and of the program's rings. The newest may be missing until finish_history().
    History& history();
    void finish_history();
    // A frozen array keeps its version, even if the program removes it. It catches up when it is let go.
    void set_frozen(const std::string& name, bool is_frozen);
    // The program seldom copies a name that no viewer has in sight. Each name starts in sight, also when it has been
    // removed and comes again. Only a change is sent, and a name that the program does not have is ignored.
    void set_in_sight(const std::string& name, bool is_in_sight);

    const std::vector<FeedControl>& controls() const;
    // For a button, any value is one press.
    void set_control(std::size_t control, double value);

    bool is_paused() const;
    void set_paused(bool is_paused);
    // Pauses, and lets the program pass sync() once.
    void step();

    // The user has closed the viewer, which ends the program's wait(). Only a change is sent.
    void set_closed(bool is_closed);

    // The program's own, until it is set.
    FeedPace pace() const;
    // Throws InputError for a share or a rate outside the limits in protocol.hpp.
    void set_pace(FeedPace pace);
    // Call it when a frame's pixels are finished, with the seconds for which it would keep a busy program off the GPU.
    void note_drawn(double cost);
    const FeedFigures& figures() const;

    // The program waits for each. After the next update(), arrays() is what the picture is to show.
    bool has_screenshot_request() const;
    std::optional<ScreenshotRequest> take_screenshot_request();
    // The error is empty if the file was written.
    void finish_screenshot(const ScreenshotRequest& request, std::string_view error = {});

    // Each stays until it is finished, since its tile may not be there yet.
    std::vector<protocol::WatchCamera> camera_requests() const;
    void finish_camera_request(const std::string& name);
    // Only a change is sent.
    void send_camera(const std::string& name, const protocol::Pose& pose, Size size);
    void send_click(const protocol::Click& click);

    // Prints a line on the program's standard error, once for each text: an unknown parameter, for example.
    void tell_program(const std::string& text);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace warpglass
