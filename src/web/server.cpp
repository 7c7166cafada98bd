#include "web/server.hpp"

#include <fcntl.h>
#include <libwebsockets.h>
#include <netinet/tcp.h>
#include <sys/timerfd.h>

#include <utility>

#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "platform/log.hpp"
#include "platform/signals.hpp"
#include "web/http.hpp"
#include "web/limits.hpp"
#include "web/page.hpp"

namespace warpglass::web {
namespace {

constexpr int go_on = 0, hang_up = -1;

std::vector<std::string> names_for(const ServerOptions& options, const Listener& listener) {
    std::vector<std::string> names = options.allowed_names;
    if (!listener.is_loopback()) names.insert(names.end(), {options.host, machine_name()});
    return names;
}

// The page shows the reason.
int close_socket(lws* handle, lws_close_status status, std::string reason) {
    constexpr std::size_t max_reason_bytes = 120;
    lws_close_reason(handle, status, reinterpret_cast<unsigned char*>(reason.data()),
                     std::min(reason.size(), max_reason_bytes));
    return hang_up;
}

}  // namespace

// No exception may pass through the library, and none costs more than its own connection.
struct Server::Callbacks {
    static Server& server_of(lws* handle) { return *static_cast<Server*>(lws_context_user(lws_get_context(handle))); }

    static int on_connection(lws* handle, lws_callback_reasons reason, void* /*user*/, void* data,
                             std::size_t size) try {
        const auto bytes = [&] { return std::string_view(static_cast<const char*>(data), size); };
        switch (reason) {
            case LWS_CALLBACK_HTTP: return server_of(handle).answer(handle);
            case LWS_CALLBACK_HTTP_BODY: return server_of(handle).continue_upload(handle, bytes());
            case LWS_CALLBACK_HTTP_BODY_COMPLETION: return server_of(handle).finish_upload(handle);
            case LWS_CALLBACK_HTTP_FILE_COMPLETION: return hang_up;
            case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE: return confirm_upgrade(handle, static_cast<const char*>(data));
            case LWS_CALLBACK_ESTABLISHED: return server_of(handle).open_tab(handle);
            case LWS_CALLBACK_RECEIVE: return server_of(handle).receive(handle, bytes());
            case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE: return server_of(handle).note_close(handle, bytes());
            case LWS_CALLBACK_SERVER_WRITEABLE: return server_of(handle).send_next(handle);
            case LWS_CALLBACK_EVENT_WAIT_CANCELLED: server_of(handle).ask_to_send(); return go_on;
            case LWS_CALLBACK_CLOSED:
            case LWS_CALLBACK_WSI_DESTROY: server_of(handle).forget(handle); return go_on;
            default: return go_on;
        }
    } catch (const std::exception& error) {
        if (reason != LWS_CALLBACK_RECEIVE) return send_reply(handle, {400, error.what()});
        log_line(fmt::format("a browser was dropped: {}", error.what()));
        return close_socket(handle, LWS_CLOSE_STATUS_POLICY_VIOLATION, error.what());
    }

    static int confirm_upgrade(lws* handle, const char* protocol) {
        const std::string refusal = lower_case(protocol) == "websocket" ? server_of(handle).refusal(HttpRequest(handle))
                                                                        : "Only HTTP/1.1 and WebSocket are served.";
        return refusal.empty() ? go_on : send_reply(handle, {403, refusal});
    }

    static int on_listener(lws* handle, lws_callback_reasons reason, void* /*user*/, void* /*data*/,
                           std::size_t /*size*/) {
        if (reason == LWS_CALLBACK_RAW_RX_FILE) server_of(handle).accept_all(handle);
        return go_on;
    }

    static int on_timer(lws* handle, lws_callback_reasons reason, void* /*user*/, void* /*data*/,
                        std::size_t /*size*/) {
        std::uint64_t ticks = 0;
        if (reason == LWS_CALLBACK_RAW_RX_FILE && read(lws_get_socket_fd(handle), &ticks, sizeof ticks) > 0)
            server_of(handle).check_tabs();
        return go_on;
    }

    static constexpr std::size_t read_bytes = 1 << 16, write_bytes = 1 << 22;
    static constexpr lws_protocols protocols[]{{"warpglass", on_connection, 0, read_bytes, 0, nullptr, write_bytes},
                                               {"listener", on_listener, 0, 0, 0, nullptr, 0},
                                               {"timer", on_timer, 0, 0, 0, nullptr, 0},
                                               {}};
};

Server::Server(const ServerOptions& options)
    : listener_(options.host, options.port),
      access_(names_for(options, listener_)),
      tabs_([this] { lws_cancel_service(context_); }) {
    platform::ignore_broken_pipe_signal();
    // Its log would hold the token.
    lws_set_log_level(0, nullptr);
    lws_context_creation_info settings{};
    settings.port = CONTEXT_PORT_NO_LISTEN_SERVER;
    settings.protocols = Callbacks::protocols;
    settings.user = this;
    settings.uid = settings.gid = -1;
    settings.timeout_secs = max_silent_seconds;
    settings.fd_limit_per_thread = 2 * max_connections;
    settings.pt_serv_buf_size = Callbacks::read_bytes;
    // Browsers send along the cookies of everything else on localhost.
    settings.max_http_header_data2 = 1 << 15;
    context_ = lws_create_context(&settings);
    if (context_ == nullptr) throw Error("libwebsockets cannot start");

    const int timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    const itimerspec each_second{{1, 0}, {1, 0}};
    timerfd_settime(timer, 0, &each_second, nullptr);
    // The library closes what it adopts.
    for (const auto& [descriptor, protocol] :
         {std::pair{fcntl(listener_.descriptor(), F_DUPFD_CLOEXEC, 0), "listener"}, {timer, "timer"}}) {
        lws_sock_file_fd_type file{};
        file.filefd = descriptor;
        lws_adopt_descriptor_vhost(lws_get_vhost_by_name(context_, "default"), LWS_ADOPT_RAW_FILE_DESC, file, protocol,
                                   nullptr);
    }
    thread_ = std::thread(&Server::run, this);
}

Server::~Server() {
    tabs_.say_goodbye();
    is_stopping_ = true;
    lws_cancel_service(context_);
    thread_.join();
    while (!connections_.empty()) forget(connections_.begin()->first);
    lws_context_destroy(context_);
}

std::string Server::link() const {
    return fmt::format("http://{}:{}/?token={}", listener_.host(), listener_.port(), access_.token());
}

void Server::run() {
    // The pages hang up when they hear it. Closing first could reset a connection, which drops what it has not read.
    constexpr double goodbye_ms = 1000;
    while (!is_stopping_) lws_service(context_, 0);
    for (const Stopwatch clock; !tabs_.is_empty() && clock.milliseconds() < goodbye_ms;) {
        ask_to_send();
        lws_service(context_, -1);
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

void Server::accept_all(lws* listener) {
    for (int socket = 0;
         (socket = accept4(listener_.descriptor(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC)) >= 0;) {
        if (connections_.size() >= max_connections) {
            close(socket);
            continue;
        }
        const int yes = 1;
        setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
        if (lws* handle = lws_adopt_socket_vhost(lws_get_vhost(listener), socket)) connections_[handle];
    }
}

void Server::forget(lws* handle) {
    const auto connection = connections_.extract(handle);
    if (connection && connection.mapped().tab)
        tabs_.close(*connection.mapped().tab, connection.mapped().is_closed_by_user);
}

std::string Server::refusal(const HttpRequest& request) {
    const std::string token = request.argument("token");
    if (access_.admits_proxy(request.host, request.origin, token, request.argument("proxy_key"))) return {};
    return access_.refusal(request.host, request.origin, token);
}

int Server::answer(lws* handle) {
    HttpRequest request(handle);
    // A notebook asks for the proof from its own origin. The proof admits nobody, and it needs the token.
    const bool asks_for_proof = request.is_get && request.arguments.contains("prove");
    if (asks_for_proof) request.origin.clear();
    if (const std::string cause = refusal(request); !cause.empty()) return send_reply(handle, {403, cause});
    if (asks_for_proof) return send_reply(handle, {.body = access_.proof(), .is_for_any_origin = true});
    if (request.is_post) return begin_upload(handle, request);
    if (!request.is_get) return send_reply(handle, {405, "Only GET and POST are served."});
    if (!request.arguments.contains("download")) return send_reply(handle, page_reply(access_.proof()));

    // Only a file that the app has saved has a number, so a request never names a path.
    const auto path = tabs_.download(parse_number<std::size_t>(request.argument("download")).value_or(SIZE_MAX));
    if (std::error_code ignored; !path || !std::filesystem::is_regular_file(*path, ignored))
        return send_reply(handle, {404, "The server has no such file."});
    return send_attachment(handle, *path);
}

int Server::begin_upload(lws* handle, const HttpRequest& request) {
    const std::optional<std::uint64_t> bytes = parse_number<std::uint64_t>(request.content_length);
    if (bytes.value_or(0) == 0) throw InputError("it is empty");
    const std::filesystem::path path = uploads_.place_for(request.argument("upload"), *bytes);
    Connection& connection = connections_.at(handle);
    connection.upload = std::make_unique<platform::AtomicFile>(path, platform::AtomicFile::Upload{});
    if (request.argument("open") != "false") connection.to_open = path;
    return go_on;
}

int Server::continue_upload(lws* handle, std::string_view bytes) {
    const Connection& connection = connections_.at(handle);
    if (!connection.upload) return hang_up;
    connection.upload->append(bytes);
    return go_on;
}

int Server::finish_upload(lws* handle) {
    Connection& connection = connections_.at(handle);
    if (!connection.upload) return hang_up;
    std::exchange(connection.upload, nullptr)->commit();
    if (!connection.to_open.empty()) tabs_.open_upload(connection.to_open);
    return send_reply(handle, {200, ""});
}

int Server::open_tab(lws* handle) {
    Connection& connection = connections_.at(handle);
    connection.tab = tabs_.open();
    if (!connection.tab)
        return close_socket(handle, LWS_CLOSE_STATUS_POLICY_VIOLATION,
                            fmt::format("{} tabs are already open", max_tabs));
    lws_callback_on_writable(handle);
    return go_on;
}

int Server::receive(lws* handle, std::string_view bytes) {
    Connection& connection = connections_.at(handle);
    if (!connection.tab) return hang_up;
    if (lws_frame_is_binary(handle) != 0) throw InputError("it sent a binary message");
    if (connection.message.size() + bytes.size() + lws_remaining_packet_payload(handle) > max_message_bytes)
        throw InputError("it sent a message of over 1 MiB");
    connection.message += bytes;
    if (lws_is_final_fragment(handle) != 0) tabs_.receive(*connection.tab, std::exchange(connection.message, {}));
    return go_on;
}

int Server::note_close(lws* handle, std::string_view bytes) {
    // The page gives the status 4000 when it will connect again.
    connections_.at(handle).is_closed_by_user = !bytes.starts_with("\x0f\xa0");
    return go_on;
}

// The library keeps what the socket does not take, and asks for no more until that has gone.
int Server::send_next(lws* handle) {
    const std::optional<Tabs::Id> tab = connections_.at(handle).tab;
    std::optional<Outgoing> message = tab ? tabs_.next_message(*tab) : std::nullopt;
    if (!message) return go_on;
    std::string& bytes = message->bytes.insert(0, LWS_PRE, '\0');
    if (lws_write(handle, reinterpret_cast<unsigned char*>(&bytes[LWS_PRE]), bytes.size() - LWS_PRE,
                  message->is_binary ? LWS_WRITE_BINARY : LWS_WRITE_TEXT) < 0)
        return hang_up;
    lws_callback_on_writable(handle);
    return go_on;
}

void Server::ask_to_send() {
    for (const auto& [handle, connection] : connections_) {
        if (connection.tab && tabs_.has_message(*connection.tab)) lws_callback_on_writable(handle);
    }
}

void Server::check_tabs() {
    tabs_.send_figures();
    for (const auto& [handle, connection] : connections_) {
        if (connection.tab && tabs_.is_unresponsive(*connection.tab))
            lws_set_timeout(handle, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
    }
    ask_to_send();
}

}  // namespace warpglass::web
