#include <algorithm>

#include "fakes/apiserver/kinds/checks/addresses.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/plain_rules.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_ip_address_object(const Part& address, const Json& old) {
  const Part parent = address["spec"]["parentRef"];
  if (!old.is_null()) parent.unchanged_from(old["spec"]["parentRef"]);
  if (!parent.present()) return parent.required();
  parent["group"].must_be_if_set(formats::dns_subdomain);
  parent["resource"].require(formats::path_segment);
  parent["name"].require(formats::path_segment);
  parent["namespace"].must_be_if_set(formats::path_segment);
}

void check_range_list(const Part& ranges) {
  if (!ranges.require("at least one CIDR required")) return;
  if (ranges.size() > 2) return ranges.invalid("may only hold up to 2 values");
  std::vector<bool> families;
  for (const Part text : ranges.items()) {
    if (!text.must_be(formats::cidr)) continue;
    const IpRange range = IpRange::parse(text.str()).value_or(IpRange());
    if (range.str() != text.str()) text.invalid("must be in canonical form, without bits set beyond the prefix length");
    families.push_back(range.address.is_v6);
  }
  if (families.size() == 2 && families.front() == families.back())
    ranges.invalid("may specify no more than one IP for each IP family, i.e 192.168.0.0/24 and 2001:db8::/64");
}

/// A range of the other family may be added later, and nothing else may change.
void check_service_ranges(const Part& object, const Json& old) {
  const Part ranges = object["spec"]["cidrs"];
  const Json& before = old["spec"]["cidrs"];
  if (old.is_null()) return check_range_list(ranges);
  if (ranges.size() < before.size() || ranges.size() > 2) return ranges.unchanged_from(before);
  for (std::size_t i = 0; i < before.size(); ++i) ranges.item(i).unchanged_from(before.item(i));
  if (ranges.size() > before.size()) check_range_list(ranges);
}

}  // namespace

const KindRules& ip_address_rules() {
  static const PlainRules rules({.name_format = formats::canonical_ip_address}, {.check = check_ip_address_object});
  return rules;
}

const KindRules& service_cidr_rules() {
  static const PlainRules rules({.status_spares_metadata = true}, {.check = check_service_ranges});
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
