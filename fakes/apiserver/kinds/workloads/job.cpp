#include <fmt/format.h>

#include <limits>

#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fakes/apiserver/kinds/workloads/job_checks.hpp"
#include "fakes/apiserver/kinds/workloads/pod_template.hpp"
#include "fauxlet/kube/selectors.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

constexpr std::string_view kJobUidLabel = "batch.kubernetes.io/controller-uid";
constexpr std::string_view kJobNameLabel = "batch.kubernetes.io/job-name";

Json generated_labels(const Json& job) {
  const std::string& name = job["metadata"]["name"].str();
  const Json& uid = job["metadata"]["uid"];
  return Json::map({{std::string(kJobUidLabel), uid},
                    {std::string(kJobNameLabel), name},
                    {"controller-uid", uid},
                    {"job-name", name}});
}

void generate_selector(Json& job) {
  const Json labels = generated_labels(job);
  for (const auto& [key, value] : labels.members())
    default_if_absent(job.edit_at({"spec", "template", "metadata", "labels"}), key, value);
  default_if_absent(job.edit_at({"spec", "selector", "matchLabels"}), kJobUidLabel, labels[kJobUidLabel]);
}

void check_generated_selector(const Part& job, const Json& old) {
  Json wanted = generated_labels(job.json());
  // Older Jobs have only the labels without a prefix.
  const Json& had = old.at({"spec", "template", "metadata", "labels"});
  if (!old.is_null() && !(had.has(kJobUidLabel) && had.has(kJobNameLabel)))
    erase_members(wanted, {kJobUidLabel, kJobNameLabel});
  const Part labels = job["spec"]["template"]["metadata"]["labels"];
  for (const auto& [key, value] : wanted.members()) {
    if (!labels.has(key)) {
      labels.entry(key).required(fmt::format("must be '{}'", value.str()));
    } else if (labels.json()[key] != value) {
      labels.entry(key).invalid(labels.json(), fmt::format("must be '{}'", value.str()));
    }
  }
  const Part selector = job["spec"]["selector"];
  if (!kube::LabelSelector::from_json(selector.json()).matches(wanted))
    selector.invalid("`selector` not auto-generated");
}

void inherit_template_labels(Json& job) {
  const Json labels = job.at({"spec", "template", "metadata", "labels"});
  if (job["metadata"]["labels"].empty() && !labels.empty()) job.set_at({"metadata", "labels"}, labels);
}

void check_hostnames_of_indexes(const Part& job) {
  const Json& spec = job.json()["spec"];
  if (spec["completionMode"] != "Indexed" || spec["completions"].integer() <= 0) return;
  const Part name = job["metadata"]["name"];
  const std::string last = fmt::format("{}-{}", name.str(), spec["completions"].integer() - 1);
  if (!formats::dns_label(last).empty()) name.invalid("will not able to create pod with invalid DNS label: " + last);
}

class JobRules final : public StandardRules {
 public:
  JobRules() : StandardRules({.has_generation = true, .selectable_fields = {"status.successful"}}) {}

  void set_defaults(Json& job, const Json& old, const Features& /*features*/) const override {
    if (keeps_spec(job, old)) return;
    Json& spec = job.edit("spec");
    default_job_template(spec);
    if (!spec.has("parallelism")) default_if_absent(spec, "completions", 1);
    default_if_absent(spec, "parallelism", 1);
    default_if_absent(spec, "backoffLimit",
                      spec.has("backoffLimitPerIndex") ? std::numeric_limits<std::int32_t>::max() : 6);
    default_if_absent(spec, "completionMode", "NonIndexed");
    default_if_absent(spec, "suspend", false);
    default_if_absent(spec, "manualSelector", false);
    default_if_absent(spec, "podReplacementPolicy", spec.has("podFailurePolicy") ? "Failed" : "TerminatingOrFailed");
  }

  void prepare_status_update(Json& job, const Json& /*old*/, WriteContext& /*context*/) const override {
    inherit_template_labels(job);
  }

  bool orphans_by_default() const override { return true; }

  std::string field_value(const Json& job, std::string_view field) const override {
    return field == "status.successful" ? std::to_string(job["status"]["succeeded"].integer())
                                        : KindRules::field_value(job, field);
  }

 private:
  void prepare(Json& job, const Json& old, WriteContext& /*context*/) const override {
    drop_gated_template_fields(job);
    const bool has_labels = !job.at({"spec", "template", "metadata", "labels"}).empty();
    if (old.is_null() && !job["spec"]["manualSelector"].boolean()) generate_selector(job);
    // Labels that are all generated reach the Job only when it is read, so a bad name is no fault of theirs.
    if (has_labels || formats::label_value(job["metadata"]["name"].str()).empty()) inherit_template_labels(job);
  }

  void check(const Part& job, const Json& old, WriteContext& context) const override {
    if (keeps_spec(job.json(), old)) return;
    const Part spec = job["spec"];
    if (!spec.has("selector")) {
      spec["selector"].required();
    } else if (!spec["manualSelector"].json().boolean()) {
      check_generated_selector(job, old);
    }
    check_pod_template(spec, old["spec"], context);
    check_job_spec(spec);
    check_hostnames_of_indexes(job);
    if (!old.is_null()) check_job_spec_change(spec, old);
  }

  void check_status(const Part& job, const Json& old, WriteContext& /*context*/) const override {
    check_job_status(job, old);
  }
};

}  // namespace

void default_job_template(Json& spec) {
  default_pod_template(spec);
  edit_member(spec, "podFailurePolicy", [](Json& policy) {
    edit_each(policy, "rules", [](Json& rule) {
      edit_each(rule, "onPodConditions", [](Json& pattern) { default_if_zero(pattern, "status", "True"); });
    });
  });
}

const KindRules& job_rules() {
  static const JobRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
