#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/apiserver/http/route.hpp"
#include "fauxlet/core/time.hpp"
#include "fauxlet/kube/api_error.hpp"
#include "fauxlet/kube/object.hpp"
#include "fauxlet/kube/request.hpp"

namespace fauxlet::fakes::apiserver {
struct Backend;
}

namespace fauxlet::fakes::apiserver::http {

/// What a service account's token is to stand for.
struct TokenSpec {
  kube::Key account;
  /// "Pod", "Secret" or "Node"; empty for a token that is bound to nothing. A pod's names the pod's node too.
  std::string bound_kind;
  std::string bound_name;
  /// If not empty, the bound object must have it.
  std::string bound_uid;
  /// Empty for the API server's own.
  std::vector<std::string> audiences;
  /// As for a projected token, whose holder may never read the file again.
  Duration lifetime = std::chrono::hours(365 * 24);
  /// Null for straight to the server.
  std::shared_ptr<Route> route;
};

/// Who holds a token.
struct Bearer {
  kube::User user;
  std::shared_ptr<Route> route;
  /// Empty for the API server alone.
  std::vector<std::string> audiences;
};

/// The bearer tokens that one server has given out. They come from the system's randomness, never from the seed.
class Tokens {
 public:
  explicit Tokens(Backend& backend);

  /// For the user "admin" of `system:masters`.
  const std::string& admin() const { return admin_; }
  /// Never expires.
  std::string issue_for(kube::User user, std::shared_ptr<Route> route);
  /// Shaped as a JWT with the claims of a real one, though only this registry can verify it. It ends with its
  /// account, its bound object or its lifetime. Fails if the account or the object does not exist.
  kube::ApiResult<std::string> issue(const TokenSpec& spec);

  /// Null for a token that is unknown or has ended. Good until the next is issued.
  const Bearer* find(std::string_view token) const;
  bool is_for_this_server(const Bearer& bearer) const;
  /// The status of a TokenReview with this spec.
  Json review(const Json& spec) const;

 private:
  struct Bond {
    const kube::Resource* resource = nullptr;
    kube::Key key;
    std::string uid;
  };
  struct Grant {
    Bearer bearer;
    std::vector<Bond> bonds;
    std::optional<Time> expiry;
  };

  kube::ApiResult<Bond> bond_to(const TokenSpec& spec) const;
  std::vector<std::string> audiences_of(const Bearer& bearer) const;
  bool holds(const Grant& grant) const;
  void keep(const std::string& token, Grant grant);

  Backend& backend_;
  std::map<std::string, Grant, std::less<>> grants_;
  std::size_t size_at_next_sweep_ = 64;
  std::string admin_;
};

}  // namespace fauxlet::fakes::apiserver::http
