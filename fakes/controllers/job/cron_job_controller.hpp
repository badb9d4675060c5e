#pragma once

#include "fakes/controllers/common/controller.hpp"

namespace fauxlet::fakes::controllers {

extern const kube::Resource kCronJobs;

/// Starts a CronJob's Jobs when they are due, and deletes those beyond its history limits.
class CronJobController : public Controller {
 public:
  explicit CronJobController(Context& context);

 private:
  Task<Outcome> reconcile(Key key) override;
  /// Takes the Jobs that have ended or gone out of `status.active`.
  Task<ApiResult<>> review_active(Object cron_job, Json& status);
  Task<ApiResult<>> trim_history(Object cron_job);
  /// Starts the run that is due, if there is one and the policies let it.
  Task<ApiResult<>> run_if_due(Object cron_job, Json& status);
  Task<ApiResult<>> start_job(Object cron_job, Time due, Json& status);
  Task<ApiResult<>> delete_job(Object cron_job, Json reference);

  kube::Informer& cron_jobs_;
  kube::Informer& jobs_;
};

}  // namespace fauxlet::fakes::controllers
