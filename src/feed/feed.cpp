#include "feed/feed.hpp"

#include <poll.h>
#include <unistd.h>

#include <map>
#include <set>
#include <unordered_map>

#include "core/input_error.hpp"
#include "feed/arrivals.hpp"
#include "feed/message_parser.hpp"
#include "show/pace.hpp"

namespace warpglass {
namespace {

constexpr double greeting_seconds = 1;  // a program that a debugger has stopped answers later
constexpr double heartbeat_seconds = 0.5;
constexpr double usual_draw_cost = 0.0012;  // measured for one 3840x2160 field beside a program on an H200
constexpr int messages_in_a_poll = 4096;
constexpr std::size_t max_notices = 100, max_screenshot_requests = 64;

void await_packet(int socket, double seconds) {
    pollfd entry{socket, POLLIN, 0};
    ::poll(&entry, 1, static_cast<int>(std::ceil(std::clamp(seconds, 0.0, 3600.0) * 1000)));
}

}  // namespace

struct Feed::Parts {
    explicit Parts(Device device) : arrivals(device) { heartbeat.draw_cost = device.is_cuda() ? usual_draw_cost : 0; }

    template <class Message>
    void send(const Message& message) {
        if (connection) connection->send(message);
    }
    void receive();
    void end(State final_state, std::string cause);
    void send_heartbeat(double now);

    template <class Message>
    void take(const Message& message, client::Descriptor& /*memory*/) {
        arrivals.add(message);
    }
    void take(const protocol::Hello& /*hello*/, client::Descriptor& /*memory*/) {}
    void take(const protocol::Gpu& announced, client::Descriptor& /*memory*/) { gpu = announced; }
    void take(const protocol::Goodbye& goodbye, client::Descriptor& memory);
    void take(const protocol::Name& name, client::Descriptor& memory);
    void take(const protocol::Slot& slot, client::Descriptor& memory);
    void take(const protocol::Control& control, client::Descriptor& memory);
    void take(const protocol::Status& status, client::Descriptor& memory);
    void take(const protocol::Screenshot& screenshot, client::Descriptor& memory);
    void take(const protocol::WatchCamera& camera, client::Descriptor& memory);

    RunningProgram program;
    protocol::Gpu gpu;
    State state = State::attached;
    std::string problem;
    std::optional<client::Connection> connection;
    MessageParser parser;
    Arrivals arrivals;
    bool has_asked_for_host_slots = false;
    std::unordered_map<std::string, protocol::SetSight> sights;  // of each of the program's names, as it knows them

    std::vector<FeedControl> controls;
    bool is_paused = false, is_closed = false;
    FeedPace pace{client::Pace::default_share, 0};
    FeedFigures figures{.interval = client::Pace::shortest_adaptive_interval};
    std::deque<ScreenshotRequest> screenshot_requests;
    std::map<std::string, protocol::WatchCamera> camera_requests;
    std::map<std::string, std::uint64_t> camera_revisions;
    std::map<std::string, protocol::CameraMoved> cameras_sent;
    std::set<std::string> notices;

    protocol::Heartbeat heartbeat;
    double heartbeat_time = 0;
    bool has_undrawn_change = false;
    int frames_drawn = 0, calls_drawn = 0;  // since the last heartbeat
    double total_latency = 0, total_cost = 0;
};

void Feed::Parts::receive() {
    for (int count = 0; count < messages_in_a_poll && connection; ++count) {
        std::optional<client::Packet> packet = connection->receive();
        if (!packet) {
            if (connection->is_closed()) end(State::lost, "the program has crashed or been killed");
            return;
        }
        try {
            const ProgramMessage message = parser.parse(packet->bytes, bool(packet->descriptor));
            std::visit([&](const auto& known) { this->take(known, packet->descriptor); }, message);
            // Later frames wait for the next poll, so that the picture is of the calls before the request.
            if (std::holds_alternative<protocol::Screenshot>(message)) return;
        } catch (const InputError& error) {
            send(protocol::Notice{{"the viewer has left: " + std::string(error.what())}});
            end(State::refused, error.what());
        }
    }
}

void Feed::Parts::end(State final_state, std::string cause) {
    send(protocol::Goodbye{});
    connection.reset();
    arrivals.end();
    state = final_state;
    problem = std::move(cause);
    is_paused = false;
    figures = {.interval = figures.interval};
}

void Feed::Parts::take(const protocol::Goodbye& goodbye, client::Descriptor& /*memory*/) {
    if (goodbye.is_replaced != 0) return end(State::replaced, "another viewer has attached to the program");
    end(State::ended, "the program has ended");
}

void Feed::Parts::take(const protocol::Name& name, client::Descriptor& /*memory*/) {
    arrivals.add(name);
    const auto earlier = std::ranges::find(sights, name.index, [](const auto& each) { return each.second.name; });
    if (earlier != sights.end()) {
        // A SetSight that crossed this message would otherwise hold for the index's next name.
        if (earlier->second.is_in_sight == 0) send(protocol::SetSight{name.index, 1});
        sights.erase(earlier);
    }
    if (!name.name.view().empty()) sights[std::string(name.name.view())] = {name.index, 1};
}

void Feed::Parts::take(const protocol::Slot& slot, client::Descriptor& memory) {
    try {
        arrivals.add(slot, memory);
    } catch (const std::runtime_error& error) {
        if (slot.is_on_gpu == 0) throw InputError(error.what());
        if (!std::exchange(has_asked_for_host_slots, true)) send(protocol::UseGpu{});
        problem = std::string("arrays come through host memory, since ") + error.what();
    }
}

void Feed::Parts::take(const protocol::Control& control, client::Descriptor& /*memory*/) {
    if (control.index == controls.size()) controls.emplace_back();
    controls[control.index] = {std::string(control.name.view()), control.kind, control.value, control.min, control.max};
}

void Feed::Parts::take(const protocol::Status& status, client::Descriptor& /*memory*/) {
    pace = {status.share, status.fps};
    figures.calls_per_second = status.calls_per_second;
    figures.cost = status.cost;
    figures.interval = status.interval;
    figures.device_bytes = status.device_bytes;
    figures.host_bytes = status.host_bytes;
    figures.has_sync = status.has_sync != 0;
    figures.is_held = status.is_held != 0;
}

void Feed::Parts::take(const protocol::Screenshot& screenshot, client::Descriptor& /*memory*/) {
    if (screenshot_requests.size() == max_screenshot_requests)
        return send(protocol::ScreenshotDone{screenshot.id, {"the viewer has too many screenshots to take"}});
    screenshot_requests.push_back(screenshot);
}

void Feed::Parts::take(const protocol::WatchCamera& camera, client::Descriptor& /*memory*/) {
    if (camera_requests.size() < 2 * protocol::max_names) camera_requests[std::string(camera.name.view())] = camera;
}

void Feed::Parts::send_heartbeat(double now) {
    heartbeat.gpu_share = std::exchange(total_cost, 0) / (now - heartbeat_time);
    figures.frames_per_second = heartbeat.frames_per_second = std::exchange(frames_drawn, 0) / (now - heartbeat_time);
    if (calls_drawn > 0)
        figures.latency = heartbeat.latency = std::exchange(total_latency, 0) / std::exchange(calls_drawn, 0);
    heartbeat_time = now;
    if (!connection->has_unsent()) send(heartbeat);
}

std::vector<RunningProgram> running_programs() {
    try {
        return client::list_programs();
    } catch (const std::runtime_error& error) {
        throw InputError(error.what());
    }
}

protocol::Gpu gpu_of_program(int pid) try {
    client::Connection connection = client::connect_to_program(pid);
    std::optional<client::Packet> packet;
    // It follows the greeting.
    for (int count = 0; count < 2; ++count) {
        await_packet(connection.descriptor(), greeting_seconds);
        if (packet = connection.receive(); !packet) return {};
    }
    return protocol::decode<protocol::Gpu>(packet->bytes).value_or(protocol::Gpu{});
} catch (const std::runtime_error&) {
    return {};  // Attaching will name the cause.
}

Feed::Feed(int pid, Device device, bool is_guest) : parts_(std::make_unique<Parts>(device)) {
    const std::vector<RunningProgram> programs = running_programs();
    const auto program = std::ranges::find(programs, pid, &RunningProgram::pid);
    if (program == programs.end())
        throw InputError("process " + std::to_string(pid) +
                         " is not a program of yours that shows arrays: `warpglass attach --list` names those");
    parts_->program = *program;
    const protocol::UseGpu use{gpu_id_of(device), getpid(), is_guest};
    try {
        parts_->connection = client::connect_to_program(pid);
    } catch (const std::runtime_error& error) {
        throw InputError(error.what());
    }
    parts_->send(protocol::Hello{});
    parts_->send(use);
    parts_->send_heartbeat(protocol::now());
    wait(greeting_seconds);
    if (const std::optional<client::Packet> greeting = parts_->connection->receive())
        parts_->parser.parse(greeting->bytes, bool(greeting->descriptor));
}

Feed::~Feed() {
    parts_->send(protocol::Goodbye{});
}

void Feed::listen() {
    Parts& parts = *parts_;
    parts.receive();
    parts.arrivals.collect_history();
    for (const protocol::Release& release : parts.arrivals.take_releases()) parts.send(release);
    if (!parts.connection) return;

    parts.connection->flush();
    const double now = protocol::now();
    if (now - parts.heartbeat_time >= heartbeat_seconds) {
        parts.send_heartbeat(now);
        // A program ends the pause when its viewer has been silent for too long.
        if (parts.is_paused && !parts.connection->has_unsent()) parts.send(protocol::Run{1, 0});
    }
}

bool Feed::update(const Stream& stream) {
    if (!parts_->arrivals.is_whole() && !has_screenshot_request()) return false;
    const bool has_changed = parts_->arrivals.update(stream, parts_->problem);
    parts_->has_undrawn_change |= has_changed;
    return has_changed;
}

void Feed::wait(double seconds) const {
    // Frames that kernels have finished with are released only by listen().
    constexpr double release_seconds = 0.002;
    if (parts_->arrivals.has_memory_in_use()) seconds = std::min(seconds, release_seconds);
    await_packet(parts_->connection ? parts_->connection->descriptor() : -1, seconds);
}

void Feed::move_to(const Stream& stream) {
    if (stream.device() == parts_->arrivals.device()) return;
    parts_->arrivals.move_to(stream, parts_->problem);
    parts_->has_asked_for_host_slots = false;
    parts_->send(protocol::UseGpu{gpu_id_of(stream.device())});
}

const RunningProgram& Feed::program() const {
    return parts_->program;
}

Feed::State Feed::state() const {
    return parts_->state;
}

const std::string& Feed::problem() const {
    return parts_->problem;
}

const protocol::Gpu& Feed::gpu() const {
    return parts_->gpu;
}

const Store& Feed::arrays() const {
    return parts_->arrivals.arrays();
}

History& Feed::history() {
    return parts_->arrivals.history();
}

void Feed::finish_history() {
    parts_->arrivals.finish_history();
}

void Feed::set_frozen(const std::string& name, bool is_frozen) {
    parts_->arrivals.set_frozen(name, is_frozen);
}

void Feed::set_in_sight(const std::string& name, bool is_in_sight) {
    const auto found = parts_->sights.find(name);
    if (found == parts_->sights.end()) return;
    protocol::SetSight& sight = found->second;
    if ((std::exchange(sight.is_in_sight, is_in_sight) != 0) != is_in_sight) parts_->send(sight);
}

const std::vector<FeedControl>& Feed::controls() const {
    return parts_->controls;
}

void Feed::set_control(std::size_t control, double value) {
    FeedControl& known = parts_->controls.at(control);
    if (!parts_->connection || !is_finite(value)) return;
    if (known.kind != protocol::ControlKind::slider) value = std::round(value);
    if (known.kind != protocol::ControlKind::button) known.value = std::clamp(value, known.min, known.max);
    parts_->send(protocol::SetControl{control, known.value});
}

bool Feed::is_paused() const {
    return parts_->is_paused;
}

void Feed::set_paused(bool is_paused) {
    parts_->is_paused = is_paused && parts_->connection;
    parts_->send(protocol::Run{is_paused, 0});
}

void Feed::step() {
    parts_->is_paused = parts_->connection.has_value();
    parts_->send(protocol::Run{1, 1});
}

void Feed::set_closed(bool is_closed) {
    if (std::exchange(parts_->is_closed, is_closed) != is_closed) parts_->send(protocol::SetClosed{is_closed});
}

FeedPace Feed::pace() const {
    return parts_->pace;
}

void Feed::set_pace(FeedPace pace) {
    if (!client::Pace::is_share(pace.share) || !client::Pace::is_fps(pace.fps))
        throw InputError("the share must be from 0.001 to 1, and the frame rate 0 or from 0.1 to 1000");
    parts_->pace = pace;
    parts_->send(protocol::SetPace{pace.share, pace.fps});
}

void Feed::note_drawn(double cost) {
    constexpr double frames_remembered = 4;
    parts_->total_cost += cost;
    if (std::exchange(parts_->has_undrawn_change, false)) {
        parts_->heartbeat.draw_cost += (cost - parts_->heartbeat.draw_cost) / frames_remembered;
        ++parts_->frames_drawn;
    }
    for (const double call_time : parts_->arrivals.take_call_times()) {
        parts_->total_latency += protocol::now() - call_time;
        ++parts_->calls_drawn;
    }
}

const FeedFigures& Feed::figures() const {
    return parts_->figures;
}

bool Feed::has_screenshot_request() const {
    return !parts_->screenshot_requests.empty();
}

std::optional<ScreenshotRequest> Feed::take_screenshot_request() {
    if (parts_->screenshot_requests.empty()) return std::nullopt;
    const ScreenshotRequest request = parts_->screenshot_requests.front();
    parts_->screenshot_requests.pop_front();
    return request;
}

void Feed::finish_screenshot(const ScreenshotRequest& request, std::string_view error) {
    parts_->send(protocol::ScreenshotDone{request.id, error});
}

std::vector<protocol::WatchCamera> Feed::camera_requests() const {
    std::vector<protocol::WatchCamera> all;
    all.reserve(parts_->camera_requests.size());
    for (const auto& [name, request] : parts_->camera_requests) all.push_back(request);
    return all;
}

void Feed::finish_camera_request(const std::string& name) {
    parts_->camera_revisions[name] = parts_->camera_requests.extract(name).mapped().revision;
}

void Feed::send_camera(const std::string& name, const protocol::Pose& pose, Size size) {
    // A program that is stopped gets only the newest, once it goes on.
    if (!parts_->connection || parts_->connection->has_unsent()) return;
    if (parts_->cameras_sent.size() > 4 * protocol::max_names) parts_->cameras_sent.clear();
    const auto revision = parts_->camera_revisions.find(name);
    const protocol::CameraMoved camera{
        revision == parts_->camera_revisions.end() ? 0 : revision->second, pose, size.width, size.height, {name}};
    if (std::exchange(parts_->cameras_sent[name], camera) != camera) parts_->send(camera);
}

void Feed::send_click(const protocol::Click& click) {
    parts_->send(click);
}

void Feed::tell_program(const std::string& text) {
    if (parts_->notices.size() < max_notices && parts_->notices.insert(text).second)
        parts_->send(protocol::Notice{{text}});
}

}  // namespace warpglass
