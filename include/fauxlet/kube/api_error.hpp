#pragma once

#include <string>

#include "fauxlet/core/json.hpp"
#include "fauxlet/core/result.hpp"

namespace fauxlet::kube {

/// A refusal by the API server, or a request that got no answer.
struct ApiError {
  /// The HTTP status; 0 if there was no answer, in which case the request may still have taken effect.
  int code = 0;
  std::string reason;
  std::string message;
  Json details;

  bool not_found() const { return code == 404; }
  bool conflict() const { return reason == "Conflict"; }
  bool already_exists() const { return reason == "AlreadyExists"; }
  bool forbidden() const { return code == 403; }
  bool invalid() const { return code == 422; }
  /// True if `details.causes` has this reason, such as "NamespaceTerminating".
  bool has_cause(std::string_view cause) const { return !details["causes"].item_with("reason", cause).is_null(); }

  /// To and from the API's `Status` object.
  Json to_status() const;
  static ApiError from_status(const Json& status);

  operator Error() const { return Error{message}; }
};

template <class T = void>
using ApiResult = Result<T, ApiError>;

}  // namespace fauxlet::kube
