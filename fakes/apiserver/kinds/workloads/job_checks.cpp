#include "fakes/apiserver/kinds/workloads/job_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <set>
#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/workloads/index_ranges.hpp"
#include "fakes/apiserver/kinds/workloads/pod_template.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

constexpr std::string_view kNeedsIndexes = "requires indexed completion mode";

void check_success_rule(const Part& rule, std::int64_t completions) {
  rule.require("at least one of succeededCount or succeededIndexes must be specified");
  const Part indexes = rule["succeededIndexes"];
  indexes.at_most_bytes(65536);
  const auto ranges = parse_index_ranges(indexes.str(), completions);
  if (!ranges) indexes.invalid("error parsing succeededIndexes: " + ranges.error().message);
  const Part count = rule["succeededCount"];
  if (!count.present()) return;
  count.non_negative();
  if (count.integer() > completions)
    count.invalid(fmt::format("must be less than or equal to {} (the number of specified completions)", completions));
  std::int64_t listed = 0;
  for (const IndexRange& range : ranges.value_or({})) listed += range.last - range.first + 1;
  if (indexes.present() && count.integer() > listed) {
    count.invalid(fmt::format(
        "must be less than or equal to {} (the number of indexes in the specified succeededIndexes field)", listed));
  }
}

// The status of a Job with retries for each index lists the indexes, so their number is bounded.
void check_index_limits(const Part& spec) {
  const Part most_failed = spec["maxFailedIndexes"];
  if (spec["completions"].require("when completion mode is Indexed") &&
      most_failed.json().integer(INT64_MIN) > spec["completions"].integer()) {
    most_failed.invalid("must be less than or equal to completions");
  }
  if (most_failed.integer() > 100'000) most_failed.invalid("must be less than or equal to 100000");
  if (spec["parallelism"].integer() > 100'000)
    spec["parallelism"].invalid("must be less than or equal to 100000 when completion mode is Indexed");
  if (spec["completions"].integer() <= 100'000 || !spec.has("backoffLimitPerIndex")) return;
  most_failed.require("must be specified when completions is above 100000");
  for (const std::string_view field : {"parallelism", "maxFailedIndexes"}) {
    if (spec[field].integer() <= 10'000) continue;
    spec[field].invalid(
        "must be less than or equal to 10000 when completions are above 100000 and used with backoff limit per index");
  }
}

void check_completion_mode(const Part& spec) {
  const Part mode = spec["completionMode"];
  mode.one_of({"NonIndexed", "Indexed"});
  if (spec.has("maxFailedIndexes") && !spec.has("backoffLimitPerIndex"))
    spec["backoffLimitPerIndex"].required("when maxFailedIndexes is specified");
  for (const std::string_view field : {"backoffLimitPerIndex", "maxFailedIndexes"}) {
    if (mode.str() == "NonIndexed" && spec.has(field)) spec[field].invalid(std::string(kNeedsIndexes));
  }
  if (mode.str() == "Indexed") check_index_limits(spec);
  const Part policy = spec["successPolicy"];
  if (!policy.present()) return;
  if (mode.str() != "Indexed") return policy.invalid(std::string(kNeedsIndexes));
  policy["rules"].require("at least one rules must be specified when the successPolicy is specified");
  policy["rules"].at_most_items(20);
  for (const Part rule : policy["rules"].items())
    check_success_rule(rule, spec["completions"].json().integer(INT32_MAX));
}

void check_exit_codes(const Part& requirement, const Json& pod_spec) {
  requirement["operator"].require_one_of({"In", "NotIn"});
  const Part container = requirement["containerName"];
  const auto lists_it = [&](std::string_view list) {
    return !pod_spec[list].item_with("name", container.str()).is_null();
  };
  if (container.present() && !lists_it("containers") && !lists_it("initContainers")) {
    container.invalid("must be one of the container or initContainer names in the pod template");
  }
  const Part codes = requirement["values"];
  if (codes.empty()) codes.invalid("at least one value is required");
  codes.at_most_items(255);
  std::set<std::int64_t> seen;
  for (const Part code : codes.items()) {
    if (code.integer() == 0 && requirement["operator"].str() == "In") code.invalid("must not be 0 for the In operator");
    if (!seen.insert(code.integer()).second) code.duplicate(code.json());
  }
  if (!std::ranges::is_sorted(codes.json().items(), {}, [](const Json& code) { return code.integer(); }))
    codes.invalid("must be ordered");
}

void check_failure_rule(const Part& rule, const Json& spec) {
  const Part action = rule["action"];
  action.require_one_of({"Count", "FailIndex", "FailJob", "Ignore"});
  if (action.str() == "FailIndex" && !spec.has("backoffLimitPerIndex"))
    action.invalid("requires the backoffLimitPerIndex to be set");
  if (rule.has("onExitCodes")) check_exit_codes(rule["onExitCodes"], spec["template"]["spec"]);
  const Part patterns = rule["onPodConditions"];
  patterns.at_most_items(20);
  for (const Part pattern : patterns.items()) {
    pattern["type"].must_be(formats::qualified_name);
    pattern["status"].one_of({"False", "True", "Unknown"});
  }
  if (rule.has("onExitCodes") && !patterns.empty())
    rule.invalid("specifying both OnExitCodes and OnPodConditions is not supported");
  if (!rule.has("onExitCodes") && patterns.empty())
    rule.invalid("specifying one of OnExitCodes and OnPodConditions is required");
}

void check_job_restart_policy(const Part& policy, bool has_failure_policy) {
  if (policy.str() == "Always") return policy.required(R"(valid values: "OnFailure", "Never")");
  if (policy.one_of({"OnFailure", "Never"}) && has_failure_policy && policy.str() != "Never") {
    policy.invalid(R"(only "Never" is supported when podFailurePolicy is specified)");
  }
}

// What is left of a template without the parts that a queue may still change.
Json without_placement(Json pod) {
  erase_members(pod.edit("metadata"), {"labels", "annotations"});
  if (pod["metadata"].empty()) pod.erase("metadata");
  Json& spec = pod.edit("spec");
  erase_members(spec, {"nodeSelector", "tolerations", "schedulingGates"});
  spec.erase_at({"affinity", "nodeAffinity"});
  if (spec["affinity"].empty()) spec.erase("affinity");
  return pod;
}

}  // namespace

void check_job_spec(const Part& spec) {
  check_counts(spec);
  check_completion_mode(spec);
  if (const Part manager = spec["managedBy"]; manager.present()) {
    manager.require(formats::domain_prefixed_path);
    manager.at_most_bytes(63);
  }
  const bool has_failure_policy = spec.has("podFailurePolicy");
  const Part rules = spec["podFailurePolicy"]["rules"];
  rules.at_most_items(20);
  for (const Part rule : rules.items()) check_failure_rule(rule, spec.json());
  if (has_failure_policy) {
    spec["podReplacementPolicy"].one_of({"Failed"});
  } else {
    spec["podReplacementPolicy"].one_of({"Failed", "TerminatingOrFailed"});
  }
  check_job_restart_policy(spec["template"]["spec"]["restartPolicy"], has_failure_policy);
}

void check_job_spec_change(const Part& spec, const Json& old_job) {
  const Json& old = old_job["spec"];
  const Part completions = spec["completions"];
  if (spec["completionMode"].str() != "Indexed") {
    completions.unchanged_from(old["completions"]);
  } else if (completions.present() && completions.json() != old["completions"] &&
             completions.json() != spec.json()["parallelism"]) {
    completions.invalid("can only be modified in tandem with spec.parallelism");
  }
  const bool never_started = old["suspend"].boolean() && !old_job["status"].has("startTime");
  if (!never_started || without_placement(spec.json()["template"]) != without_placement(old["template"])) {
    spec["template"].unchanged_from(old["template"]);
  }
  for (const std::string_view field :
       {"completionMode", "podFailurePolicy", "backoffLimitPerIndex", "managedBy", "successPolicy"}) {
    spec[field].unchanged_from(old[field]);
  }
}

}  // namespace fauxlet::fakes::apiserver
