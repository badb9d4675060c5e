#include "sim/views/tally.hpp"

#include <algorithm>

#include "sim/views/mismatch.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim {

Tally::Tally(Cluster& cluster, const Expectation& expectation)
    : cluster_(cluster),
      expectation_(expectation),
      view_(expectation.view().open(cluster, expectation.source().json(), expectation.resource())),
      stale_(view_->subjects(false)),
      changes_(
          cluster.world().trace().observe([this](const TraceEntry& entry) { view_->affected_by(entry, stale_); })) {}

bool Tally::holds() {
  if (view_->untraced()) {
    matches_.clear();
    total_ = 0;
    stale_ = view_->subjects(false);
  }
  std::ranges::sort(stale_);
  stale_.erase(std::unique(stale_.begin(), stale_.end()), stale_.end());
  for (const kube::Key& subject : stale_) recount(subject);
  stale_.clear();
  return expectation_.is_met_by(total_);
}

void Tally::recount(const kube::Key& subject) {
  if (const auto counted = matches_.extract(subject)) total_ -= counted.mapped();
  const auto matches = [this](const Json& document) { return expectation_.pattern().matches(document); };
  const auto count = static_cast<std::size_t>(std::ranges::count_if(view_->documents(subject), matches));
  if (count == 0) return;
  matches_[subject] = count;
  total_ += count;
}

reports::Failure Tally::failure(std::string_view lead) {
  return describe_mismatch(cluster_, expectation_, *view_, lead);
}

}  // namespace fauxlet::sim
