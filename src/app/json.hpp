#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "state/parameter.hpp"

namespace warpglass {

using Json = nlohmann::ordered_json;

inline Json to_json_value(const Value& value) {
    return std::visit([](const auto& held) { return Json(held); }, value);
}

inline void print_json(const Json& document) {
    fmt::print("{}\n", document.dump(2, ' ', false, Json::error_handler_t::replace));
}

}  // namespace warpglass
