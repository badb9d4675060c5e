#pragma once

#include <map>
#include <string>

#include "fakes/controllers/common/controller.hpp"
#include "fakes/controllers/common/family.hpp"
#include "fakes/controllers/common/pod_control.hpp"
#include "fakes/controllers/job/job_plan.hpp"
#include "fakes/controllers/job/job_policies.hpp"

namespace fauxlet::fakes::controllers {

class JobController : public Controller {
 public:
  explicit JobController(Context& context);

 private:
  Task<Outcome> reconcile(Key key) override;
  Task<ApiResult<>> carry_out(Job job, JobPlan plan);
  void announce(const Job& before, const Job& after);

  kube::Informer& jobs_;
  PodControl control_;
  Family pods_;
  std::map<std::string, FailureStreak, std::less<>> streaks_by_uid_;
};

}  // namespace fauxlet::fakes::controllers
