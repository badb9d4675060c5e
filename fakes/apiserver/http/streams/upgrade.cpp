#include "fakes/apiserver/http/streams/upgrade.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "fakes/apiserver/refusals.hpp"
#include "fauxlet/core/text.hpp"
#include "src/wire/http/spdy.hpp"

namespace fauxlet::fakes::apiserver::http {
namespace {

constexpr const char* kSpdyProtocolHeader = "X-Stream-Protocol-Version";

}  // namespace

kube::ApiResult<Upgrade> Upgrade::negotiate(const Visit& visit, Protocols over_websocket, Protocols over_spdy) {
  const bool websocket = visit.exchange->wants_websocket();
  if (!websocket && to_lower(visit.header("Upgrade")) != to_lower(wire::http::spdy::kUpgrade))
    return refusal::bad_request("Upgrade request required");
  const Protocols served = websocket ? over_websocket : over_spdy;
  const std::vector<std::string> offered =
      visit.http().headers.items(websocket ? "Sec-WebSocket-Protocol" : kSpdyProtocolHeader);
  const auto chosen = std::ranges::find_first_of(offered, served);
  if (chosen != offered.end()) return Upgrade{websocket, *chosen};
  return refusal::not_modelled(visit.front.backend.platform,
                               fmt::format("a stream in another protocol than {}", join(served, " or ")));
}

void Upgrade::accept(wire::http::Exchange& exchange, wire::http::UpgradeHandlers handlers) const {
  if (websocket) return exchange.accept_websocket(protocol, std::move(handlers));
  exchange.accept_upgrade({{"Upgrade", std::string(wire::http::spdy::kUpgrade)}, {kSpdyProtocolHeader, protocol}},
                          std::move(handlers));
}

kube::ApiResult<> check_assigned(const kube::Object& pod) {
  if (!pod.spec()["nodeName"].empty()) return {};
  return refusal::bad_request(fmt::format("pod {} does not have a host assigned", pod.name()));
}

}  // namespace fauxlet::fakes::apiserver::http
