#include "fauxlet/kube/names.hpp"

#include <algorithm>

#include "fauxlet/core/text.hpp"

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

}  // namespace

bool is_dns_label(std::string_view text) { return text.size() <= kLongestLabel && has_label_form(text); }

bool is_dns_subdomain(std::string_view text) {
  if (text.size() > kLongestSubdomain) return false;
  for (std::size_t dot = text.find('.'); dot != std::string_view::npos; dot = text.find('.')) {
    if (!has_label_form(text.substr(0, dot))) return false;
    text.remove_prefix(dot + 1);
  }
  return has_label_form(text);
}

bool is_label_value(std::string_view text) {
  if (text.empty()) return true;
  return text.size() <= kLongestLabel && is_alphanumeric(text.front()) && is_alphanumeric(text.back()) &&
         std::ranges::all_of(text, [](char c) { return is_alphanumeric(c) || c == '-' || c == '_' || c == '.'; });
}

bool is_qualified_name(std::string_view text) {
  if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
    if (!is_dns_subdomain(text.substr(0, slash))) return false;
    text.remove_prefix(slash + 1);
  }
  return !text.empty() && is_label_value(text);
}

bool is_native_resource(std::string_view name) { return !contains(name, "/") || contains(name, "kubernetes.io/"); }

bool is_extended_resource(std::string_view name) {
  // A quota names it with this prefix, and that must be a valid name too.
  constexpr std::string_view kQuotaPrefix = "requests.";
  return !is_native_resource(name) && !name.starts_with(kQuotaPrefix) && is_qualified_name(name) &&
         kQuotaPrefix.size() + name.find('/') <= kLongestSubdomain;
}

}  // namespace fauxlet::kube
