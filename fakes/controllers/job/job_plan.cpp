#include "fakes/controllers/job/job_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "fakes/controllers/common/expendable.hpp"
#include "fakes/controllers/common/pod_control.hpp"
#include "fakes/controllers/common/writes.hpp"
#include "fakes/controllers/job/job_policies.hpp"

namespace fauxlet::fakes::controllers {
namespace {

constexpr std::string_view kFailing = "FailureTarget";
constexpr std::string_view kSucceeding = "SuccessCriteriaMet";
constexpr std::string_view kUncounted = "uncountedTerminatedPods";

/// The succeeded pods, or the failed.
struct Tally {
  Tally(const Job& job, std::string_view outcome, const std::set<std::string>& tracked)
      : field(outcome), counted(job.status()[outcome].integer()) {
    for (const Json& uid : job.status()[kUncounted][outcome].items()) {
      if (tracked.contains(uid.str())) {
        listed.insert(uid.str());
      } else {
        ++counted;
      }
    }
  }

  std::int64_t total() const { return counted + std::ssize(listed); }

  void write(Json& status) const {
    set_count(status, field, counted);
    if (!listed.empty()) status.set_at({kUncounted, field}, Json::list_from(listed));
  }

  std::string_view field;
  std::int64_t counted;
  std::set<std::string> listed;
};

std::set<std::string> tracked_uids(const std::vector<kube::Pod>& pods) {
  std::set<std::string> uids;
  for (const kube::Pod& pod : pods) {
    if (pod.has_finalizer(kTrackingFinalizer)) uids.insert(pod.uid());
  }
  return uids;
}

class JobPlanner {
 public:
  JobPlanner(const Job& job, const std::vector<kube::Pod>& pods, Time now)
      : job_(job),
        pods_(pods),
        now_(now),
        tracked_(tracked_uids(pods)),
        succeeded_(job, "succeeded", tracked_),
        failed_(job, "failed", tracked_),
        completed_(parse_indexes(job.status()["completedIndexes"].str(), job.completions().value_or(0))),
        retries_(job, pods) {
    plan_.status = job.status();
    for (const std::string_view type : {kFailing, kSucceeding}) {
      if (job.condition_is_true(type)) verdict_ = job.condition(type);
    }
  }

  JobPlan plan(Time next_try) && {
    for (const kube::Pod& pod : pods_) sort_in(pod);
    if (job_.indexed()) succeeded_.counted = std::ssize(completed_);
    if (verdict_.is_null()) keep_time();
    if (verdict_.is_null()) judge();
    if (verdict_.is_null()) {
      shed_excess();
      fill_up(next_try);
    } else {
      wind_up();
    }
    report();
    return std::move(plan_);
  }

 private:
  void sort_in(const kube::Pod& pod) {
    if (pod.active()) active_.push_back(pod);
    if (pod.deleting() && !pod.finished()) terminating_.push_back(pod);
    if (!tracked_.contains(pod.uid()) || !(pod.finished() || job_.counts_as_failed(pod))) return;
    (retries_.awaits_successor(pod) ? held_ : plan_.untrack).push_back(pod);
    if (failed_.listed.contains(pod.uid()) || (job_.indexed() && !job_.index_of(pod))) return;
    if (pod.phase() != "Succeeded") {
      const FailureRuling ruling = rule_on_failure(job_, pod);
      if (ruling.action == "FailJob") conclude(kFailing, "PodFailurePolicy", ruling.message);
      if (ruling.action != "Ignore") failed_.listed.insert(pod.uid());
    } else if (job_.indexed()) {
      completed_.insert(job_.index_of(pod).value());
    } else {
      succeeded_.listed.insert(pod.uid());
    }
  }

  void keep_time() {
    const bool was_suspended = job_.condition_is_true("Suspended");
    if (job_.suspended()) {
      if (!was_suspended) note(make_condition("Suspended", "True", "JobSuspended", "Job suspended"));
      return;
    }
    if (was_suspended) note(make_condition("Suspended", "False", "JobResumed", "Job resumed"));
    if (was_suspended || !plan_.status.has("startTime")) plan_.status.set("startTime", format_time(now_));
    if (!job_.spec().has("activeDeadlineSeconds")) return;
    const Time started = std::clamp(parse_time(plan_.status["startTime"].str()).value_or(now_), Time(), now_);
    plan_.deadline = started + from_seconds(job_.spec()["activeDeadlineSeconds"].integer()) - now_;
  }

  /// The first reason that applies stands.
  void judge() {
    if (failed_.total() > job_.spec()["backoffLimit"].integer() || restarted_too_often(job_, pods_)) {
      conclude(kFailing, "BackoffLimitExceeded", "Job has reached the specified backoff limit");
    }
    if (plan_.deadline && *plan_.deadline <= 0s) {
      conclude(kFailing, "DeadlineExceeded", "Job was active longer than specified deadline");
    }
    const std::int64_t given_up = std::ssize(retries_.given_up());
    if (given_up > job_.spec()["maxFailedIndexes"].integer(given_up)) {
      conclude(kFailing, "MaxFailedIndexesExceeded", "Job has exceeded the specified maximal number of failed indexes");
    }
    if (given_up > 0 && given_up + succeeded_.total() >= job_.completions()) {
      conclude(kFailing, "FailedIndexes", "Job has failed indexes");
    }
    if (const std::optional<std::size_t> rule = met_success_rule(job_, completed_)) {
      conclude(kSucceeding, "SuccessPolicy", fmt::format("Matched rules at index {}", *rule));
    }
    if (active_.empty() && succeeded_.total() >= job_.completions().value_or(1)) {
      conclude(kSucceeding, "CompletionsReached", "Reached expected number of succeeded pods");
    }
  }

  std::int64_t wanted_active() const {
    if (job_.suspended()) return 0;
    const std::optional<std::int64_t> completions = job_.completions();
    if (!completions) return succeeded_.total() > 0 ? std::ssize(active_) : job_.parallelism();
    return std::clamp<std::int64_t>(*completions - succeeded_.total(), 0, job_.parallelism());
  }

  void shed_excess() {
    const std::int64_t wanted = wanted_active();
    if (!job_.indexed() && std::ssize(active_) <= wanted) return;
    std::vector<kube::Pod> ranked = most_expendable_first(active_);
    std::ranges::reverse(ranked);
    active_.clear();
    Indexes taken = completed_;
    for (const kube::Pod& pod : ranked) {
      const std::optional<std::int64_t> index = job_.index_of(pod);
      const bool useful = !job_.indexed() || (index && taken.insert(*index).second);
      if (useful && std::ssize(active_) < wanted) {
        active_.push_back(pod);
      } else {
        dismiss(pod);
      }
    }
  }

  void fill_up(Time next_try) {
    std::vector<kube::Pod> holders = active_;
    if (job_.awaits_termination()) holders.insert(holders.end(), terminating_.begin(), terminating_.end());
    const std::int64_t missing = std::min(wanted_active() - std::ssize(holders), kMostPodsPerPass);
    if (missing <= 0 || !plan_.remove.empty()) return;
    if (!job_.retries_per_index() && !is_due(next_try)) return;
    Indexes taken = completed_;
    taken.insert(retries_.given_up().begin(), retries_.given_up().end());
    for (const kube::Pod& pod : holders) taken.insert(job_.index_of(pod).value_or(-1));
    const std::int64_t end = job_.indexed() ? job_.completions().value_or(0) : missing;
    // An index that is backing off keeps its place in the line.
    for (std::int64_t index = 0, places = missing; index < end && places > 0; ++index) {
      if (taken.contains(index)) continue;
      --places;
      if (is_due(retries_.next_try(index))) plan_.create.push_back(retries_.new_pod(index));
    }
  }

  bool is_due(Time next_try) {
    if (next_try <= now_) return true;
    plan_.retry = std::min(next_try - now_, plan_.retry.value_or(Duration::max()));
    return false;
  }

  /// The Job ends only when its pods have, and all are counted.
  void wind_up() {
    const bool failing = verdict_["type"] == kFailing;
    plan_.deadline.reset();
    plan_.untrack.insert(plan_.untrack.end(), held_.begin(), held_.end());
    for (const kube::Pod& pod : std::exchange(active_, {})) {
      if (failing && tracked_.contains(pod.uid())) failed_.listed.insert(pod.uid());
      dismiss(pod);
    }
    if (!terminating_.empty() || !failed_.listed.empty() || !succeeded_.listed.empty()) return;
    note(make_condition(failing ? "Failed" : "Complete", "True", verdict_["reason"].str(), verdict_["message"].str()));
    if (!failing) plan_.status.set("completionTime", format_time(now_));
  }

  void dismiss(const kube::Pod& pod) {
    if (tracked_.contains(pod.uid())) plan_.untrack.push_back(pod);
    plan_.remove.push_back(pod);
    terminating_.push_back(pod);
  }

  void conclude(std::string_view type, std::string_view reason, std::string_view message) {
    if (!verdict_.is_null()) return;
    verdict_ = make_condition(type, "True", reason, message);
    note(verdict_);
  }

  void note(Json condition) {
    condition.set("lastProbeTime", format_time(now_));
    kube::set_condition(plan_.status, std::move(condition), now_);
  }

  void report() {
    Json& status = plan_.status;
    status.set(kUncounted, Json::map());
    succeeded_.write(status);
    failed_.write(status);
    set_count(status, "active", std::ssize(active_));
    status.set("ready", std::ranges::count_if(active_, &kube::Pod::ready));
    status.set("terminating", terminating_.size());
    if (job_.retries_per_index()) status.set("failedIndexes", format_indexes(retries_.given_up()));
    status.erase("completedIndexes");
    if (!completed_.empty()) status.set("completedIndexes", format_indexes(completed_));
  }

  const Job& job_;
  const std::vector<kube::Pod>& pods_;
  Time now_;
  std::set<std::string> tracked_;
  Tally succeeded_;
  Tally failed_;
  Indexes completed_;
  IndexRetries retries_;
  std::vector<kube::Pod> active_;
  std::vector<kube::Pod> terminating_;
  /// Failed pods that keep their finalizer while the Job goes on.
  std::vector<kube::Pod> held_;
  /// The condition that says how the Job will end, once that is known.
  Json verdict_;
  JobPlan plan_;
};

}  // namespace

JobPlan plan_job(const Job& job, const std::vector<kube::Pod>& pods, Time next_try, Time now) {
  return JobPlanner(job, pods, now).plan(next_try);
}

}  // namespace fauxlet::fakes::controllers
