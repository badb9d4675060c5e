#include <fmt/format.h>
#include "fakes/apiserver/kinds/checks/address_checks.hpp"
#include "fakes/apiserver/kinds/core/service_addresses.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_cluster_ips(const Part& spec, const Json& old_spec) {
  const Part ips = spec["clusterIPs"];
  if (spec["clusterIP"].empty()) {
    if (!ips.empty()) ips.invalid("must be empty when `clusterIP` is not specified");
  } else if (ips.json().item(0) != spec.json()["clusterIP"]) {
    ips.invalid("first value must match `clusterIP`");
  }
  const bool headless = ips.json().item(0) == "None";
  if (headless && ips.size() > 1) ips.invalid("'None' must be the first and only value");
  bool readable = !headless;
  for (std::size_t index = headless ? 1 : 0; index < ips.size(); ++index) {
    // A change is not blamed for a value that was there before.
    if (!old_spec["clusterIPs"].contains(ips.json().item(index)))
      readable &= ips.item(index).must_be(formats::ip_address);
  }
  if (ips.size() > 2) ips.invalid("may only hold up to 2 values");
  if (!readable) return;
  check_one_ip_per_family(ips);
  for (std::size_t index = 0; index < ips.size(); ++index) {
    const Json& family = spec.json()["ipFamilies"].item(index);
    // Only this cluster's family is handed out, so a wish for the other is refused by that name.
    if (family == "IPv4" && contains(ips.item(index).str(), ":"))
      ips.item(index).invalid(
          fmt::format("expected an {} value as indicated by `ipFamilies[{}]`", family.str(), index));
  }
}

void check_family_policy(const Part& spec, const Json& old_spec) {
  const Part policy = spec["ipFamilyPolicy"];
  const std::size_t families = spec["ipFamilies"].size();
  if (policy.str() != "SingleStack") {
    if (families < old_spec["ipFamilies"].size())
      policy.invalid("must be 'SingleStack' to release the secondary IP family");
  } else if (families > 1 || spec["clusterIPs"].size() > 1) {
    policy.invalid(fmt::format("must be 'RequireDualStack' or 'PreferDualStack' when multiple {} are specified",
                               spec["clusterIPs"].size() > 1 ? "cluster IPs" : "IP families"));
  }
}

}  // namespace

bool check_ip_families(const Part& spec, const Json& old_spec) {
  if (spec["type"].str() == "ExternalName") return true;
  const std::size_t before = spec.fault_count();
  const auto is_sound = [&] { return spec.fault_count() == before; };
  const Part families = spec["ipFamilies"];
  const Part policy = spec["ipFamilyPolicy"];
  families.unique();
  for (const Part family : families.items()) family.one_of({"IPv4", "IPv6"});
  policy.one_of({"PreferDualStack", "RequireDualStack", "SingleStack"});
  check_cluster_ips(spec, old_spec);
  if (is_sound()) check_family_policy(spec, old_spec);
  // Only a headless Service without a selector may name a family that the cluster lacks.
  if (!is_sound() || (spec["clusterIP"].str() == "None" && spec["selector"].empty())) return is_sound();
  if (policy.str() == "RequireDualStack") policy.invalid("this cluster is not configured for dual-stack services");
  for (const Part family : families.items()) {
    if (family.str() == "IPv6") family.invalid("not configured on this cluster");
  }
  return is_sound();
}

void check_address_changes(const Part& spec, const Json& old_spec) {
  const Part ips = spec["clusterIPs"];
  if (spec["type"].str() != "ExternalName" && old_spec.has("clusterIP") && old_spec["clusterIP"] != ips.json().item(0))
    ips.item(0).invalid(ips.json(), "may not change once set");
}

}  // namespace fauxlet::fakes::apiserver
