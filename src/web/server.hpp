#pragma once

#include <atomic>
#include <thread>

#include "platform/atomic_file.hpp"
#include "web/access.hpp"
#include "web/listener.hpp"
#include "web/server_options.hpp"
#include "web/tabs.hpp"
#include "web/uploads.hpp"

struct lws;
struct lws_context;

namespace warpglass::web {

struct HttpRequest;

// Serves the page, its WebSocket, uploads and downloads, on a thread of its own.
class Server {
public:
    // Throws InputError if it cannot listen there.
    explicit Server(const ServerOptions& options);
    ~Server();
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;

    const Listener& listener() const { return listener_; }
    // It holds the token.
    std::string link() const;
    const Access& access() const { return access_; }
    Tabs& tabs() { return tabs_; }

private:
    struct Connection {
        std::optional<Tabs::Id> tab;
        bool is_closed_by_user = false;
        std::string message;  // as much as has arrived
        std::unique_ptr<platform::AtomicFile> upload;
        std::filesystem::path to_open;
    };
    struct Callbacks;

    void run();
    void accept_all(lws* listener);
    std::string refusal(const HttpRequest& request);
    int answer(lws* handle);
    int begin_upload(lws* handle, const HttpRequest& request);
    int continue_upload(lws* handle, std::string_view bytes);
    int finish_upload(lws* handle);
    int open_tab(lws* handle);
    int receive(lws* handle, std::string_view bytes);
    int note_close(lws* handle, std::string_view bytes);
    int send_next(lws* handle);
    void ask_to_send();
    void check_tabs();
    void forget(lws* handle);

    Listener listener_;
    Access access_;
    Uploads uploads_;
    lws_context* context_ = nullptr;
    Tabs tabs_;
    std::map<lws*, Connection> connections_;
    std::atomic<bool> is_stopping_ = false;
    std::thread thread_;
};

}  // namespace warpglass::web
