#include "sim/explain/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "fauxlet/core/text.hpp"

namespace fauxlet::sim::explain {

std::string listed(const std::vector<std::string>& names) {
  std::set<std::string_view> seen;
  std::vector<std::string_view> shown;
  for (const std::string& name : names) {
    if (seen.insert(name).second && shown.size() <= kShown) shown.push_back(name);
  }
  if (shown.empty()) return "none";
  if (seen.size() == shown.size()) return join(shown, ", ");
  shown.pop_back();
  return fmt::format("{} and {} more", join(shown, ", "), seen.size() - shown.size());
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string lookalike(std::string_view word, const std::vector<std::string>& names) {
  constexpr std::ptrdiff_t kLongestSlip = 2;
  std::string name = nearest(word, names);
  const auto [word_from, name_from] = std::ranges::mismatch(word, name);
  const std::string_view left(word_from, word.end());
  const std::string_view right(name_from, name.end());
  const auto [left_to, right_to] = std::mismatch(left.rbegin(), left.rend(), right.rbegin(), right.rend());
  const std::ptrdiff_t slip = std::max(left.rend() - left_to, right.rend() - right_to);
  return slip <= kLongestSlip && slip < std::ssize(word) ? name : "";
}

bool is_later_version(std::string_view version, std::string_view other) {
  const auto numbers = [](std::string_view text) {
    std::vector<std::int64_t> parts;
    for (const std::string& part : split(text.substr(text.starts_with('v') ? 1 : 0), '.'))
      parts.push_back(parse_integer(part.substr(0, part.find_first_not_of("0123456789"))).value_or(0));
    parts.resize(3);
    return parts;
  };
  return numbers(version) > numbers(other);
}

std::vector<std::string> drivers_of(const kube::ResourceClaim& claim) {
  std::set<std::string> drivers;
  for (const kube::AllocatedDevice& device : claim.devices()) drivers.insert(device.driver());
  return {drivers.begin(), drivers.end()};
}

}  // namespace fauxlet::sim::explain
