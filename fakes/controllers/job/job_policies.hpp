#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fakes/controllers/job/job.hpp"

namespace fauxlet::fakes::controllers {

struct FailureRuling {
  /// "Count", "Ignore", "FailJob" or "FailIndex".
  std::string action = "Count";
  std::string message;
};

/// What the first rule of `podFailurePolicy` that matches says of a failed pod.
FailureRuling rule_on_failure(const Job& job, const kube::Pod& pod);

/// The place of the first rule of `successPolicy` that is met.
std::optional<std::size_t> met_success_rule(const Job& job, const Indexes& completed);

/// With `restartPolicy: OnFailure`, the restarts of the pods that are under way count against `backoffLimit`.
bool restarted_too_often(const Job& job, const std::vector<kube::Pod>& pods);

/// The failures since a Job's last success, which outlive their pods.
class FailureStreak {
 public:
  void observe(const Job& job, const kube::Pod& pod);
  /// No pod is to be created before then: 10 seconds after the last failure, doubled for each before it.
  Time next_try() const;

 private:
  Time last_success_;
  std::map<std::string, Time, std::less<>> failures_by_uid_;
};

/// The failures of each index, for `backoffLimitPerIndex`. A pod's annotations count those before it, so the last
/// failed pod of an index must be kept until it has a successor.
class IndexRetries {
 public:
  IndexRetries(const Job& job, const std::vector<kube::Pod>& pods);

  const Indexes& given_up() const { return given_up_; }
  bool awaits_successor(const kube::Pod& pod) const;
  Time next_try(std::int64_t index) const;
  kube::Pod new_pod(std::int64_t index) const;

 private:
  struct Record {
    std::string last_uid;
    std::int64_t failures = 0;
    std::int64_t ignored = 0;
    Time next_try;
  };

  void note_failure(const kube::Pod& pod, std::int64_t index);

  Job job_;
  Indexes given_up_;
  std::map<std::int64_t, Record> vacant_;
};

}  // namespace fauxlet::fakes::controllers
