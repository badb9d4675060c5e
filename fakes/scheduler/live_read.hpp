#pragma once

#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/task.hpp"
#include "fauxlet/kube/api_error.hpp"
#include "fauxlet/kube/client.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes::scheduler {

/// True if a write that ended so may have taken effect all the same.
inline bool outcome_unknown(const kube::ApiError& error) { return error.code == 0 || error.code >= 500; }

/// The object as the API server has it now, or none. Asks until there is an answer.
Task<kube::Object> read_live(Executor& executor, kube::Client& api, const kube::Resource& resource, kube::Key key);

}  // namespace fauxlet::fakes::scheduler
