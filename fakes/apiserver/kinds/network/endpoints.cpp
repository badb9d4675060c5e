
#include <algorithm>

#include "fakes/apiserver/kinds/checks/address_checks.hpp"
#include "fakes/apiserver/kinds/checks/addresses.hpp"
#include "fakes/apiserver/kinds/checks/metadata.hpp"
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/plain_rules.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_endpoint_names(const Part& endpoint) {
  if (endpoint.has("hostname")) endpoint["hostname"].must_be(formats::dns_label);
  if (endpoint.has("nodeName")) endpoint["nodeName"].must_be(formats::dns_subdomain);
}

void check_endpoint_port(const Part& port) {
  port["name"].must_be_if_set(formats::dns_label);
  port["protocol"].one_of({"SCTP", "TCP", "UDP"});
  if (port.has("appProtocol")) port["appProtocol"].must_be(formats::qualified_name);
}

void default_endpoints(Json& endpoints) {
  edit_each(endpoints, "subsets", [](Json& subset) {
    edit_each(subset, "ports", [](Json& port) { default_if_zero(port, "protocol", "TCP"); });
  });
}

void check_endpoints(const Part& endpoints, const Json& /*old*/) {
  for (const Part subset : endpoints["subsets"].items()) {
    if (!subset.has("addresses") && !subset.has("notReadyAddresses"))
      subset.required("must specify `addresses` or `notReadyAddresses`");
    for (const std::string_view list : {"addresses", "notReadyAddresses"}) {
      for (const Part address : subset[list].items()) {
        check_endpoint_ip(address["ip"]);
        check_endpoint_names(address);
      }
    }
    for (const Part port : subset["ports"].items()) {
      if (subset["ports"].size() > 1) port["name"].require();
      port["port"].between(1, 65535);
      check_endpoint_port(port);
    }
  }
}

void default_endpoint_slice(Json& slice) {
  edit_each(slice, "ports", [](Json& port) {
    default_if_absent(port, "name", "");
    default_if_absent(port, "protocol", "TCP");
  });
}

// New labels make a new generation, and so does a topology that is sent only to be dropped.
void prepare_endpoint_slice(Json& slice, const Json& old, WriteContext& /*context*/) {
  const Json sent = slice["endpoints"];
  edit_each(slice, "endpoints", [](Json& endpoint) { erase_members(endpoint, {"deprecatedTopology"}); });
  if (!old.is_null() && (!sent.shares(slice["endpoints"]) || slice["metadata"]["labels"] != old["metadata"]["labels"]))
    slice.set_at({"metadata", "generation"}, old["metadata"]["generation"].integer() + 1);
}

void check_slice_address(const Part& addresses, const Part& address, const std::string& type) {
  if (type == "FQDN") {
    std::string_view name = address.str();
    if (name.ends_with('.')) name.remove_suffix(1);
    if (address.require() && address.must_be(formats::dns_subdomain, name) && !contains(name, "."))
      address.invalid("should be a domain with at least two segments separated by dots");
  } else if (is_one_of(type, {"IPv4", "IPv6"})) {
    if (type == "IPv6" && !address.must_be(formats::canonical_ip_address)) return;
    check_endpoint_ip(address);
    const std::optional<IpAddress> parsed = IpAddress::parse(address.str());
    if (parsed && parsed->is_v6 != (type == "IPv6"))
      addresses.invalid(address.json(), "must be an " + type + " address");
  }
}

void check_hints(const Part& hints, Format name_format) {
  hints.at_most_items(8);
  if (hints.size() > 8) return;
  hints.unique("name");
  for (const Part hint : hints.items()) hint["name"].must_be(name_format);
}

void check_endpoint_slice(const Part& slice, const Json& old) {
  const Part type = slice["addressType"];
  type.require_one_of({"FQDN", "IPv4", "IPv6"});
  if (!old.is_null()) type.unchanged_from(old["addressType"]);
  slice["ports"].at_most_items(20'000);
  slice["ports"].unique("name");
  for (const Part port : slice["ports"].items()) check_endpoint_port(port);

  for (const Part endpoint : slice["endpoints"].items()) {
    const Part addresses = endpoint["addresses"];
    addresses.require("must contain at least 1 address");
    addresses.at_most_items(100);
    for (const Part address : addresses.items()) check_slice_address(addresses, address, type.str());
    check_endpoint_names(endpoint);
    check_hints(endpoint["hints"]["forZones"], formats::label_value);
    check_hints(endpoint["hints"]["forNodes"], formats::dns_subdomain);
  }
  // The controller here never splits a slice, so its own are exempt from the limit.
  if (slice["metadata"]["labels"].json()["endpointslice.kubernetes.io/managed-by"] != "endpointslice-controller.k8s.io")
    slice["endpoints"].at_most_items(1000);
}

}  // namespace

const KindRules& endpoints_rules() {
  static const PlainRules rules({.creates_on_update = true}, {default_endpoints, check_endpoints});
  return rules;
}

const KindRules& endpoint_slice_rules() {
  static const PlainRules rules({.has_generation = true},
                                {default_endpoint_slice, check_endpoint_slice, nullptr, prepare_endpoint_slice});
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
