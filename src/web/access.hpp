#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpglass::web {

// Decides who is served. Whoever passes can read files and run kernels as the user.
class Access {
public:
    // Makes a fresh token. The names are those of proxies, or of this machine, that browsers may use.
    explicit Access(const std::vector<std::string>& allowed_names);

    const std::string& token() const { return token_; }

    // Why a request is refused; empty if it is not. The origin is empty where a request has none.
    std::string refusal(std::string_view host, std::string_view origin, std::string_view token) const;

private:
    bool is_allowed(const std::string& name) const;

    std::vector<std::string> allowed_names_;
    std::string token_;
};

// 128 bits from the system, as hexadecimal digits.
std::string random_token();

}  // namespace warpglass::web
