#pragma once

#include "fakes/apiserver/kinds/checks/part.hpp"

namespace fauxlet::fakes::apiserver {

/// The defaults that the spec of a Job gets even inside a CronJob.
void default_job_template(Json& spec);
/// All but the template and the selector.
void check_job_spec(const Part& spec);
void check_job_spec_change(const Part& spec, const Json& old_job);
void check_job_status(const Part& job, const Json& old_job);

}  // namespace fauxlet::fakes::apiserver
