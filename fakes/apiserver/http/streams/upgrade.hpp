#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "fakes/apiserver/http/front_state.hpp"

namespace fauxlet::fakes::apiserver::http {

/// A sender is held back while more than this waits for its reader.
inline constexpr std::size_t kMostWaitingBytes = std::size_t{256} << 10U;

/// What a request's connection is to become.
struct Upgrade {
  using Protocols = std::initializer_list<std::string_view>;

  /// Takes the first of the client's protocols that is among those served over its kind of connection.
  static kube::ApiResult<Upgrade> negotiate(const Visit& visit, Protocols over_websocket, Protocols over_spdy);

  void accept(wire::http::Exchange& exchange, wire::http::UpgradeHandlers handlers) const;

  /// Otherwise it is SPDY.
  bool websocket = false;
  std::string protocol;
};

/// Fails for a pod that is on no node.
kube::ApiResult<> check_assigned(const kube::Object& pod);

}  // namespace fauxlet::fakes::apiserver::http
