#include "web/page.hpp"

#include <fmt/format.h>

#include "core/embedded.hpp"
#include "web/access.hpp"

namespace warpglass::web {

HttpReply page_reply(const std::string& proof) {
    const auto file = [](const char* name) { return embedded_file(std::string("assets/page/") + name); };
    const std::string nonce = random_token();
    std::string scripts;
    for (const char* name : {"notices.js", "screen.js", "input.js", "files.js", "connection.js"}) scripts += file(name);
    return {.body = fmt::format(fmt::runtime(file("page.html")), fmt::arg("nonce", nonce), fmt::arg("proof", proof),
                                fmt::arg("style", file("page.css")), fmt::arg("scripts", scripts)),
            .type = "text/html; charset=utf-8",
            .policy = fmt::format("default-src 'none'; script-src 'nonce-{0}'; style-src 'nonce-{0}'; img-src data:; "
                                  "connect-src 'self'; base-uri 'none'; form-action 'none'",
                                  nonce)};
}

}  // namespace warpglass::web
