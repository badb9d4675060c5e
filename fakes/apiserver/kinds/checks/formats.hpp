#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace fauxlet::fakes::apiserver {

using Choices = std::initializer_list<std::string_view>;

inline bool is_one_of(std::string_view text, Choices choices) {
  return std::ranges::find(choices, text) != choices.end();
}

using Faults = std::vector<std::string>;
/// Says what is wrong with a text, in Kubernetes's words; nothing if it is right.
using Format = Faults (*)(std::string_view text);

namespace formats {

Faults dns_label(std::string_view text);
/// A DNS label that starts with a letter.
Faults dns_1035_label(std::string_view text);
/// Such a label in either case.
Faults kind_name(std::string_view text);
Faults dns_subdomain(std::string_view text);
/// A domain of a DNS search list: its labels may hold underscores, and it may end in a dot.
Faults search_domain(std::string_view text);
/// Of a CSI or DRA driver: a subdomain of at most 63 characters in either case. Its length is checked apart.
Faults driver_name(std::string_view text);
Faults qualified_name(std::string_view text);
/// A qualified name in either case.
Faults annotation_key(std::string_view text);
Faults label_value(std::string_view text);
/// Anything that can stand in a URL's path, as the name of a role can.
Faults path_segment(std::string_view text);
Faults config_key(std::string_view text);
Faults env_name(std::string_view text);
Faults c_identifier(std::string_view text);
Faults header_name(std::string_view text);
Faults port_name(std::string_view text);
Faults percent(std::string_view text);
/// Relative, and never climbing.
Faults descending_path(std::string_view text);
Faults path_without_backsteps(std::string_view text);
Faults ip_address(std::string_view text);
Faults canonical_ip_address(std::string_view text);
Faults cidr(std::string_view text);
/// Such as "example.com/controller".
Faults domain_prefixed_path(std::string_view text);

}  // namespace formats

}  // namespace fauxlet::fakes::apiserver
