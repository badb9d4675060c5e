#include <fmt/format.h>
#include <algorithm>
#include <set>
#include "fakes/apiserver/kinds/workloads/index_ranges.hpp"
#include "fakes/apiserver/kinds/workloads/job_checks.hpp"
#include "fakes/apiserver/kinds/workloads/pod_template.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_job_conditions(const Part& conditions, const kube::Object& job, const kube::Object& old) {
  for (const std::string_view good : {"Complete", "SuccessCriteriaMet"}) {
    for (const std::string_view bad : {"Failed", "FailureTarget"}) {
      if (job.condition_is_true(good) && job.condition_is_true(bad))
        conditions.invalid(fmt::format("cannot set {}=True and {}=true conditions", good, bad));
    }
  }
  for (const auto& [end, herald] :
       {std::pair("Failed", "FailureTarget"), std::pair("Complete", "SuccessCriteriaMet")}) {
    if (job.condition_is_true(end) && !job.condition_is_true(herald))
      conditions.invalid(fmt::format("cannot set {}=True condition without the {}=true condition", end, herald));
  }
  const auto is_withdrawn = [&](std::string_view type) {
    return old.condition_is_true(type) && !job.condition_is_true(type);
  };
  for (const std::string_view type : {"Failed", "Complete", "FailureTarget"}) {
    if (is_withdrawn(type)) conditions.invalid(fmt::format("cannot disable the terminal {}=True condition", type));
  }
  if (is_withdrawn("SuccessCriteriaMet")) conditions.invalid("cannot disable the SuccessCriteriaMet=True condition");
}

void check_job_times(const Part& status, const kube::Object& job, const kube::Object& old) {
  const Part start = status["startTime"];
  const Part end = status["completionTime"];
  if (job.condition_is_true("Complete")) {
    end.require("completionTime is required for Complete jobs");
  } else if (end.present()) {
    end.invalid("cannot set completionTime when there is no Complete=True condition");
  }
  // Canonical times sort as their texts do.
  if (end.present() && end.str() < start.str()) end.invalid("must be equal to or after `startTime`");
  if (end.present() && old.status().has("completionTime")) end.unchanged_from(old.status()["completionTime"]);
  const bool resumes = old.condition_is_true("Suspended") && !job.condition_is_true("Suspended");
  if (old.status().has("startTime") && start.json() != old.status()["startTime"] && !job.spec()["suspend"].boolean() &&
      !resumes)
    start.required("startTime cannot be removed for unsuspended job");
}

void check_uncounted_pods(const Part& uncounted) {
  std::set<std::string_view> seen;
  for (const std::string_view list : {"succeeded", "failed"}) {
    for (const Part uid : uncounted[list].items()) {
      if (uid.empty()) {
        uid.invalid("must not be empty");
      } else if (!seen.insert(uid.str()).second) {
        uid.duplicate(uid.json());
      }
    }
  }
}

void check_finished_job(const Part& status, const Json& spec) {
  for (const std::string_view count : {"active", "terminating"}) {
    if (status[count].integer() > 0) status[count].invalid(fmt::format("{}>0 is invalid for finished job", count));
  }
  if (!spec["suspend"].boolean() || spec["completions"].integer(1) != 0)
    status["startTime"].require("startTime is required for finished job");
  if (const Part uncounted = status["uncountedTerminatedPods"]; !uncounted.empty())
    uncounted.invalid("must be empty for finished job");
}

// A list that has not changed may name indexes that the Job has lost since.
void check_listed_indexes(const Part& status, const Json& old_status, const Json& spec) {
  const auto read = [&](std::string_view field) {
    const Part list = status[field];
    const bool judged = spec.has("completions") && list.json() != old_status[field];
    const auto ranges = parse_index_ranges(list.str(), judged ? spec["completions"].integer() : INT32_MAX);
    if (!ranges && judged) list.invalid(fmt::format("error parsing {}: {}", field, ranges.error().message));
    return ranges.value_or({});
  };
  if (const Part list = status["completedIndexes"]; list.present() && spec["completionMode"] != "Indexed")
    list.invalid("cannot set non-empty completedIndexes when non-indexed completion mode");
  const Part failed = status["failedIndexes"];
  if (failed.present() && !spec.has("backoffLimitPerIndex"))
    failed.invalid("cannot set non-null failedIndexes when backoffLimitPerIndex is null");
  const std::vector<IndexRange> completed = read("completedIndexes");
  for (const IndexRange& lost : read("failedIndexes")) {
    const auto done = std::ranges::lower_bound(completed, lost.first, {}, &IndexRange::last);
    if (done == completed.end() || done->first > lost.last) continue;
    return failed.invalid(
        fmt::format("failedIndexes and completedIndexes overlap at index: {}", std::max(done->first, lost.first)));
  }
}

}  // namespace

void check_job_status(const Part& job, const Json& old_job) {
  const Part status = job["status"];
  const kube::Object written(job.json());
  const kube::Object old(old_job);
  check_counts(status);
  check_job_conditions(status["conditions"], written, old);
  check_job_times(status, written, old);
  check_uncounted_pods(status["uncountedTerminatedPods"]);
  check_listed_indexes(status, old.status(), written.spec());
  if (written.condition_is_true("Complete") || written.condition_is_true("Failed"))
    check_finished_job(status, written.spec());
  if (status.has("ready") && status["ready"].integer() > status["active"].integer())
    status["ready"].invalid("cannot set more ready pods than active");
  const auto check_not_decreased = [&](std::string_view counter) {
    const std::int64_t count = status[counter].integer();
    if (count < old.status()[counter].integer())
      status[counter].invalid(count, fmt::format("cannot decrease the {} counter", counter));
  };
  check_not_decreased("failed");
  // An indexed Job that shrinks forgets the indexes that it loses.
  if (written.spec()["completionMode"] != "Indexed" || written.spec()["completions"] != written.spec()["parallelism"])
    check_not_decreased("succeeded");
}

}  // namespace fauxlet::fakes::apiserver
