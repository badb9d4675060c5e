#include "fakes/apiserver/kinds/checks/address_checks.hpp"
#include <fmt/format.h>
#include <set>
#include "fakes/apiserver/kinds/checks/addresses.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

struct BarredRange {
  std::string_view name;
  std::string_view v4;
  std::string_view v6;
};

constexpr BarredRange kBarredRanges[] = {{"loopback", "127.0.0.0/8", "::1/128"},
                                         {"link-local", "169.254.0.0/16", "fe80::/10"},
                                         {"link-local multicast", "224.0.0.0/24", "ff02::/10"}};

}  // namespace

void check_endpoint_ip(const Part& ip) {
  if (!ip.must_be(formats::ip_address)) return;
  const IpAddress address = IpAddress::parse(ip.str()).value_or(IpAddress());
  if (address == IpAddress{.is_v6 = address.is_v6}) ip.invalid(fmt::format("may not be unspecified ({})", ip.str()));
  for (const auto& [name, v4, v6] : kBarredRanges) {
    // The multicast range of IPv6 is narrower than the message says.
    const std::string_view range = !address.is_v6 ? v4 : v6.starts_with("ff") ? "ff02::/16" : v6;
    if (IpRange::parse(range).value_or(IpRange()).contains(address))
      ip.invalid(fmt::format("may not be in the {} range ({}, {})", name, v4, v6));
  }
}

void check_is_no_address(const Part& host) {
  if (formats::ip_address(host.str()).empty()) host.invalid("must be a DNS name, not an IP address");
}

void check_balancer_address(const Part& entry) {
  entry["ip"].must_be_if_set(formats::ip_address);
  entry["hostname"].must_be_if_set(formats::dns_subdomain);
  check_is_no_address(entry["hostname"]);
}

void check_one_ip_per_family(const Part& list, std::string_view member) {
  if (list.size() < 2) return;
  std::set<bool> families;
  for (std::size_t index = 0; index < list.size(); ++index) {
    const Json& item = list.json().item(index);
    const std::string& text = (member.empty() ? item : item[member]).str();
    if (const std::optional<IpAddress> address = IpAddress::parse(text)) {
      families.insert(address->is_v6);
      continue;
    }
    list.internal_error(fmt::format("failed to check for dual stack with error:invalid IP[{}]: {}", index, text));
    break;
  }
  if (families.size() != list.size()) list.invalid("may specify no more than one IP for each IP family");
}

}  // namespace fauxlet::fakes::apiserver
