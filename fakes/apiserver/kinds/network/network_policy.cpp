#include <utility>

#include "fakes/apiserver/kinds/checks/addresses.hpp"
#include "fakes/apiserver/kinds/checks/selectors.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/plain_rules.hpp"
#include "fakes/apiserver/kinds/pod/checks.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

/// Each list of rules, and the member in which a rule lists its peers.
constexpr std::pair<std::string_view, std::string_view> kDirections[] = {{"ingress", "from"}, {"egress", "to"}};

void default_network_policy(Json& policy) {
  edit_member(policy, "spec", [](Json& spec) {
    default_if_zero(spec, "policyTypes",
                    spec.has("egress") ? Json::list({"Ingress", "Egress"}) : Json::list({"Ingress"}));
    for (const auto& direction : kDirections) {
      edit_each(spec, direction.first, [](Json& rule) {
        edit_each(rule, "ports", [](Json& port) { default_if_absent(port, "protocol", "TCP"); });
      });
    }
  });
}

void check_port_range(const Part& range) {
  range["protocol"].one_of({"TCP", "UDP", "SCTP"});
  const Part first = range["port"];
  const Part last = range["endPort"];
  if (first.present()) check_port_reference(first);
  if (!last.present()) return;
  if (!first.json().is_int()) {
    return last.invalid(first.present() ? "may not be specified when `port` is non-numeric"
                                        : "may not be specified when `port` is not specified");
  }
  if (last.integer() < first.integer()) last.invalid(first.json(), "must be greater than or equal to `port`");
  last.between(1, 65535);
}

void check_ip_block(const Part& block) {
  if (!block["cidr"].require(formats::cidr)) return;
  const IpRange whole = IpRange::parse(block["cidr"].str()).value_or(IpRange());
  for (const Part exception : block["except"].items()) {
    if (!exception.must_be(formats::cidr)) continue;
    const IpRange part = IpRange::parse(exception.str()).value_or(IpRange());
    if (!whole.contains(part.address) || part.prefix <= whole.prefix)
      exception.invalid("must be a strict subset of `cidr`");
  }
}

void check_network_peer(const Part& peer) {
  peer.require("must specify a peer");
  check_label_selector(peer["podSelector"]);
  check_label_selector(peer["namespaceSelector"]);
  if (!peer.has("ipBlock")) return;
  check_ip_block(peer["ipBlock"]);
  if (peer.size() > 1) peer.forbidden("may not specify both ipBlock and another peer");
}

void check_network_policy(const Part& policy, const Json& /*old*/) {
  const Part spec = policy["spec"];
  check_label_selector(spec["podSelector"]);
  for (const auto& [rules, peers] : kDirections) {
    for (const Part rule : spec[rules].items()) {
      for (const Part range : rule["ports"].items()) check_port_range(range);
      for (const Part peer : rule[peers].items()) check_network_peer(peer);
    }
  }
  const Part types = spec["policyTypes"];
  if (types.size() > 2) return types.invalid("may not specify more than two policyTypes");
  for (const Part type : types.items()) type.one_of({"Ingress", "Egress"});
}

}  // namespace

const KindRules& network_policy_rules() {
  static const PlainRules rules({.has_generation = true}, {default_network_policy, check_network_policy});
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
