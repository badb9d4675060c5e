#include "fauxlet/kube/names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "src/kube/name_syntax.hpp"

namespace fauxlet::kube {
namespace {

constexpr std::size_t kLongestLabel = 63;
constexpr std::size_t kLongestSubdomain = 253;

bool is_lower_or_digit(char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'); }
bool is_alphanumeric(char c) { return is_lower_or_digit(c) || (c >= 'A' && c <= 'Z'); }

bool has_label_form(std::string_view text) {
  return !text.empty() && text.front() != '-' && text.back() != '-' &&
         std::ranges::all_of(text, [](char c) { return is_lower_or_digit(c) || c == '-'; });
}

bool has_subdomain_form(std::string_view text) {
  for (std::size_t dot = text.find('.'); dot != std::string_view::npos; dot = text.find('.')) {
    if (!has_label_form(text.substr(0, dot))) return false;
    text.remove_prefix(dot + 1);
  }
  return has_label_form(text);
}

bool has_value_form(std::string_view text) {
  return !text.empty() && is_alphanumeric(text.front()) && is_alphanumeric(text.back()) &&
         std::ranges::all_of(text, [](char c) { return is_alphanumeric(c) || c == '-' || c == '_' || c == '.'; });
}

constexpr std::string_view kSubdomainRule =
    "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', and must start and "
    "end with an "
    "alphanumeric character (e.g. 'example.com', regex used for validation is "
    R"('[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*'))";
constexpr std::string_view kQualifiedRule =
    "must consist of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character "
    "(e.g. "
    "'MyName',  or 'my.name',  or '123-abc', regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]')";

}  // namespace

bool is_dns_label(std::string_view text) { return text.size() <= kLongestLabel && has_label_form(text); }

bool is_dns_subdomain(std::string_view text) { return text.size() <= kLongestSubdomain && has_subdomain_form(text); }

bool is_label_value(std::string_view text) {
  return text.empty() || (text.size() <= kLongestLabel && has_value_form(text));
}

bool is_qualified_name(std::string_view text) {
  if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
    if (!is_dns_subdomain(text.substr(0, slash))) return false;
    text.remove_prefix(slash + 1);
  }
  return !text.empty() && is_label_value(text);
}

NameFaults length_faults(std::string_view text, std::size_t most) {
  if (text.size() <= most) return {};
  return {fmt::format("must be no more than {} characters", most)};
}

NameFaults dns_label_faults(std::string_view text) {
  if (is_dns_label(text)) return {};
  NameFaults faults = length_faults(text, kLongestLabel);
  if (has_label_form(text)) return faults;
  faults.emplace_back(
      has_subdomain_form(text)
          ? "must not contain dots"
          : "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and must start and "
            "end with an alphanumeric character (e.g. 'my-name',  or '123-abc', regex used for validation is "
            "'[a-z0-9]([-a-z0-9]*[a-z0-9])?')");
  return faults;
}

NameFaults dns_1035_label_faults(std::string_view text) {
  NameFaults faults = length_faults(text, kLongestLabel);
  if (has_label_form(text) && text.front() >= 'a') return faults;
  faults.emplace_back(
      "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an alphabetic character, "
      "and end with "
      "an alphanumeric character (e.g. 'my-name',  or 'abc-123', regex used for validation is "
      "'[a-z]([-a-z0-9]*[a-z0-9])?')");
  return faults;
}

NameFaults dns_subdomain_faults(std::string_view text) {
  if (is_dns_subdomain(text)) return {};
  NameFaults faults = length_faults(text, kLongestSubdomain);
  if (!has_subdomain_form(text)) faults.emplace_back(kSubdomainRule);
  return faults;
}

NameFaults qualified_name_faults(std::string_view text) {
  if (is_qualified_name(text)) return {};
  if (std::ranges::count(text, '/') > 1) {
    return {fmt::format("a qualified name {} with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')",
                        kQualifiedRule)};
  }
  NameFaults faults;
  const std::size_t slash = text.find('/');
  if (slash == 0) {
    faults.emplace_back("prefix part must be non-empty");
  } else if (slash != std::string_view::npos) {
    for (const std::string& fault : dns_subdomain_faults(text.substr(0, slash)))
      faults.push_back("prefix part " + fault);
  }
  const std::string_view name = text.substr(slash + 1);
  if (name.empty()) faults.emplace_back("name part must be non-empty");
  for (const std::string& fault : length_faults(name, kLongestLabel)) faults.push_back("name part " + fault);
  if (!has_value_form(name)) faults.push_back(fmt::format("name part {}", kQualifiedRule));
  return faults;
}

NameFaults label_value_faults(std::string_view text) {
  if (is_label_value(text)) return {};
  NameFaults faults = length_faults(text, kLongestLabel);
  if (has_value_form(text)) return faults;
  faults.emplace_back(
      "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', and must start "
      "and end with an "
      "alphanumeric character (e.g. 'MyValue',  or 'my_value',  or '12345', regex used for validation is "
      "'(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?')");
  return faults;
}

bool is_native_resource(std::string_view name) { return !contains(name, "/") || contains(name, "kubernetes.io/"); }

bool is_extended_resource(std::string_view name) {
  // A quota names it with this prefix, and that must be a valid name too.
  constexpr std::string_view kQuotaPrefix = "requests.";
  return !is_native_resource(name) && !name.starts_with(kQuotaPrefix) && is_qualified_name(name) &&
         kQuotaPrefix.size() + name.find('/') <= kLongestSubdomain;
}

}  // namespace fauxlet::kube
