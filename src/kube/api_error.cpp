#include "fauxlet/kube/api_error.hpp"

namespace fauxlet::kube {

Json ApiError::to_status() const {
  Json status = Json::map({{"apiVersion", "v1"},
                           {"code", code},
                           {"kind", "Status"},
                           {"message", message},
                           {"metadata", Json::map()},
                           {"status", "Failure"}});
  if (!reason.empty()) status.set("reason", reason);
  if (!details.is_null()) status.set("details", details);
  return status;
}

ApiError ApiError::from_status(const Json& status) {
  return {static_cast<int>(status["code"].integer()), status["reason"].str(), status["message"].str(),
          status["details"]};
}

}  // namespace fauxlet::kube
