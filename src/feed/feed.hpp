// The viewer's end of a running program: its arrays, controls and figures. It needs no OpenGL, and one thread uses it.
#pragma once

#include <filesystem>
#include <memory>

#include "core/array_view.hpp"
#include "show/program_folder.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass {

using RunningProgram = client::ListedProgram;  // pid and name

// This user's programs that can be attached to. Throws InputError if their folder is not private.
std::vector<RunningProgram> running_programs();

// The newest finished call of one name.
struct FeedArray {
    std::string name;
    // 0 until the first array comes. When it changes, the earlier ArrayViews must not be given to another kernel, so a
    // view that refuses the new ones has to be destroyed.
    std::uint64_t version = 0;
    // As the program asked; `automatic` leaves it to usual_kind(). protocol::kind_names spells them.
    protocol::Kind kind = protocol::Kind::automatic;
    // On the feed's device, in the program's shape and not yet laid out. Strides may order the axes in any way.
    // Only points and meshes have `values`, which is optional, and only meshes have `faces`.
    ArrayView array, values, faces;
    // The keys and values that the program gave, in every call. Apply those that change, or the panel cannot alter
    // them.
    std::vector<std::pair<std::string, std::string>> parameters;
    // The program shows a number. Then `array` is all of its samples as float64, after `dropped_samples` older ones.
    bool is_number = false;
    std::int64_t dropped_samples = 0;
    bool is_frozen = false;
};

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

struct ScreenshotRequest {
    std::uint64_t id = 0;
    std::filesystem::path path;  // absolute
    int width = 0, height = 0;   // both 0 for the viewer's own size
};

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

    // Attaches, in place of any other viewer. Arrays will be on this device, which may be the CPU. Throws InputError if
    // that process is not listening, or speaks another version of the protocol.
    Feed(int pid, Device device);
    // Detaches, which gives the program its memory back. Kernels that read the arrays must have finished.
    ~Feed();
    Feed(const Feed&) = delete;
    Feed& operator=(const Feed&) = delete;

    // Takes what the program has sent, without waiting, and returns whether any array changed. All kernels that read
    // the arrays must be on this stream, or have finished. Call it at least once a second, also when nothing is drawn:
    // after five seconds the program takes the viewer to be stopped, and sends nothing until the next call.
    bool poll(const Stream& stream);
    // Sleeps until poll() has something to do, or for this long.
    void wait(double seconds) const;

    const RunningProgram& program() const;
    State state() const;
    // A sentence on why the state is not `attached`, or else on the last array that had no memory. Often empty.
    const std::string& problem() const;

    // One for each name that the program has used, in order of first use. Entries are only ever added.
    const std::vector<FeedArray>& arrays() const;
    // A frozen array keeps its version. It catches up in the first poll() after it is let go.
    void set_frozen(std::size_t array, bool is_frozen);

    const std::vector<FeedControl>& controls() const;
    // For a button, any value is one press.
    void set_control(std::size_t control, double value);

    bool is_paused() const;
    void set_paused(bool is_paused);
    // Pauses, and lets the program pass sync() once.
    void step();

    // The program's own, until it is set.
    FeedPace pace() const;
    // Throws InputError for a share or a rate outside the limits in protocol.hpp.
    void set_pace(FeedPace pace);
    // The seconds for which one of the viewer's frames keeps a program off the GPU. The pace counts it.
    void set_draw_cost(double seconds);
    // Call it when a frame's pixels are finished.
    void note_drawn();
    const FeedFigures& figures() const;

    // The program waits for each. After the poll() that brought it, arrays() is what the picture is to show.
    std::optional<ScreenshotRequest> take_screenshot_request();
    // The error is empty if the file was written.
    void finish_screenshot(const ScreenshotRequest& request, std::string_view error = {});

    // Prints a line on the program's standard error, once for each text: an unknown parameter, for example.
    void tell_program(const std::string& text);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace warpglass
