// A program's wish for a picture or a film, checked. Both throw std::invalid_argument.
#pragma once

#include <string>

#include "show/protocol.hpp"
#include "warpglass/show.h"

namespace warpglass::client {

protocol::Screenshot picture_request(const std::string& path, const warpglass_picture& picture);
protocol::Screenshot film_request(const std::string& path, const warpglass_picture& picture, int frames_per_second);
protocol::Screenshot save_request(const std::string& path);

}  // namespace warpglass::client
