#pragma once

#include "web/http.hpp"

namespace warpglass::web {

// The files of assets/page as one document, so that the link's token covers all of them and nothing else may load.
HttpReply page_reply(const std::string& proof);

}  // namespace warpglass::web
