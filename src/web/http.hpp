// Requests and replies over libwebsockets. Each connection carries one request.
#pragma once

#include <filesystem>
#include <map>
#include <string>

struct lws;

namespace warpglass::web {

// The path is ignored, so that a proxy may put any prefix on it.
struct HttpRequest {
    explicit HttpRequest(lws* connection);

    // From the query, or from a WebSocket's subprotocol NAME.VALUE, which proxies do not log. Empty if there is none.
    std::string argument(const std::string& name) const;

    bool is_get = false, is_post = false;
    std::string host, origin, content_length;
    std::map<std::string, std::string> arguments;
};

struct HttpReply {
    int status = 200;
    std::string body;
    std::string type = "text/plain; charset=utf-8";
    std::string policy = "default-src 'none'; sandbox";  // Content-Security-Policy
    bool is_for_any_origin = false;
};

// These return what libwebsockets' callback must return.
int send_reply(lws* connection, const HttpReply& reply);
int send_attachment(lws* connection, const std::filesystem::path& path);

}  // namespace warpglass::web
