#include "sim/views/tally.hpp"

#include <fmt/format.h>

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
    open_.clear();
    total_ = 0;
    stale_ = view_->subjects(false);
  }
  std::ranges::sort(stale_);
  stale_.erase(std::unique(stale_.begin(), stale_.end()), stale_.end());
  for (const kube::Key& subject : stale_) recount(subject);
  stale_.clear();
  return expectation_.is_met_by(total_) && open_.empty() && (!expectation_.denies_all() || view_->gaps().empty());
}

bool Tally::may_hold_by_old_state(std::optional<std::int64_t> disruption) {
  return std::ranges::all_of(matches_, [&](const auto& match) {
    return view_->is_leaving(match.first) || (disruption && !view_->is_newer_than(match.first, *disruption));
  });
}

void Tally::recount(const kube::Key& subject) {
  if (const auto counted = matches_.extract(subject)) total_ -= counted.mapped();
  open_.erase(subject);
  std::size_t count = 0;
  for (const Json& document : view_->documents(subject)) {
    std::string why_open;
    const Fit fit = expectation_.pattern().fit(document, &why_open);
    if (fit == Fit::Yes) ++count;
    if (fit == Fit::Open && expectation_.denies_all()) open_[subject] = std::move(why_open);
  }
  if (count == 0) return;
  matches_[subject] = count;
  total_ += count;
}

reports::Failure Tally::failure(std::string_view lead) {
  const std::vector<std::string> gaps = view_->gaps();
  reports::Failure failure{.code = "step"};
  if (!expectation_.is_met_by(total_)) {
    failure = describe_mismatch(cluster_, expectation_, *view_, lead);
  } else if (open_.empty()) {
    failure.message = fmt::format("{}: nothing matches, but that proves no absence", lead);
  } else {
    const auto& [subject, why] = *open_.begin();
    failure.message = fmt::format("{}: it cannot be told whether {} matches: {}", lead, subject.str(), why);
    failure.details.emplace_back(
        "an error is no proof of absence; in $cel, guard a key that may be missing with has()");
  }
  failure.details.insert(failure.details.end(), gaps.begin(), gaps.end());
  return failure;
}

}  // namespace fauxlet::sim
