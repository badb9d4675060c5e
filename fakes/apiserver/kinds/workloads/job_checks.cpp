#include "fakes/apiserver/kinds/workloads/job_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/workloads/pod_template.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

constexpr std::string_view kNeedsIndexes = "requires indexed completion mode";

void check_completion_mode(const Part& spec) {
  if (!spec["completionMode"].one_of({"NonIndexed", "Indexed"})) return;
  if (spec.has("maxFailedIndexes") && !spec.has("backoffLimitPerIndex"))
    spec["backoffLimitPerIndex"].required("when maxFailedIndexes is specified");
  if (spec["completionMode"].str() == "NonIndexed") {
    for (const std::string_view field : {"backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"}) {
      if (spec.has(field)) spec[field].invalid(std::string(kNeedsIndexes));
    }
    return;
  }
  if (spec["completions"].require("when completion mode is Indexed") &&
      spec["maxFailedIndexes"].json().integer(INT64_MIN) > spec["completions"].integer()) {
    spec["maxFailedIndexes"].invalid("must be less than or equal to completions");
  }
  if (spec["parallelism"].integer() > 100'000)
    spec["parallelism"].invalid("must be less than or equal to 100000 when completion mode is Indexed");
  if (spec.has("successPolicy"))
    spec["successPolicy"]["rules"].require("at least one rules must be specified when the successPolicy is specified");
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
  const Json* previous = nullptr;
  for (const Part code : codes.items()) {
    if (code.integer() == 0 && requirement["operator"].str() == "In") code.invalid("must not be 0 for the In operator");
    if (previous != nullptr && *previous == code.json()) code.duplicate(code.json());
    previous = &code.json();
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
  pod.erase("metadata");
  Json& spec = pod.edit("spec");
  erase_members(spec, {"nodeSelector", "tolerations", "schedulingGates"});
  spec.erase_at({"affinity", "nodeAffinity"});
  if (spec["affinity"].empty()) spec.erase("affinity");
  return pod;
}

void check_job_conditions(const Part& conditions, const kube::Object& job, const kube::Object& old) {
  const bool complete = job.condition_is_true("Complete");
  const bool failed = job.condition_is_true("Failed");
  if (complete && failed) conditions.invalid("cannot set Complete=True and Failed=true conditions");
  if (failed && !job.condition_is_true("FailureTarget"))
    conditions.invalid("cannot set Failed=True condition without the FailureTarget=true condition");
  if (complete && !job.condition_is_true("SuccessCriteriaMet")) {
    conditions.invalid("cannot set Complete=True condition without the SuccessCriteriaMet=true condition");
  }
  for (const std::string_view type : {"Failed", "Complete", "FailureTarget"}) {
    if (old.condition_is_true(type) && !job.condition_is_true(type))
      conditions.invalid(fmt::format("cannot disable the terminal {}=True condition", type));
  }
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

void check_job_status(const Part& job, const Json& old_job) {
  const Part status = job["status"];
  const kube::Object written(job.json());
  check_counts(status);
  check_job_conditions(status["conditions"], written, kube::Object(old_job));

  const bool complete = written.condition_is_true("Complete");
  if (complete) {
    status["completionTime"].require("completionTime is required for Complete jobs");
  } else if (status.has("completionTime")) {
    status["completionTime"].invalid("cannot set completionTime when there is no Complete=True condition");
  }
  if (complete || written.condition_is_true("Failed")) {
    if (status["active"].integer() > 0) status["active"].invalid("active>0 is invalid for finished job");
    status["startTime"].require("startTime is required for finished job");
  }
  if (status["ready"].integer() > status["active"].integer())
    status["ready"].invalid("cannot set more ready pods than active");
  const auto check_not_decreased = [&](std::string_view counter) {
    const std::int64_t count = status[counter].integer();
    if (count < old_job["status"][counter].integer())
      status[counter].invalid(count, fmt::format("cannot decrease the {} counter", counter));
  };
  check_not_decreased("failed");
  // An indexed Job that shrinks forgets the indexes that it loses.
  if (written.spec()["completionMode"] != "Indexed") check_not_decreased("succeeded");
}

}  // namespace fauxlet::fakes::apiserver
