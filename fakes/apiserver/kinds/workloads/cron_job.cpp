#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fakes/apiserver/kinds/workloads/job_checks.hpp"
#include "fakes/apiserver/kinds/workloads/pod_template.hpp"
#include "fakes/common/cron_schedule.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

/// Its Jobs' names are eleven characters longer, and must be fit for a label.
constexpr std::size_t kLongestCronJobName = 52;

void check_schedule(const Part& spec) {
  const Part schedule = spec["schedule"];
  if (contains(schedule.str(), "TZ")) {
    schedule.invalid("cannot use TZ or CRON_TZ in schedule, use timeZone field instead");
  } else if (schedule.require()) {
    if (const auto parsed = CronSchedule::parse(schedule.str()); !parsed) schedule.invalid(parsed.error().message);
  }
  const Part zone = spec["timeZone"];
  if (zone.present() && !is_time_zone(zone.str()))
    zone.invalid(zone.empty() ? "timeZone must be nil or non-empty string" : "unknown time zone " + zone.str());
}

void check_job_template(const Part& given, WriteContext& context) {
  // A template lacks the defaults that its Jobs will get, and that the checks of a Job count on.
  Json completed = given.json();
  default_if_absent(completed, "completionMode", "NonIndexed");
  default_if_absent(completed, "podReplacementPolicy", "Failed");
  const Part spec = given.holding(completed);
  check_job_spec(spec);
  check_template_of_pod(spec["template"], context);
  if (spec.has("selector")) spec["selector"].invalid("`selector` will be auto-generated");
  if (spec["manualSelector"].json().boolean()) spec["manualSelector"].not_supported(true, {"nil", "false"});
}

class CronJobRules final : public StandardRules {
 public:
  CronJobRules() : StandardRules({.has_generation = true}) {}

  void set_defaults(Json& cron_job, const Json& old, const Features& /*features*/) const override {
    if (keeps_spec(cron_job, old)) return;
    Json& spec = cron_job.edit("spec");
    default_if_zero(spec, "concurrencyPolicy", "Allow");
    default_if_absent(spec, "suspend", false);
    default_if_absent(spec, "successfulJobsHistoryLimit", 3);
    default_if_absent(spec, "failedJobsHistoryLimit", 1);
    default_job_template(spec.edit_at({"jobTemplate", "spec"}));
  }

 private:
  void prepare(Json& cron_job, const Json& /*old*/, WriteContext& /*context*/) const override {
    edit_member(cron_job, "spec", [](Json& spec) { edit_member(spec, "jobTemplate", drop_gated_template_fields); });
  }

  void check(const Part& cron_job, const Json& old, WriteContext& context) const override {
    if (keeps_spec(cron_job.json(), old)) return;
    if (const Part name = cron_job["metadata"]["name"]; name.str().size() > kLongestCronJobName)
      name.invalid("must be no more than 52 characters");
    const Part spec = cron_job["spec"];
    check_schedule(spec);
    check_counts(spec);
    spec["concurrencyPolicy"].one_of({"Allow", "Forbid", "Replace"});
    check_job_template(spec["jobTemplate"]["spec"], context);
  }
};

}  // namespace

const KindRules& cron_job_rules() {
  static const CronJobRules rules;
  return rules;
}

}  // namespace fauxlet::fakes::apiserver
