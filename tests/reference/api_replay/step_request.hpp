#pragma once

#include <string>

#include "fauxlet/core/json.hpp"
#include "src/wire/http/message.hpp"

namespace fauxlet::api_replay {

/// "GET pods/a".
std::string describe_step(const Json& step);

/// For a step that names a method. `body` is what its `body`, `from` and `set` come to.
wire::http::Request to_request(const Json& step, const Json& body);

}  // namespace fauxlet::api_replay
