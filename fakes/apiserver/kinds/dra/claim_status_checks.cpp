#include <algorithm>

#include "fakes/apiserver/kinds/checks/metadata.hpp"
#include "fakes/apiserver/kinds/checks/selectors.hpp"
#include "fakes/apiserver/kinds/dra/checks.hpp"
#include "fakes/apiserver/kinds/dra/shares.hpp"
#include "fauxlet/kube/claim.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

bool is_normal_uuid(std::string_view text) {
  constexpr std::string_view kShape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  return std::ranges::equal(text, kShape, [](char c, char wanted) {
    return wanted == '-' ? c == '-' : (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f');
  });
}

void check_share_name(const Part& entry) {
  check_driver_name(entry["driver"]);
  check_pool_name(entry["pool"]);
  entry["device"].must_be(formats::dns_label);
  const Part share = entry["shareID"];
  if (!share.present() || is_normal_uuid(share.str())) return;
  if (share.str().size() != 36) {
    share.invalid("error validating uid: invalid UUID length: " + std::to_string(share.str().size()));
  } else {
    share.invalid(
        "uid must be in RFC 4122 normalized form, `xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx` with lowercase hexadecimal "
        "characters");
  }
}

void check_consumers(const Part& consumers, const kube::ResourceClaim& claim, const Json& old_consumers) {
  for (const Part consumer : consumers.items()) {
    for (const std::string_view field : {"resource", "name", "uid"}) consumer[field].require();
  }
  consumers.at_most_items(256);
  consumers.unique("uid");
  if (consumers.empty()) return;
  if (!claim.allocated()) return consumers.forbidden("may not be specified when `allocated` is not set");
  const auto was_there = [&](const Json& consumer) { return old_consumers.contains(consumer); };
  if (claim.deleting() && !std::ranges::all_of(claim.consumers(), was_there)) {
    consumers.forbidden("new entries may not be added while `deallocationRequested` or `deletionTimestamp` are set");
  }
}

void check_network_data(const Part& network) {
  network["interfaceName"].at_most_bytes(256);
  network["hardwareAddress"].at_most_bytes(128);
  const Part addresses = network["ips"];
  for (const Part address : addresses.items()) {
    if (!formats::cidr(address.str()).empty())
      address.invalid("must be a valid address in CIDR form, (e.g. 10.9.8.7/24 or 2001:db8::1/64)");
  }
  addresses.at_most_items(16);
  addresses.unique();
}

void check_device_statuses(const Part& statuses, const Json& results) {
  for (std::size_t index = 0; index < statuses.size(); ++index) {
    const Part status = statuses.item(index);
    const std::string id = kube::DeviceId::of(status.json()).str();
    check_share_name(status);
    if (!lists_share(results.items(), status.json())) status.invalid(id, "must be an allocated device in the claim");
    if (lists_share(statuses.json().items().first(index), status.json())) status["deviceID"].duplicate(id);
    status["conditions"].at_most_items(8);
    check_conditions(status["conditions"]);
    if (status.has("data")) check_raw_object(status["data"]);
    check_network_data(status["networkData"]);
  }
}

void check_allocation(const Part& allocation, const Json& requests) {
  const Part results = allocation["devices"]["results"];
  for (const Part result : results.items()) {
    check_request_reference(result["request"], requests);
    check_share_name(result);
    check_binding_conditions(result);
  }
  results.at_most_items(32);
  const Part configs = allocation["devices"]["config"];
  for (const Part config : configs.items()) {
    config["source"].require_one_of({"FromClaim", "FromClass"});
    check_request_references(config["requests"], requests);
    check_opaque_config(config);
  }
  configs.at_most_items(64);
  check_node_selector(allocation["nodeSelector"]);
}

}  // namespace

void check_claim_status(const Part& claim, const Json& old_claim) {
  const Part status = claim["status"];
  const Json& old = old_claim["status"];
  check_consumers(status["reservedFor"], kube::Object(claim.json()), old["reservedFor"]);
  check_device_statuses(status["devices"], allocation_results(claim.json()));
  const Part allocation = status["allocation"];
  if (!allocation.present()) return;
  if (old.has("allocation")) return allocation.unchanged_from(old["allocation"]);
  check_allocation(allocation, old_claim["spec"]["devices"]["requests"]);
}

}  // namespace fauxlet::fakes::apiserver
