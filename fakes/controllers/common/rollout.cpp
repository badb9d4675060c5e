#include "fakes/controllers/common/rollout.hpp"

#include <algorithm>
#include <limits>
#include <string_view>
#include <tuple>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::controllers {

std::string template_hash(const kube::Object& workload) {
  constexpr std::string_view kDigits = "456789bcdf";
  const std::string text = workload.spec()["template"].dump() + workload.status()["collisionCount"].dump();
  const std::uint64_t wide = stable_hash(text);
  std::string hash = std::to_string(static_cast<std::uint32_t>(wide ^ (wide >> 32U)));
  for (char& digit : hash) digit = kDigits[digit - '0'];
  return hash;
}

std::int64_t scaled_amount(const Json& amount, std::int64_t total, Round round) {
  if (!amount.is_string()) return amount.integer();
  const std::string_view text = amount.str();
  const std::int64_t percent = std::clamp<std::int64_t>(parse_integer(text.substr(0, text.find('%'))).value_or(0), 0,
                                                        std::numeric_limits<std::int32_t>::max());
  return (percent * total + (round == Round::Up ? 99 : 0)) / 100;
}

bool created_before(const kube::Object& left, const kube::Object& right) {
  // Timestamps of one form sort as text.
  return std::tie(left.metadata()["creationTimestamp"].str(), left.name()) <
         std::tie(right.metadata()["creationTimestamp"].str(), right.name());
}

}  // namespace fauxlet::fakes::controllers
