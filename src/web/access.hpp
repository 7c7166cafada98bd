#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass::web {

// 128 bits from the system, as hexadecimal digits.
std::string random_token();

// Decides who is served. Whoever passes can read files and run kernels as the user.
class Access {
public:
    // Makes a fresh token. The names are those of proxies, or of this machine, that browsers may use.
    explicit Access(const std::vector<std::string>& allowed_names);

    const std::string& token() const { return token_; }

    // Why a request is refused; empty if it is not. The origin is empty where a request has none.
    std::string refusal(std::string_view host, std::string_view origin, std::string_view token) const;

    // A notebook cannot know the name of its proxy, so its page brings this second secret, which no link holds.
    const std::string& proxy_key() const { return proxy_key_; }
    // The first page with both secrets binds the key to its host and origin, and from then on it admits no others.
    bool admits_proxy(std::string_view host, std::string_view origin, std::string_view token, std::string_view key);

    // No request holds this secret, so a page that hears it knows that no other program has taken the port.
    const std::string& proof() const { return proof_; }

private:
    struct Proxy {
        std::string host, origin;
    };

    bool is_allowed(const std::string& name) const;

    std::vector<std::string> allowed_names_;
    std::string token_ = random_token(), proxy_key_ = random_token(), proof_ = random_token();
    std::optional<Proxy> proxy_;
};

}  // namespace warpglass::web
