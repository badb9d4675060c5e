#include "fakes/controllers/job/cron_job_controller.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <vector>
#include "fakes/common/cron_schedule.hpp"
#include "fakes/controllers/common/writes.hpp"
#include "fakes/controllers/job/job.hpp"

namespace fauxlet::fakes::controllers {

const kube::Resource kCronJobs{"batch", "v1", "cronjobs", "CronJob", true};

namespace {

Json reference_to_job(const Object& job) {
  return Json::map({{"apiVersion", "batch/v1"},
                    {"kind", "Job"},
                    {"name", job.name()},
                    {"namespace", job.ns()},
                    {"uid", job.uid()},
                    {"resourceVersion", job.resource_version()}});
}

void drop_active(Json& status, const std::string& uid) {
  status.set("active", filtered(status["active"], [&](const Json& reference) { return reference["uid"] != uid; }));
  if (status["active"].empty()) status.erase("active");
}

/// Its name tells the minute of its run, so that no run can start twice.
Object job_for(const Object& cron_job, Time due) {
  const Json& pattern = cron_job.spec()["jobTemplate"];
  Object job(kube::kJobs, {cron_job.ns(), fmt::format("{}-{}", cron_job.name(), due.time_since_epoch() / 1min)});
  for (const char* field : {"labels", "annotations"}) {
    if (pattern["metadata"].has(field)) job.edit().set_at({"metadata", field}, pattern["metadata"][field]);
  }
  job.set_annotation("batch.kubernetes.io/cronjob-scheduled-timestamp",
                     format_time_in(due, cron_job.spec()["timeZone"].str()));
  job.set_controller(cron_job);
  job.edit().set("spec", pattern["spec"]);
  return job;
}

}  // namespace

CronJobController::CronJobController(Context& context)
    : Controller(context, "cronjob-controller", 5),
      cron_jobs_(context.caches.of(kCronJobs)),
      jobs_(context.caches.of(kube::kJobs)) {
  queue.follow(cron_jobs_);
  queue.follow_owned(jobs_, kCronJobs);
}

Task<Outcome> CronJobController::reconcile(Key key) {
  set_deadline(key, std::nullopt);
  const Object cron_job = cron_jobs_.get(key);
  if (!cron_job) co_return Outcome::done();
  Json status = cron_job.status();
  ApiResult<> done = co_await review_active(cron_job, status);
  if (done) done = co_await trim_history(cron_job);
  if (done && !cron_job.deleting() && !cron_job.spec()["suspend"].boolean())
    done = co_await run_if_due(cron_job, status);
  const auto written = co_await write_status(api, kCronJobs, cron_job, status);
  co_return done ? unless_gone(written) : done;
}

Task<ApiResult<>> CronJobController::review_active(Object cron_job, Json& status) {
  for (const Json& reference : cron_job.status()["active"].items()) {
    const Key key{cron_job.ns(), reference["name"].str()};
    ApiResult<Object> found = jobs_.get(key);
    if (reference["uid"] != found->uid()) found = co_await read_live(api, kube::kJobs, key, reference["uid"].str());
    if (!found) co_return found.error();
    const Job job = *found;
    if (job && job.ending().is_null()) continue;
    drop_active(status, reference["uid"].str());
    if (job) {
      events.normal(cron_job, "SawCompletedJob",
                    fmt::format("Saw completed job: {}, condition: {}", key.name, job.ending()["type"].str()));
    } else {
      events.normal(cron_job, "MissingJob", "Active job went missing: " + key.name);
    }
  }
  for (const Object& job : jobs_.controlled_by(cron_job.uid())) {
    // Timestamps of one form sort as text.
    const Json& completed = job.status()["completionTime"];
    if (completed.str() > status["lastSuccessfulTime"].str()) status.set("lastSuccessfulTime", completed);
  }
  co_return ApiResult<>();
}

Task<ApiResult<>> CronJobController::trim_history(Object cron_job) {
  std::vector<Json> surplus;
  for (const auto& [ending, limit] :
       {std::pair("Complete", "successfulJobsHistoryLimit"), std::pair("Failed", "failedJobsHistoryLimit")}) {
    std::vector<Object> ended = jobs_.controlled_by(cron_job.uid());
    std::erase_if(ended, [type = ending](const Object& job) { return job.deleting() || !job.condition_is_true(type); });
    std::ranges::stable_sort(ended, {}, [](const Object& job) { return job.status()["startTime"].str(); });
    for (std::int64_t i = 0; i < std::ssize(ended) - cron_job.spec()[limit].integer(); ++i)
      surplus.push_back(reference_to_job(ended[static_cast<std::size_t>(i)]));
  }
  for (const Json& reference : surplus) {
    const ApiResult<> deleted = co_await delete_job(cron_job, reference);
    if (!deleted) co_return deleted;
  }
  co_return ApiResult<>();
}

Task<ApiResult<>> CronJobController::run_if_due(Object cron_job, Json& status) {
  const Json& spec = cron_job.spec();
  const Result<CronSchedule> schedule = CronSchedule::parse(spec["schedule"].str());
  if (!schedule) co_return ApiResult<>();
  const std::string& zone = spec["timeZone"].str();
  const Time now = executor.now();
  const Time since = parse_time(status["lastScheduleTime"].str()).value_or(cron_job.created());
  const std::optional<Time> due = schedule->last_between(since, now, zone);
  // A schedule never ends, so a run does not wait for it.
  if (const std::optional<Time> next = schedule->next_after(due.value_or(since), zone))
    set_deadline(cron_job.key(), *next - now, Wait::Periodic);
  if (!due) co_return ApiResult<>();
  if (const Json& patience = spec["startingDeadlineSeconds"];
      patience.is_int() && now - *due > from_seconds(patience.integer()))
    co_return ApiResult<>();

  const Json active = status["active"];
  if (!active.item_with("name", job_for(cron_job, *due).name()).is_null()) co_return ApiResult<>();
  if (spec["concurrencyPolicy"] == "Forbid" && !active.empty()) {
    events.normal(cron_job, "JobAlreadyActive",
                  "Not starting job because prior execution is running and concurrency policy is Forbid");
    co_return ApiResult<>();
  }
  if (spec["concurrencyPolicy"] == "Replace") {
    for (const Json& reference : active.items()) {
      const ApiResult<> deleted = co_await delete_job(cron_job, reference);
      if (!deleted) co_return deleted;
      drop_active(status, reference["uid"].str());
    }
  }
  co_return co_await start_job(cron_job, *due, status);
}

Task<ApiResult<>> CronJobController::start_job(Object cron_job, Time due, Json& status) {
  const Object wanted = job_for(cron_job, due);
  ApiResult<Object> job = co_await api.create(kube::kJobs, wanted);
  if (job) {
    events.normal(cron_job, "SuccessfulCreate", "Created job " + job->name());
  } else if (job.error().already_exists()) {
    // An earlier pass made it, and failed to write the status.
    job = co_await api.get(kube::kJobs, wanted.key());
  } else {
    events.warning(cron_job, "FailedCreate", "Error creating job: " + job.error().message);
  }
  if (!job) co_return job.error();
  if (!job->controlled_by(cron_job)) co_return ApiResult<>();
  status.set("lastScheduleTime", format_time(due)).edit("active").push(reference_to_job(*job));
  co_return ApiResult<>();
}

Task<ApiResult<>> CronJobController::delete_job(Object cron_job, Json reference) {
  const Key key{cron_job.ns(), reference["name"].str()};
  const kube::DeleteOptions options{.propagation = "Background", .uid = reference["uid"].str()};
  const ApiResult<> removed = co_await api.remove(kube::kJobs, key, options);
  if (removed) events.normal(cron_job, "SuccessfulDelete", "Deleted job " + key.name);
  co_return unless_gone(removed);
}

}  // namespace fauxlet::fakes::controllers
