#include "fakes/apiserver/kinds/checks/formats.hpp"

#include <fmt/format.h>

#include "fakes/apiserver/kinds/checks/addresses.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/names.hpp"
#include "src/kube/name_syntax.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_lower_or_digit(char c) { return is_lower(c) || is_digit(c); }
bool is_alphanumeric(char c) { return is_lower_or_digit(c) || (c >= 'A' && c <= 'Z'); }

using CharClass = bool (*)(char);

bool consists_of(std::string_view text, CharClass plain, std::string_view others) {
  return !text.empty() &&
         std::ranges::all_of(text, [&](char c) { return plain(c) || others.find(c) != std::string_view::npos; });
}

using kube::length_faults;

Faults unless(bool right, std::string_view fault) { return right ? Faults() : Faults{std::string(fault)}; }

}  // namespace

Faults formats::dns_label(std::string_view text) { return kube::dns_label_faults(text); }

Faults formats::dns_1035_label(std::string_view text) { return kube::dns_1035_label_faults(text); }

Faults formats::kind_name(std::string_view text) {
  const Faults faults = dns_1035_label(to_lower(text));
  return unless(faults.empty(), "may have mixed case, but should otherwise match: " + join(faults, ","));
}

Faults formats::dns_subdomain(std::string_view text) { return kube::dns_subdomain_faults(text); }

Faults formats::search_domain(std::string_view text) {
  if (text == ".") return {};
  if (text.ends_with('.')) text.remove_suffix(1);
  const auto is_label = [](std::string_view label) {
    if (label.starts_with('_')) label.remove_prefix(1);
    return consists_of(label, is_lower_or_digit, "-_") && is_lower_or_digit(label.front()) &&
           is_lower_or_digit(label.back());
  };
  Faults faults = length_faults(text, 253);
  if (text.empty() || !std::ranges::all_of(split(text, '.'), is_label)) {
    faults.emplace_back(
        "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '_', '-' or '.', and must "
        "start and end with an alphanumeric character");
  }
  return faults;
}

Faults formats::driver_name(std::string_view text) {
  return kube::is_dns_subdomain(text) ? Faults() : dns_subdomain(to_lower(text));
}

Faults formats::qualified_name(std::string_view text) { return kube::qualified_name_faults(text); }

Faults formats::annotation_key(std::string_view text) {
  return kube::is_qualified_name(text) ? Faults() : qualified_name(to_lower(text));
}

Faults formats::label_value(std::string_view text) { return kube::label_value_faults(text); }

Faults formats::path_segment(std::string_view text) {
  if (text == "." || text == "..") return {fmt::format("may not be '{}'", text)};
  Faults faults;
  for (const std::string_view barred : {"/", "%"}) {
    if (contains(text, barred)) faults.push_back(fmt::format("may not contain '{}'", barred));
  }
  return faults;
}

Faults formats::config_key(std::string_view text) {
  Faults faults = length_faults(text, 253);
  if (!consists_of(text, is_alphanumeric, "-_.")) {
    faults.emplace_back(
        "a valid config key must consist of alphanumeric characters, '-', '_' or '.' (e.g. 'key.name',  or 'KEY_NAME', "
        " or "
        "'key-name', regex used for validation is '[-._a-zA-Z0-9]+')");
  }
  if (text == "." || text == "..") {
    faults.push_back(fmt::format("must not be '{}'", text));
  } else if (text.starts_with("..")) {
    faults.emplace_back("must not start with '..'");
  }
  return faults;
}

Faults formats::env_name(std::string_view text) {
  return unless(std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '='; }),
                "a valid environment variable name must consist only of printable ASCII characters other than '='");
}

Faults formats::c_identifier(std::string_view text) {
  return unless(
      consists_of(text, is_alphanumeric, "_") && !is_digit(text.front()),
      "a valid C identifier must start with alphabetic character or '_', followed by a string of alphanumeric "
      "characters "
      "or '_' (e.g. 'my_name',  or 'MY_NAME',  or 'MyName', regex used for validation is '[A-Za-z_][A-Za-z0-9_]*')");
}

Faults formats::header_name(std::string_view text) {
  return unless(
      consists_of(text, is_alphanumeric, "-"),
      "a valid HTTP header must consist of alphanumeric characters or '-' (e.g. 'X-Header-Name', regex used for "
      "validation is '[-A-Za-z0-9]+')");
}

Faults formats::port_name(std::string_view text) {
  Faults faults = length_faults(text, 15);
  if (!consists_of(text, is_lower_or_digit, "-"))
    faults.emplace_back("must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)");
  if (std::ranges::none_of(text, is_lower)) faults.emplace_back("must contain at least one letter (a-z)");
  if (contains(text, "--")) faults.emplace_back("must not contain consecutive hyphens");
  if (text.starts_with('-') || text.ends_with('-')) faults.emplace_back("must not begin or end with a hyphen");
  return faults;
}

Faults formats::percent(std::string_view text) {
  return unless(
      text.ends_with('%') && consists_of(text.substr(0, text.size() - 1), is_digit, ""),
      "a valid percent string must be a numeric string followed by an ending '%' (e.g. '1%',  or '93%', regex used for "
      "validation is '[0-9]+%')");
}

Faults formats::path_without_backsteps(std::string_view text) {
  return unless(!contains(text, "..") || !contains(fmt::format("/{}/", text), "/../"), "must not contain '..'");
}

Faults formats::descending_path(std::string_view text) {
  Faults faults = unless(!text.starts_with('/'), "must be a relative path");
  for (std::string& fault : path_without_backsteps(text)) faults.push_back(std::move(fault));
  return faults;
}

Faults formats::ip_address(std::string_view text) {
  return unless(IpAddress::parse(text).has_value(), "must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)");
}

Faults formats::canonical_ip_address(std::string_view text) {
  const std::optional<IpAddress> address = IpAddress::parse(text);
  if (!address) return ip_address(text);
  return unless(address->str() == text, fmt::format("must be in canonical form ({})", quote(address->str())));
}

Faults formats::cidr(std::string_view text) {
  return unless(IpRange::parse(text).has_value(), "must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)");
}

Faults formats::domain_prefixed_path(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == 0 || slash == std::string_view::npos || slash + 1 == text.size())
    return {R"(must be a domain-prefixed path (such as "acme.io/foo"))"};
  Faults faults = dns_subdomain(text.substr(0, slash));
  if (!consists_of(text.substr(slash + 1), is_alphanumeric, "/-._~%!$&'()*+,;=:"))
    faults.emplace_back("Invalid path (regex used for validation is '[A-Za-z0-9/\\-._~%!$&'()*+,;=:]+')");
  return faults;
}

}  // namespace fauxlet::fakes::apiserver
