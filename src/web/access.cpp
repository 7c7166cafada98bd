#include "web/access.hpp"

#include <arpa/inet.h>
#include <fmt/ranges.h>
#include <libwebsockets.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass::web {
namespace {

// Any port will do, since a tunnel may end on another one.
std::string name_in(std::string_view host) {
    const std::size_t colon = host.rfind(':');
    if (colon != host.npos && std::ranges::all_of(host.substr(colon + 1), is_digit)) host = host.substr(0, colon);
    return lower_case(host);
}

// Only a name can be pointed at this server by another site's DNS.
bool is_address(const std::string& name) {
    in6_addr address{};
    if (!name.starts_with('[') || !name.ends_with(']')) return inet_pton(AF_INET, name.c_str(), &address) == 1;
    return inet_pton(AF_INET6, name.substr(1, name.size() - 2).c_str(), &address) == 1;
}

bool is_secret(std::string_view given, const std::string& secret) {
    return given.size() == secret.size() && lws_timingsafe_bcmp(given.data(), secret.data(), secret.size()) == 0;
}

}  // namespace

std::string random_token() {
    std::array<unsigned char, 16> bytes{};
    if (getentropy(bytes.data(), bytes.size()) != 0) throw Error("the system gives no random numbers");
    return fmt::format("{:02x}", fmt::join(bytes, ""));
}

Access::Access(const std::vector<std::string>& allowed_names) {
    for (const std::string& name : allowed_names) allowed_names_.push_back(name_in(name));
}

bool Access::is_allowed(const std::string& name) const {
    return std::ranges::count(allowed_names_, name) > 0;
}

std::string Access::refusal(std::string_view host, std::string_view origin, std::string_view token) const {
    const std::string name = name_in(host);
    if (name != "localhost" && !is_address(name) && !is_allowed(name))
        return fmt::format("The name {} is not allowed. Start the server with --allow-host NAME.", excerpt(name));

    std::string_view site = origin;
    const bool is_web = take_word(site, "http://") || take_word(site, "https://");
    // A proxy may have rewritten the host, but it passes on the origin.
    if (!origin.empty() && !(is_web && (lower_case(site) == lower_case(host) || is_allowed(name_in(site)))))
        return fmt::format("Pages from {} are not allowed. A proxy needs --allow-host NAME.", excerpt(origin));

    if (!is_secret(token, token_))
        return "This needs the whole link that the server printed. Each start of the server makes a new one.";
    return {};
}

bool Access::admits_proxy(std::string_view host, std::string_view origin, std::string_view token,
                          std::string_view key) {
    if (!is_secret(token, token_) || !is_secret(key, proxy_key_)) return false;
    // The request for the page has no origin, and its WebSocket is the first that has one.
    if (!proxy_ && (origin.starts_with("http://") || origin.starts_with("https://")))
        proxy_ = {std::string(host), std::string(origin)};
    if (!proxy_) return origin.empty();
    return host == proxy_->host && (origin.empty() || origin == proxy_->origin);
}

}  // namespace warpglass::web
