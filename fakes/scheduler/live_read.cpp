#include "fakes/scheduler/live_read.hpp"

#include "fauxlet/core/waiting.hpp"
#include "fauxlet/kube/work_queue.hpp"

namespace fauxlet::fakes::scheduler {

Task<kube::Object> read_live(Executor& executor, kube::Client& api, const kube::Resource& resource, kube::Key key) {
  constexpr kube::BackOff kBackOff{.first = 10ms, .longest = 10s};
  for (int failures = 1;; ++failures) {
    const kube::ApiResult<kube::Object> reply = co_await api.get(resource, key);
    if (reply) co_return *reply;
    if (reply.error().not_found()) co_return kube::Object();
    co_await sleep(executor, kBackOff.after(failures), Wait::Retry);
  }
}

}  // namespace fauxlet::fakes::scheduler
