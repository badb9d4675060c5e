#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "reports/run_record.hpp"
#include "sim/views/expectation.hpp"

namespace fauxlet::sim {

/// Counts the documents that match an expectation, reading again only what the trace says has changed.
class Tally {
 public:
  /// The expectation must outlive it.
  Tally(Cluster& cluster, const Expectation& expectation);
  Tally(const Tally&) = delete;
  Tally& operator=(const Tally&) = delete;
  ~Tally() = default;

  const Expectation& expectation() const { return expectation_; }
  View& view() { return *view_; }
  bool holds();
  /// True if it may hold only because the cluster has not yet caught up: with a deletion, or with the step that
  /// stopped or started something at this resource version.
  bool may_hold_by_old_state(std::optional<std::int64_t> disruption);
  /// Why it does not hold: the count, and the nearest document or those that are too many. `lead` opens the message.
  reports::Failure failure(std::string_view lead);

 private:
  void recount(const kube::Key& subject);

  Cluster& cluster_;
  const Expectation& expectation_;
  std::unique_ptr<View> view_;
  std::vector<kube::Key> stale_;
  /// Only the subjects that have matches.
  std::map<kube::Key, std::size_t> matches_;
  std::size_t total_ = 0;
  /// Where no document may match: why one of a subject's could not be judged.
  std::map<kube::Key, std::string> open_;
  Subscription changes_;
};

}  // namespace fauxlet::sim
