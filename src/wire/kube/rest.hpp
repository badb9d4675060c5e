#pragma once

#include <optional>
#include <string_view>

#include "fauxlet/kube/request.hpp"
#include "src/wire/http/message.hpp"

// The API's requests and answers as HTTP.
namespace fauxlet::wire {

/// Fails for a name that would make it another request, such as none or "..".
kube::ApiResult<http::Request> encode_request(const kube::Request& request);
/// A watch's, with bookmarks, which the server is to end after `length`.
kube::ApiResult<http::Request> encode_watch(const kube::Request& request, Duration length);

/// A list's items get their kind. `managed_fields` keeps those.
kube::ApiResult<kube::Response> decode_response(const http::Response& response, bool managed_fields);
/// From a `Status`, or from whatever a proxy has written instead.
kube::ApiError decode_refusal(const http::Response& response);
/// One line of a watch. What cannot be read becomes an Error event.
kube::WatchEvent decode_event(std::string_view line, bool managed_fields);
kube::WatchEvent error_event(const kube::ApiError& error);

/// How long the server asks us to wait before the same request, if it does.
std::optional<Duration> retry_delay(const http::Response& response);

}  // namespace fauxlet::wire
