#include "fakes/scheduler/refusal_reporter.hpp"

#include <cstddef>
#include <string_view>
#include <utility>

#include "fakes/scheduler/live_read.hpp"
#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

constexpr int kMaxConditionWrites = 5;

std::string as_event_note(const std::string& message) {
  constexpr std::size_t kLongest = 1024;
  constexpr std::string_view kEllipsis = " ...";
  if (message.size() <= kLongest) return message;
  return message.substr(0, kLongest - kEllipsis.size()).append(kEllipsis);
}

Json condition_for(const kube::Pod& pod, const Refusal& refusal) {
  return Json::map({{"type", "PodScheduled"},
                    {"status", "False"},
                    {"reason", refusal.is_error ? "SchedulerError" : "Unschedulable"},
                    {"message", refusal.message},
                    {"observedGeneration", pod.generation()}});
}

bool set_nominated_node(Json& status, const std::string& node) {
  if (node.empty()) return status.erase("nominatedNodeName");
  return std::exchange(status.edit("nominatedNodeName"), node) != node;
}

}  // namespace

Task<bool> RefusalReporter::report(kube::Pod pod, Refusal refusal) {
  events_.warning(pod, "FailedScheduling", as_event_note(refusal.message));
  const std::string uid = pod.uid();
  const Json condition = condition_for(pod, refusal);
  const std::string news = refusal.message + refusal.nomination.node;
  const auto [last, first_time] = written_.try_emplace(uid, news);
  bool must_write = !first_time && last->second != news;
  last->second = news;

  for (int writes = 0; writes < kMaxConditionWrites; ++writes) {
    Json& status = pod.edit().edit("status");
    bool changed = set_nominated_node(status, refusal.nomination.node);
    changed |= kube::set_condition(status, condition, executor_.now());
    if (!changed && !must_write) co_return true;
    const kube::ApiResult<kube::Object> reply = co_await api_.update_status(kube::kPods, pod);
    if (reply || reply.error().not_found()) co_return true;
    if (!reply.error().conflict()) break;
    pod = co_await read_live(executor_, api_, kube::kPods, pod.key());
    if (pod.uid() != uid || !pod.node_name().empty()) co_return true;
    must_write = false;
  }
  if (const auto noted = written_.find(uid); noted != written_.end()) noted->second.clear();
  co_return false;
}

}  // namespace fauxlet::fakes::scheduler
