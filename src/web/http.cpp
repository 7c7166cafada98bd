#include "web/http.hpp"

#include <fmt/format.h>
#include <libwebsockets.h>

#include <sstream>

namespace warpglass::web {
namespace {

// The link holds the token, so it must reach neither a referrer nor a cache.
constexpr std::string_view usual_headers =
    "referrer-policy: no-referrer\r\ncache-control: no-store\r\nx-content-type-options: nosniff\r\n"
    "connection: close\r\n";

std::string header(lws* connection, lws_token_indexes token) {
    std::string text(lws_hdr_total_length(connection, token) + 1, '\0');
    text.resize(std::max(0, lws_hdr_copy(connection, text.data(), static_cast<int>(text.size()), token)));
    return text;
}

std::string percent_encoded(std::string_view text) {
    std::string encoded;
    for (const unsigned char byte : text) encoded += fmt::format("%{:02X}", byte);
    return encoded;
}

}  // namespace

HttpRequest::HttpRequest(lws* connection)
    : is_get(lws_hdr_total_length(connection, WSI_TOKEN_GET_URI) > 0),
      is_post(lws_hdr_total_length(connection, WSI_TOKEN_POST_URI) > 0),
      host(header(connection, WSI_TOKEN_HOST)),
      origin(header(connection, WSI_TOKEN_ORIGIN)),
      content_length(header(connection, WSI_TOKEN_HTTP_CONTENT_LENGTH)) {
    char pair[1024];
    for (int index = 0, size = 0;
         (size = lws_hdr_copy_fragment(connection, pair, sizeof pair, WSI_TOKEN_HTTP_URI_ARGS, index)) >= 0; ++index) {
        const std::string_view text(pair, size);
        if (const std::size_t equals = text.find('='); equals != text.npos)
            arguments.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
    std::istringstream subprotocols(header(connection, WSI_TOKEN_PROTOCOL));
    for (std::string text; std::getline(subprotocols >> std::ws, text, ',');) {
        if (const std::size_t dot = text.find('.'); dot != text.npos)
            arguments.emplace(text.substr(0, dot), text.substr(dot + 1));
    }
}

std::string HttpRequest::argument(const std::string& name) const {
    const auto found = arguments.find(name);
    return found == arguments.end() ? "" : found->second;
}

// The library sends what is left of a write before it closes the connection.
int send_reply(lws* connection, const HttpReply& reply) {
    std::string bytes(LWS_PRE, '\0');
    bytes += fmt::format(
        "HTTP/1.1 {} {}\r\n{}{}content-security-policy: {}\r\ncontent-type: {}\r\ncontent-length: {}\r\n\r\n{}",
        reply.status, reply.status == 200 ? "OK" : "Refused", usual_headers,
        reply.is_for_any_origin ? "access-control-allow-origin: *\r\n" : "", reply.policy, reply.type,
        reply.body.size(), reply.body);
    lws_write(connection, reinterpret_cast<unsigned char*>(&bytes[LWS_PRE]), bytes.size() - LWS_PRE,
              LWS_WRITE_HTTP_HEADERS);
    return -1;
}

int send_attachment(lws* connection, const std::filesystem::path& path) {
    const std::string headers = fmt::format("{}content-disposition: attachment; filename*=UTF-8''{}\r\n", usual_headers,
                                            percent_encoded(path.filename().native()));
    const int outcome = lws_serve_http_file(connection, path.c_str(), "application/octet-stream", headers.c_str(),
                                            static_cast<int>(headers.size()));
    return outcome == 0 ? 0 : -1;
}

}  // namespace warpglass::web
