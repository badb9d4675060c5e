#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// The syntax of Kubernetes's names. Each function gives the rules that a text breaks, in Kubernetes's words.
namespace fauxlet::kube {

using NameFaults = std::vector<std::string>;

NameFaults length_faults(std::string_view text, std::size_t most);
NameFaults dns_label_faults(std::string_view text);
/// Of a DNS label that must start with a letter.
NameFaults dns_1035_label_faults(std::string_view text);
NameFaults dns_subdomain_faults(std::string_view text);
NameFaults qualified_name_faults(std::string_view text);
NameFaults label_value_faults(std::string_view text);

}  // namespace fauxlet::kube
