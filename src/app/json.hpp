#pragma once
#include <nlohmann/json.hpp>

namespace plenum::app {

using Json = nlohmann::ordered_json;

/// Names from files and messages about them need not be valid UTF-8.
inline std::string dump(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace); }

}  // namespace plenum::app
