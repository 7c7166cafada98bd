#pragma once

#include <optional>
#include <string>
#include <vector>

namespace warpglass::web {

struct ServerOptions {
    std::string host = "127.0.0.1";
    std::optional<int> port;
    std::vector<std::string> allowed_names;
};

}  // namespace warpglass::web
