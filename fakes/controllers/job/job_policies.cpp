#include "fakes/controllers/job/job_policies.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/work_queue.hpp"

namespace fauxlet::fakes::controllers {
namespace {

constexpr kube::BackOff kPodFailureBackOff{.first = 10s, .longest = 10min};

constexpr std::string_view kIndexFailures = "batch.kubernetes.io/job-index-failure-count";
constexpr std::string_view kIndexFailuresIgnored = "batch.kubernetes.io/job-index-ignored-failure-count";

Time after_back_off(Time failed, std::int64_t failures) {
  const Duration delay = kPodFailureBackOff.after(static_cast<int>(std::min<std::int64_t>(failures, 100)));
  return std::min(failed, Time::max() - delay) + delay;
}

std::int64_t earlier_failures(const kube::Pod& pod, std::string_view annotation) {
  return std::clamp<std::int64_t>(parse_integer(pod.annotations()[annotation].str()).value_or(0), 0, 1LL << 31);
}

std::vector<Json> container_statuses(const kube::Pod& pod) {
  std::vector<Json> statuses;
  for (const char* list : {"containerStatuses", "initContainerStatuses"}) {
    for (const Json& status : pod.status()[list].items()) statuses.push_back(status);
  }
  return statuses;
}

/// What in the pod matches the rule; empty if nothing does.
std::string evidence_for(const Json& rule, const kube::Pod& pod) {
  const Json& codes = rule["onExitCodes"];
  for (const Json& container : container_statuses(pod)) {
    const Json& code = container["state"]["terminated"]["exitCode"];
    if (codes.is_null() || code.integer() == 0) continue;
    if (codes.has("containerName") && codes["containerName"] != container["name"]) continue;
    if (codes["values"].contains(code) != (codes["operator"] == "In")) continue;
    return fmt::format("Container {} for pod {} failed with exit code {}", container["name"].str(), pod.key().str(),
                       code.integer());
  }
  for (const Json& pattern : rule["onPodConditions"].items()) {
    const Json& status = pod.condition(pattern["type"].str())["status"];
    if (status != (pattern.has("status") ? pattern["status"] : Json("True"))) continue;
    return fmt::format("Pod {} has condition {}", pod.key().str(), pattern["type"].str());
  }
  return "";
}

Time end_of(const kube::Pod& pod) {
  std::optional<Time> last;
  for (const Json& container : container_statuses(pod)) {
    last = std::max(last, parse_time(container["state"]["terminated"]["finishedAt"].str()));
  }
  if (last && pod.finished()) return *last;
  const std::optional<Time> deadline = parse_time(pod.metadata()["deletionTimestamp"].str());
  if (deadline) return *deadline - from_seconds(pod.metadata()["deletionGracePeriodSeconds"].integer());
  return pod.created();
}

}  // namespace

FailureRuling rule_on_failure(const Job& job, const kube::Pod& pod) {
  std::size_t place = 0;
  for (const Json& rule : job.spec()["podFailurePolicy"]["rules"].items()) {
    const std::string evidence = evidence_for(rule, pod);
    const std::string& action = rule["action"].str();
    if (!evidence.empty()) return {action, fmt::format("{} matching {} rule at index {}", evidence, action, place)};
    ++place;
  }
  return {};
}

std::optional<std::size_t> met_success_rule(const Job& job, const Indexes& completed) {
  std::size_t place = 0;
  for (const Json& rule : job.spec()["successPolicy"]["rules"].items()) {
    const Indexes named = rule.has("succeededIndexes")
                              ? parse_indexes(rule["succeededIndexes"].str(), job.completions().value_or(0))
                              : completed;
    const std::int64_t done =
        std::ranges::count_if(named, [&](std::int64_t index) { return completed.contains(index); });
    if (done > 0 && done >= rule["succeededCount"].integer(std::ssize(named))) return place;
    ++place;
  }
  return std::nullopt;
}

bool restarted_too_often(const Job& job, const std::vector<kube::Pod>& pods) {
  if (job.spec()["template"]["spec"]["restartPolicy"] != "OnFailure") return false;
  std::int64_t restarts = 0;
  for (const kube::Pod& pod : pods) {
    if (pod.finished()) continue;
    for (const Json& container : container_statuses(pod)) restarts += container["restartCount"].integer();
  }
  return restarts > 0 && restarts >= job.spec()["backoffLimit"].integer();
}

void FailureStreak::observe(const Job& job, const kube::Pod& pod) {
  if (!pod.has_finalizer(kTrackingFinalizer)) return;
  if (pod.phase() == "Succeeded") {
    last_success_ = std::max(last_success_, end_of(pod));
    std::erase_if(failures_by_uid_, [&](const auto& failure) { return failure.second <= last_success_; });
  } else if (job.counts_as_failed(pod) && end_of(pod) >= last_success_) {
    failures_by_uid_.try_emplace(pod.uid(), end_of(pod));
  }
}

Time FailureStreak::next_try() const {
  Time last;
  for (const auto& [uid, failed] : failures_by_uid_) last = std::max(last, failed);
  return after_back_off(last, std::ssize(failures_by_uid_));
}

IndexRetries::IndexRetries(const Job& job, const std::vector<kube::Pod>& pods)
    : job_(job), given_up_(parse_indexes(job.status()["failedIndexes"].str(), job.completions().value_or(0))) {
  if (!job.retries_per_index()) return;
  Indexes filled = parse_indexes(job.status()["completedIndexes"].str(), job.completions().value_or(0));
  for (const kube::Pod& pod : pods) {
    if (pod.active() || pod.phase() == "Succeeded") filled.insert(job.index_of(pod).value_or(-1));
  }
  for (const kube::Pod& pod : pods) {
    const std::optional<std::int64_t> index = job.index_of(pod);
    if (!index || filled.contains(*index)) continue;
    if (pod.has_finalizer(kTrackingFinalizer) && job.counts_as_failed(pod)) note_failure(pod, *index);
  }
  for (const std::int64_t index : given_up_) vacant_.erase(index);
}

void IndexRetries::note_failure(const kube::Pod& pod, std::int64_t index) {
  const std::string action = rule_on_failure(job_, pod).action;
  Record record{pod.uid(), earlier_failures(pod, kIndexFailures), earlier_failures(pod, kIndexFailuresIgnored), Time()};
  ++(action == "Ignore" ? record.ignored : record.failures);
  record.next_try = after_back_off(end_of(pod), record.failures + record.ignored);
  if (action == "FailIndex" || record.failures > job_.spec()["backoffLimitPerIndex"].integer()) given_up_.insert(index);
  Record& last = vacant_[index];
  if (record.failures + record.ignored > last.failures + last.ignored) last = record;
}

bool IndexRetries::awaits_successor(const kube::Pod& pod) const {
  const auto found = vacant_.find(job_.index_of(pod).value_or(-1));
  return found != vacant_.end() && found->second.last_uid == pod.uid();
}

Time IndexRetries::next_try(std::int64_t index) const {
  return vacant_.contains(index) ? vacant_.at(index).next_try : Time();
}

kube::Pod IndexRetries::new_pod(std::int64_t index) const {
  kube::Pod pod = job_.new_pod(index);
  if (!job_.retries_per_index()) return pod;
  const Record record = vacant_.contains(index) ? vacant_.at(index) : Record();
  pod.set_annotation(kIndexFailures, std::to_string(record.failures));
  if (record.ignored > 0) pod.set_annotation(kIndexFailuresIgnored, std::to_string(record.ignored));
  return pod;
}

}  // namespace fauxlet::fakes::controllers
