// What python/warpglass/_server.py needs of the client.
#include "show/client.hpp"

using namespace warpglass::client;

// The file that holds the link of this program's server. It is null while a viewer starts, and empty with no server.
extern "C" WARPGLASS_SHOW_API const char* warpglass_python_link_file() try {
    thread_local std::optional<std::string> path;
    Client* client = running_client();
    path = client != nullptr ? client->link_file() : "";
    return path ? path->c_str() : nullptr;
} catch (const std::exception&) {
    return "";
}

// Returns whether there was one.
extern "C" WARPGLASS_SHOW_API int warpglass_python_dismiss_viewer() {
    Client* client = running_client();
    return client != nullptr && client->dismiss_viewer() ? 1 : 0;
}
