// What a program and its viewer say to each other. Each message is one packet on a Unix socket: a Type, and then the
// bytes of one of these structs, less any zeros at the end of a long one. Any change to them needs a new version.
//
//   both     Hello first. It never changes, so that two versions can name each other.
//   program  Gpu follows Hello. Slot passes memory, and DropSlot says that a slot will not be named again. Frame lends
//            slots whose copies have finished, and the program leaves them alone until Release. Name, Frame, Samples,
//            Curve and Skipped take effect together, at the next Commit. Kept and Found take effect at once.
//   viewer   UseGpu follows Hello, and makes the connection a viewer.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace warpglass::protocol {

inline constexpr std::uint32_t version = 3;
inline constexpr std::uint32_t magic = 0x53475057;  // "WPGS"

inline constexpr std::size_t max_names = 256;
inline constexpr std::size_t max_controls = 128;
inline constexpr std::size_t max_name_bytes = 120;
inline constexpr std::size_t max_parameter_bytes = 7000;
inline constexpr std::size_t max_kept_calls = 4096;
inline constexpr std::size_t max_slots = 16384;
inline constexpr std::uint64_t max_slot_bytes = std::uint64_t{64} << 30;
inline constexpr std::size_t max_message_bytes = 8192;
inline constexpr int max_rank = 8;
inline constexpr std::int64_t max_step = std::int64_t{1} << 53;  // on either side of 0, so a double holds each
inline constexpr int max_picture_side = 16384;
inline constexpr double max_picture_scale = 16;
inline constexpr int max_lent_frames = 3;  // for a name: one on screen, one that kernels still read, and the next
inline constexpr double min_share = 0.001;
inline constexpr double min_fps = 0.1, max_fps = 1000;
// A busy program loses about 0.35 ms to each of a viewer's turns on the GPU, and then has 2 ms to itself. Measured on
// an H200.
inline constexpr double share_lost_during_frame = 0.15;

// Both processes read the same clock.
inline double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

enum class Type : std::uint32_t {
    hello = 1,
    goodbye,
    // From the program.
    gpu,
    name,
    slot,
    drop_slot,
    frame,
    samples,
    curve,
    skipped,
    commit,
    control,
    status,
    screenshot,
    watch_camera,
    kept,
    found,
    // From the viewer.
    use_gpu,
    release,
    set_control,
    set_pace,
    run,
    heartbeat,
    screenshot_done,
    notice,
    set_sight,
    camera_moved,
    click,
    set_closed
};

// Padded with zeros.
template <std::size_t Size>
struct Text {
    char letters[Size]{};

    Text() = default;
    Text(std::string_view text) { text.copy(letters, Size); }
    std::string_view view() const { return {letters, strnlen(letters, Size)}; }
};

using NameText = Text<max_name_bytes>;
// Each key and each value ends in a zero. An empty key ends the list.
using ParameterText = Text<max_parameter_bytes>;
using GpuId = std::array<std::uint8_t, 16>;

enum class Kind : std::uint32_t {
    automatic,
    plot,
    points,
    image,
    volume,
    mesh,
    grid,
    labels,
    vectors,
    lines,
    boxes,
    histogram
};
inline constexpr std::array<std::string_view, 12> kind_names{
    "auto", "plot", "points", "image", "volume", "mesh", "grid", "labels", "vectors", "lines", "boxes", "histogram"};

enum class ControlKind : std::uint32_t { slider, whole_slider, checkbox, button };

struct Hello {
    static constexpr Type type = Type::hello;
    std::uint32_t magic = protocol::magic;
    std::uint32_t version = protocol::version;
};

struct Goodbye {
    static constexpr Type type = Type::goodbye;
    std::uint32_t is_replaced = 0;  // by another viewer
};

// The card of the program's first device array; all zeros until there is one. It comes again when that is known.
struct Gpu {
    static constexpr Type type = Type::gpu;
    GpuId id{};
    std::uint32_t is_exclusive = 0;  // its compute mode allows no second process

    bool is_known() const { return id != GpuId{}; }
    bool admits_viewer() const { return is_known() && is_exclusive == 0; }
};

// Gives the index that later messages use to a name, and forgets all that it stood for. An empty name only forgets.
struct Name {
    static constexpr Type type = Type::name;
    std::uint32_t index = 0;
    NameText name;
};

// Comes with a descriptor: a memfd that is sealed against shrinking, or memory from cuMemCreate. The latter may hold
// several small arrays, each on a loan of its own.
struct Slot {
    static constexpr Type type = Type::slot;
    std::uint64_t id = 0;
    std::uint64_t bytes = 0;
    std::uint64_t is_on_gpu = 0;
};

struct DropSlot {
    static constexpr Type type = Type::drop_slot;
    std::uint64_t id = 0;
};

// Strides count bytes, and may be negative or zero.
struct Array {
    std::uint64_t slot = 0;    // 0 for an array with no elements
    std::uint64_t offset = 0;  // in the slot, of the element whose indices are all 0
    std::uint32_t is_given = 0;
    std::uint32_t element_type = 0;
    std::int64_t rank = 0;
    std::int64_t shape[max_rank]{};
    std::int64_t strides[max_rank]{};
};

inline constexpr std::size_t part_count = 3;  // the array, its values, and its faces, segments, vectors or texts

constexpr bool is_geometry(Kind kind) {
    return kind == Kind::points || kind == Kind::mesh || kind == Kind::lines || kind == Kind::boxes;
}

// Where the samples of a field or a volume lie in the program's own coordinates, as x, y and z.
struct Grid {
    std::array<double, 3> origin{};   // the middle of the first sample
    std::array<double, 3> spacing{};  // all zeros if the program gave none

    bool operator==(const Grid&) const = default;
};

// Of the array that a frame was reduced from. All zeros if it was not.
struct Totals {
    double min = 0, max = 0, sum = 0;
    std::int64_t finite = 0, nan = 0, infinite = 0;

    bool is_given() const { return finite > 0 || nan > 0 || infinite > 0; }
    bool is_sound() const {
        return std::min({finite, nan, infinite}) >= 0 && std::max({finite, nan, infinite}) < max_step &&
               std::isfinite(min) && std::isfinite(max) && min <= max;
    }
};

struct Frame {
    static constexpr Type type = Type::frame;
    std::uint64_t loan = 0;  // for Release
    std::uint64_t call = 0;  // It rises with each of the program's calls, whatever their names.
    std::int64_t run = 0;    // It rises when the program goes back to a lower step, or starts afresh.
    std::int64_t step = 0;
    double call_time = 0;
    std::uint32_t name = 0;
    Kind kind = Kind::automatic;
    Array parts[part_count];
    Grid grid;
    Totals totals;
    NameText note;  // such as "local shard of (64, 32)"
    ParameterText parameters;
};

// A call out of a ring. Its slot is on the host, and is the viewer's to keep. The frame's loan and name mean nothing.
struct Kept {
    static constexpr Type type = Type::kept;
    std::uint64_t delivery = 0;  // The calls of one were in the rings together.
    NameText name;
    Frame frame;
};

// The program's first bad value.
struct Found {
    static constexpr Type type = Type::found;
    std::int64_t step = 0;
    double value = 0;
    std::int64_t rank = 0;  // 0 for a number, or for a layer of a model
    std::array<std::int64_t, max_rank> index{};
    NameText name;
    Text<16> within;  // "values" of geometry, or a layer's "output", "weights" or "gradients"; otherwise empty
};

// One number of a curve. It also answers for those between it and the sample before, which were thinned out.
struct Sample {
    std::int64_t step = 0;
    double value = 0;
    double sum = 0;  // of the finite ones
    std::uint32_t count = 0;
    std::uint32_t not_finite = 0;
};

struct Samples {
    static constexpr Type type = Type::samples;
    static constexpr std::size_t capacity = 240;
    std::uint32_t name = 0;
    std::uint32_t count = 0;
    std::int64_t forget_from = INT64_MAX;  // the samples at this step or later go first
    Sample samples[capacity];              // with steps that never fall
};

// How a name's samples are drawn from now on.
struct Curve {
    static constexpr Type type = Type::curve;
    std::uint32_t name = 0;
    NameText note;
    ParameterText parameters;
};

// The latest call of a name that was not copied.
struct Skipped {
    static constexpr Type type = Type::skipped;
    std::uint64_t call = 0;
    std::int64_t step = 0;
    std::uint64_t name = 0;
};

struct Commit {
    static constexpr Type type = Type::commit;
    std::uint64_t last_call = 0;  // no copy up to this call is still to come
};

// Adds a control, or changes the one with this index.
struct Control {
    static constexpr Type type = Type::control;
    std::uint32_t index = 0;
    ControlKind kind = ControlKind::slider;
    double value = 0, min = 0, max = 0;
    NameText name;
};

struct Status {
    static constexpr Type type = Type::status;
    double calls_per_second = 0;
    double cost = 0;
    double interval = 0;  // the seconds between frames
    double share = 0, fps = 0;
    std::uint64_t device_bytes = 0, host_bytes = 0;
    std::uint32_t has_sync = 0, is_held = 0;
};

// Follows the frames that it is to show.
struct Screenshot {
    static constexpr Type type = Type::screenshot;
    enum class Theme : std::uint32_t { viewers, dark, light };
    enum class Purpose : std::uint32_t { picture, film_frame, film_end, saved_run };

    std::uint64_t id = 0;
    std::int32_t width = 0, height = 0;  // before the scale
    double scale = 0;                    // 0 for the usual one
    Theme theme = Theme::viewers;
    Purpose purpose = Purpose::picture;
    std::int32_t frame = 0, frames_per_second = 0;  // of a film
    NameText name{};                                // of the one tile to show, or empty
    Text<4096> path;
};

// A camera that circles a target and has no roll, in the program's own units.
struct Pose {
    std::array<double, 3> position{0, -4, 1.5}, target{};
    double fov = 30;             // vertical, in degrees
    std::uint64_t has_y_up = 0;  // or else z

    bool operator==(const Pose&) const = default;
    bool is_sound() const {
        const double distance = std::hypot(position[0] - target[0], position[1] - target[1], position[2] - target[2]);
        return distance > 1e-100 && distance < 1e100 && std::hypot(target[0], target[1], target[2]) < 1e100 &&
               fov >= 1 && fov <= 120;
    }
};

// The program reads the camera of this tile. A picture gets one, which starts at the pose.
struct WatchCamera {
    static constexpr Type type = Type::watch_camera;
    std::uint64_t revision = 0;
    std::uint64_t sets_pose = 0;  // It moves the camera of a world too.
    Pose pose;
    NameText name;
};

// From the viewer, whether or not the program has asked.
struct CameraMoved {
    static constexpr Type type = Type::camera_moved;
    std::uint64_t revision = 0;  // of the last WatchCamera of this name that it has acted on
    Pose pose;
    std::int32_t width = 0, height = 0;
    NameText name;

    bool operator==(const CameraMoved& other) const {
        return revision == other.revision && pose == other.pose && width == other.width && height == other.height;
    }
};

enum class Button : std::uint32_t { left, right, middle };

struct Click {
    static constexpr Type type = Type::click;
    std::array<double, 3> position{};
    std::array<std::int64_t, max_rank> index{};
    std::uint64_t rank = 0;  // 0 if no element lies there
    std::uint32_t axes = 0;  // of the position
    Button button = Button::left;
    NameText name;
};

// Arrays on any other GPU come through host slots. All zeros is no GPU. A later one changes only the GPU.
struct UseGpu {
    static constexpr Type type = Type::use_gpu;
    GpuId gpu{};
    std::int32_t viewer_pid = 0;  // some sandboxes leave it out of the peer's credentials
    std::uint32_t is_guest = 0;   // it joins the other viewers, and neither steers nor takes screenshots
};

struct Release {
    static constexpr Type type = Type::release;
    std::uint64_t loan = 0;
};

// For a button, it is one press.
struct SetControl {
    static constexpr Type type = Type::set_control;
    std::uint64_t index = 0;
    double value = 0;
};

struct SetPace {
    static constexpr Type type = Type::set_pace;
    double share = 0;
    double fps = 0;  // 0 adapts to the share
};

// Whether the viewer draws the name at this index. It does until it says otherwise, and again after each Name.
struct SetSight {
    static constexpr Type type = Type::set_sight;
    std::uint32_t name = 0;
    std::uint32_t is_in_sight = 0;
};

struct Run {
    static constexpr Type type = Type::run;
    std::uint32_t is_paused = 0;
    std::uint32_t steps = 0;
};

// A server's last tab has been closed, or one is open again. It stays attached, so that its link goes on working.
struct SetClosed {
    static constexpr Type type = Type::set_closed;
    std::uint32_t is_closed = 0;
};

// A viewer that stops sending these is taken to be stopped.
struct Heartbeat {
    static constexpr Type type = Type::heartbeat;
    double draw_cost = 0;  // the seconds for which one of its frames keeps a busy program off the GPU
    double gpu_share = 0;  // of such a program's time that all its frames take, with those that show nothing new
    double frames_per_second = 0;
    double latency = 0;
};

struct ScreenshotDone {
    static constexpr Type type = Type::screenshot_done;
    std::uint64_t id = 0;
    Text<512> error;
};

// For the program's standard error.
struct Notice {
    static constexpr Type type = Type::notice;
    Text<512> text;
};

inline constexpr std::size_t untrimmed_bytes = 64;

template <class Message>
std::string encode(const Message& message) {
    static_assert(std::is_trivially_copyable_v<Message> && sizeof(Type) + sizeof message <= max_message_bytes);
    const std::string_view whole(reinterpret_cast<const char*>(&message), sizeof message);
    std::string bytes(reinterpret_cast<const char*>(&Message::type), sizeof(Type));
    // Most of a long one is zeros, and a search by letters would take longer than sending it.
    static constexpr char zeros[256]{};
    std::string_view used = whole;
    while (used.ends_with({zeros, sizeof zeros})) used.remove_suffix(sizeof zeros);
    return bytes.append(whole.substr(0, std::max(used.find_last_not_of('\0') + 1, untrimmed_bytes)));
}

// Nothing, unless the bytes have this message's type and a size that it can have. Its fields are not checked.
template <class Message>
std::optional<Message> decode(std::string_view bytes) {
    if (bytes.size() < sizeof(Type) + std::min(sizeof(Message), untrimmed_bytes) ||
        bytes.size() > sizeof(Type) + sizeof(Message) || std::memcmp(bytes.data(), &Message::type, sizeof(Type)) != 0)
        return std::nullopt;
    Message message;
    std::memset(static_cast<void*>(&message), 0, sizeof message);
    std::memcpy(static_cast<void*>(&message), bytes.data() + sizeof(Type), bytes.size() - sizeof(Type));
    return message;
}

}  // namespace warpglass::protocol
