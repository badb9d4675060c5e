#include "fakes/scheduler/placement/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::scheduler {

void Diagnosis::add(const NodeState& node, const Rejection& rejection) {
  ++rejected_;
  obstacles_.add({rejection.obstacle});
  for (const std::string_view reason : rejection.reasons) ++reasons_[reason];
  if (rejection.eviction_helps) crowded_.push_back(&node);
}

std::string Diagnosis::summary(std::size_t nodes, std::string_view others) const {
  std::vector<std::string> parts;
  for (const auto& [reason, count] : reasons_) parts.push_back(fmt::format("{} {}", count, reason));
  if (nodes > rejected_) parts.push_back(fmt::format("{} {}", nodes - rejected_, others));
  // As text, counts included, as Kubernetes does.
  std::ranges::sort(parts);
  return none_available(nodes, join(parts, ", "));
}

std::string none_available(std::size_t nodes, std::string_view reasons) {
  return fmt::format("0/{} nodes are available: {}.", nodes, reasons);
}

}  // namespace fauxlet::fakes::scheduler
