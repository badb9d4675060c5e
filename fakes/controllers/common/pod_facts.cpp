#include "fakes/controllers/common/pod_facts.hpp"

#include <algorithm>
#include <utility>

#include "fakes/controllers/common/writes.hpp"

namespace fauxlet::fakes::controllers {

void index_by_node(kube::Informer& pods) {
  pods.add_index("node", [](const Object& pod) {
    const std::string& node = pod.spec()["nodeName"].str();
    return node.empty() ? std::vector<std::string>() : std::vector{node};
  });
}

std::vector<Object> pods_on_node(const kube::Informer& pods, std::string_view node) {
  return pods.indexed("node", node);
}

std::optional<Time> ready_since(const kube::Pod& pod) {
  const Json& ready = pod.condition("Ready");
  if (ready["status"] != "True") return std::nullopt;
  return parse_time(ready["lastTransitionTime"].str());
}

Availability::Availability(const Object& workload, Time now)
    : min_ready_(from_seconds(workload.spec()["minReadySeconds"].integer())), now_(now) {}

bool Availability::operator()(const kube::Pod& pod) {
  if (min_ready_ == 0s) return pod.ready();
  const std::optional<Time> since = ready_since(pod);
  if (!since) return false;
  if (*since <= now_ - min_ready_) return true;
  const Duration left = std::min(*since, now_) + min_ready_ - now_;
  next_change_ = std::min(left, next_change_.value_or(left));
  return false;
}

void set_disruption(Json& pod_status, const kube::Pod& pod, std::string_view reason, std::string_view message,
                    Time now) {
  Json condition = make_condition("DisruptionTarget", "True", reason, message);
  condition.set("lastProbeTime", nullptr);
  set_count(condition, "observedGeneration", pod.generation());
  kube::set_condition(pod_status, std::move(condition), now);
}

}  // namespace fauxlet::fakes::controllers
